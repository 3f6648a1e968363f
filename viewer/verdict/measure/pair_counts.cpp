#include "verdict/measure/pair_counts.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include "base/vectorised.hpp"

namespace rngscope {

PairCounts PairCounts::of(const SampleMatrix& a, const SampleMatrix& b, const Offset& offset,
                          std::size_t first_row, std::size_t end_row) {
  constexpr std::size_t batch = 4064;
  std::array<std::uint32_t, 256> high{};
  std::array<std::uint32_t, 256> low{};
  std::array<std::array<double, 32>, 3> ones{};
  PairCounts counts;
  // Short stretches are gathered into batches, so that narrow matrices cost no more than wide ones.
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
    counts.differing[bit] = ones[0][bit] + ones[1][bit] - 2 * ones[2][bit];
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
    differing[bit] += other.differing[bit];
    variance[bit] += other.variance[bit];
  }
  pairs += other.pairs;
  return *this;
}

PairDependence PairCounts::dependence(double tables) const {
  const double comparisons = 34 * tables;  // The two tables, and each bit.
  const auto sigmas = [&](int bit) {
    return variance[bit] > 0 ? std::abs(both_set[bit]) / std::sqrt(variance[bit]) : 0;
  };
  int bit = 0;
  for (int other = 1; other < 32; ++other) bit = sigmas(other) > sigmas(bit) ? other : bit;
  const auto lowest = static_cast<int>(
      std::ranges::find_if(variance, [](double value) { return value > 0; }) - variance.begin());
  const bool locked = lowest < 32 && (differing[lowest] == 0 || differing[lowest] == pairs);
  return {log10_among(high.independence().log10_p(), comparisons),
          log10_among(log10_deviation(both_set[bit], variance[bit]), comparisons),
          log10_among(low.independence().log10_p(), comparisons), bit, locked ? lowest : -1};
}

}  // namespace rngscope
