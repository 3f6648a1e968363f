// Tests the samples, pooled, against the promise. Each p-value allows for the comparisons behind it.
#pragma once

#include <array>

#include "analysis/statistics.hpp"
#include "verdict/runs/long_count.hpp"
#include "verdict/runs/tails.hpp"

namespace rngscope {

// How often some values came.
struct ValueCount {
  double from = 0;  // The first of the values, and the first one past them.
  double to = 0;
  double count = 0;
  double expected = 0;
};

struct HistogramFit {
  double samples = 0;
  double log10_p = 0;           // A G test on all the cells.
  double log10_p_in_parts = 0;  // The worst single cell, and G tests on 2, 4 and 16 wide bins.
  ValueCount worst;             // The run of cells that lies furthest from chance.
  ChiSquare evenness;           // Pearson's statistic.
  double log10_p_too_even = 0;

  // How well two faulty ways of making whole numbers would explain the counts instead.
  double log10_p_as_modulo = 0;  // The values up to some point all get one share, and the rest a smaller one.
  double favoured_below = 0;     // That point.
  double log10_p_as_rounding = 0;  // Both ends get half the share of the others.
};

struct FineFit {
  double log10_p = 0;
  double log10_p_in_parts = 0;
  ValueCount worst;
  std::uint64_t empty_cells = 0;  // Of those that expect as many as the first empty one.
  ValueCount first_empty;
  double log10_p_empty = 0;
};

struct BitBalance {
  int bit = 0;
  double share = 0;
  double due = 0;
  double log10_p = 0;
  std::vector<int> stuck;  // Bits that should vary, and never do.
};

struct TailFit {
  double edge = 0;
  bool upper = false;
  double count = 0;
  double expected = 0;
  double log10_p = 0;
};

struct DistributionFit {
  HistogramFit histogram;
  FineFit fine;
  BitBalance bits;
  std::optional<TailFit> tails;
};

// The counts add up from round to round.
class DistributionTest {
 public:
  explicit DistributionTest(const Expectation& expectation);

  void add(const SampleMatrix& matrix);    // For the bits and the fine cells.
  void add(const CountedValues& counted);  // For the histogram and the tails.

  DistributionFit fit() const { return {fit_histogram(), fit_fine_cells(), balance_bits(), fit_tails()}; }

 private:
  HistogramFit fit_histogram() const;
  FineFit fit_fine_cells() const;
  BitBalance balance_bits() const;
  std::optional<TailFit> fit_tails() const;

  const Expectation& expectation_;
  std::vector<double> cells_;
  std::vector<double> fine_;
  std::array<double, 32> ones_{};
  std::vector<Tail> tails_;
  std::vector<double> in_tails_;
};

}  // namespace rngscope
