#pragma once

#include <algorithm>
#include <array>
#include <utility>

#include "verdict/block.hpp"
#include "verdict/tables.hpp"

namespace rngscope {

// What the tests for dependence know about the pairs at one offset.
struct PairCounts {
  PairTable high{16};                 // By sixteenths of the distribution.
  PairTable low{16};                  // By the four lowest bits.
  std::array<double, 32> both_set{};  // For each bit, beyond what independence gives.
  std::array<double, 32> variance{};
  double pairs = 0;

  // Of rows `first_row` up to `end_row` of `a`, each with its partner in `b`.
  static PairCounts of(const Block& a, const Block& b, const Offset& offset, std::size_t first_row,
                       std::size_t end_row);

  PairCounts& operator+=(const PairCounts& other);

  static constexpr double comparisons = 34;
  struct Strongest {
    double log10_p = 0;
    int bit = -1;  // -1 when it shows in the values.
    bool in_low_bits = false;
  };
  // The plainest evidence with a p-value under `log10_enough`, or else the strongest.
  Strongest evidence(double log10_enough) const;

  // Whether any dependence of the values is slight: next to no correlation, and little else.
  bool faint() const;

  // Whether both tables have less than this G for each pair, and each bit less than this correlation.
  bool within(double g_for_each_pair, double correlation) const;

  // A bit that its partner's decides, or -1.
  int locked_bit() const;
};

// Calls visit(first, second, count) for each stretch of samples whose partners are in the block too.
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
