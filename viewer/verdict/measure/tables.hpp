// Tests on tables of counts whose p-values hold far into the tail.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "analysis/statistics.hpp"

namespace rngscope {

// The likelihood-ratio statistic G with Williams's correction. Neighbouring bins are joined until
// each expects 30 or more. `slack` is by how many each expected count may be wrong; as much of G as
// that could cause is taken off.
ChiSquare goodness_of_fit(std::span<const double> observed, std::span<const double> expected,
                          std::span<const double> slack = {});

// Bonferroni's correction: the p-value of the smallest of so many.
double log10_among(double log10_p, double comparisons);

// A square table of pairs, and what it would hold if their members were independent. Tables that
// are added keep their own marginals, so a difference between them is not taken for dependence.
class PairTable {
 public:
  explicit PairTable(std::size_t side) : side_(side), observed_(side * side), expected_(side * side) {}
  PairTable(std::size_t side, std::span<const std::uint32_t> counts);

  PairTable& operator+=(const PairTable& other);
  ChiSquare independence() const;

 private:
  std::size_t side_;
  std::vector<double> observed_;
  std::vector<double> expected_;
};

// Adds to `ones` how often each bit is set in word(0) to word(count - 1).
template <class Word>
void count_bits(std::size_t count, const Word& word, std::array<double, 32>& ones) {
  constexpr std::size_t lanes = 16;
  std::size_t at = 0;
  while (at < count) {
    // Each byte of these sums counts one bit, so they are emptied before they can reach 256.
    std::array<std::array<std::uint32_t, lanes>, 8> sums{};
    const auto add = [&](std::size_t width) {
      for (std::uint32_t shift = 0; shift < 8; ++shift) {
#pragma GCC unroll 1
        for (std::size_t lane = 0; lane < width; ++lane)
          sums[shift][lane] += word(at + lane) >> shift & 0x01010101;
      }
      at += width;
    };
    for (int round = 0; round < 254 && at + lanes <= count; ++round) add(lanes);
    if (count - at < lanes) add(count - at);
    for (std::uint32_t bit = 0; bit < 32; ++bit) {
      std::uint32_t total = 0;
      for (const std::uint32_t sum : sums[bit % 8]) total += sum >> bit / 8 * 8 & 0xff;
      ones[bit] += total;
    }
  }
}

// Two-sided and exact. `slack` is how far the probability may be off without being wrong.
double log10_binomial_either_side(double count, double trials, double probability, double slack = 0);

// For a sum with this variance, as if it were skewed like a Poisson count, which errs on the safe side.
double log10_deviation(double deviation, double variance);

}  // namespace rngscope
