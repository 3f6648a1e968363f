#pragma once

#include <array>
#include <map>

#include "verdict/block.hpp"
#include "verdict/ledger.hpp"
#include "verdict/long_count.hpp"
#include "verdict/tails.hpp"

namespace rngscope {

// Tests the samples, pooled, against the promise. The counts add up from round to round.
class DistributionTests {
 public:
  explicit DistributionTests(const Binning& binning);

  void add(const Block& block);            // For bits, fine cells and single values.
  void add(const CountedValues& counted);  // For the histogram and the tails.

  // `example` is where to show what is found.
  void test(const Exhibit& example, Ledger& ledger) const;

 private:
  void test_histogram(const Exhibit& example, Ledger& ledger) const;
  void test_bits(Exhibit example, Ledger& ledger) const;
  void test_fine_cells(const Exhibit& example, Ledger& ledger) const;
  void look_for_pile_ups(const Exhibit& example, Ledger& ledger) const;
  void test_tails(const Exhibit& example, Ledger& ledger) const;

  Binning binning_;
  std::vector<double> cells_;
  std::uint32_t fine_shift_;
  std::vector<double> fine_;  // By the top 16 bits, which for a range up to 65,536 is by value.
  std::array<double, 32> ones_{};
  std::vector<Tail> tails_;
  std::vector<double> in_tails_;
  std::map<float, double> latest_extremes_;  // How often each value in the tails came in the last block.
  double latest_samples_ = 0;
  double zeros_ = 0;
  double exact_ones_ = 0;
  double samples_ = 0;
};

}  // namespace rngscope
