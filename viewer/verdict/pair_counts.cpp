#include "verdict/pair_counts.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include "base/vectorised.hpp"

namespace rngscope {

PairCounts PairCounts::of(const Block& a, const Block& b, const Offset& offset, std::size_t first_row,
                          std::size_t end_row) {
  constexpr std::size_t batch = 4064;
  std::array<std::uint32_t, 256> high{};
  std::array<std::uint32_t, 256> low{};
  std::array<std::array<double, 32>, 3> ones{};
  PairCounts counts;
  // Short stretches are gathered into batches, so that narrow blocks cost no more than wide ones.
  std::array<std::uint8_t, batch> high_cells;
  std::array<std::uint32_t, batch> firsts;
  std::array<std::uint32_t, batch> seconds;
  std::size_t held = 0;
  const auto count_batch = [&] {
    std::array<std::uint8_t, batch> low_cells;
    for (std::size_t at = 0; at < held; ++at)
      low_cells[at] = static_cast<std::uint8_t>(firsts[at] << 4 | (seconds[at] & 15));
    for (std::size_t at = 0; at < held; ++at) ++high[high_cells[at]], ++low[low_cells[at]];
    count_bits(held, [&](std::size_t at) { return firsts[at]; }, ones[0]);
    count_bits(held, [&](std::size_t at) { return seconds[at]; }, ones[1]);
    count_bits(held, [&](std::size_t at) { return firsts[at] & seconds[at]; }, ones[2]);
    counts.pairs += static_cast<double>(std::exchange(held, 0));
  };
  vectorised([&] {
    for_each_stretch(
        a, offset, first_row, end_row, [&](std::size_t first, std::size_t second, std::size_t count) {
          for (std::size_t done = 0; done < count;) {
            const std::size_t taken = std::min(count - done, batch - held);
            std::transform(
                a.sixteenths.data() + first + done, a.sixteenths.data() + first + done + taken,
                b.sixteenths.data() + second + done, high_cells.data() + held,
                [](std::uint8_t x, std::uint8_t y) { return static_cast<std::uint8_t>(x << 4 | y); });
            std::copy_n(a.bits() + first + done, taken, firsts.data() + held);
            std::copy_n(b.bits() + second + done, taken, seconds.data() + held);
            done += taken;
            held += taken;
            if (held == batch) count_batch();
          }
        });
    count_batch();
  });
  counts.high = {16, high};
  counts.low = {16, low};
  for (std::size_t bit = 0; bit < 32 && counts.pairs > 1; ++bit) {
    const double p = ones[0][bit] / counts.pairs;
    const double q = ones[1][bit] / counts.pairs;
    counts.both_set[bit] = ones[2][bit] - counts.pairs * p * q;
    counts.variance[bit] = counts.pairs * counts.pairs / (counts.pairs - 1) * p * (1 - p) * q * (1 - q);
  }
  return counts;
}

PairCounts& PairCounts::operator+=(const PairCounts& other) {
  high += other.high;
  low += other.low;
  for (std::size_t bit = 0; bit < 32; ++bit) {
    both_set[bit] += other.both_set[bit];
    variance[bit] += other.variance[bit];
  }
  pairs += other.pairs;
  return *this;
}

PairCounts::Strongest PairCounts::evidence(double log10_enough) const {
  const Strongest in_values{high.independence().log10_p()};
  if (in_values.log10_p < log10_enough) return in_values;
  const auto sigmas = [&](int bit) {
    return variance[bit] > 0 ? std::abs(both_set[bit]) / std::sqrt(variance[bit]) : 0;
  };
  int bit = 0;
  for (int other = 1; other < 32; ++other) bit = sigmas(other) > sigmas(bit) ? other : bit;
  const Strongest in_bit{log10_deviation(both_set[bit], variance[bit]), bit};
  if (in_bit.log10_p < log10_enough) return in_bit;
  return std::ranges::min({in_values, in_bit, Strongest{low.independence().log10_p(), 0, true}}, {},
                          &Strongest::log10_p);
}

bool PairCounts::faint() const {
  const ChiSquare test = high.independence();
  return test.statistic - test.degrees < 0.02 * pairs &&
         std::abs(high.correlation()) < 0.005 + 6 / std::sqrt(pairs);
}

bool PairCounts::within(double g_for_each_pair, double correlation) const {
  for (int bit = 0; bit < 32; ++bit) {
    if (std::abs(both_set[bit]) > std::sqrt(variance[bit]) * (correlation * std::sqrt(pairs) + 6))
      return false;
  }
  return std::ranges::all_of(std::array{high.independence(), low.independence()}, [&](const ChiSquare& test) {
    return test.statistic - test.degrees < g_for_each_pair * pairs;
  });
}

int PairCounts::locked_bit() const {
  for (int bit = 0; bit < 32; ++bit) {
    if (variance[bit] > 64 && std::abs(both_set[bit]) > 0.98 * std::sqrt(variance[bit] * pairs)) return bit;
  }
  return -1;
}

}  // namespace rngscope
