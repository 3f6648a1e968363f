#pragma once

#include <algorithm>
#include <array>
#include <utility>

#include "verdict/measure/tables.hpp"
#include "verdict/runs/sample_matrix.hpp"

namespace rngscope {

// Three ways in which the members of a pair can depend on each other. Each p-value allows for all the
// comparisons of its test.
struct PairDependence {
  double log10_p_values = 0;
  double log10_p_bit = 0;
  double log10_p_low_bits = 0;
  int bit = 0;          // The one that depends the most.
  int locked_bit = -1;  // The lowest bit that varies, if its partner's settles it in every pair.

  double log10_p() const { return std::min({log10_p_values, log10_p_bit, log10_p_low_bits}); }
};

// What the tests for dependence know about the pairs at one offset.
struct PairCounts {
  PairTable high{16};                 // By sixteenths of the distribution.
  PairTable low{16};                  // By the four lowest bits.
  std::array<double, 32> both_set{};  // For each bit, beyond what independence gives.
  std::array<double, 32> variance{};
  std::array<double, 32> differing{};  // For each bit, the pairs in which just one has it set.
  double pairs = 0;

  // Of rows `first_row` up to `end_row` of `a`, each with its partner in `b`.
  static PairCounts of(const SampleMatrix& a, const SampleMatrix& b, const Offset& offset,
                       std::size_t first_row, std::size_t end_row);

  PairCounts& operator+=(const PairCounts& other);

  // `tables` is how many such sets of counts the whole test compares.
  PairDependence dependence(double tables) const;
};

// Calls visit(first, second, count) for each stretch of samples whose partners are in the matrix too.
void for_each_stretch(const Extent& extent, const Offset& offset, std::size_t first_row, std::size_t end_row,
                      const auto& visit) {
  const std::size_t skipped = std::max<std::int64_t>(-offset.thread, 0);
  const std::size_t width = extent.threads - std::abs(offset.thread);
  const std::int64_t distance = (offset.launch * extent.draws + offset.draw) * extent.threads + offset.thread;
  std::size_t start = 0;
  std::size_t count = 0;
  for (std::size_t row = first_row; row < end_row; ++row) {
    const std::int64_t draw = static_cast<std::int64_t>(row % extent.draws) + offset.draw;
    if (draw < 0 || draw >= extent.draws || row / extent.draws + offset.launch >= extent.launches) continue;
    if (start + count != row * extent.threads + skipped) {
      if (count != 0) visit(start, start + distance, std::exchange(count, 0));
      start = row * extent.threads + skipped;
    }
    count += width;
  }
  if (count != 0) visit(start, start + distance, count);
}

}  // namespace rngscope
