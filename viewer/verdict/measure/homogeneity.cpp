#include "verdict/measure/homogeneity.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <numeric>

#include "base/parallel.hpp"
#include "base/vectorised.hpp"
#include "verdict/measure/tables.hpp"

namespace rngscope {
namespace {

using Sixteenths = std::array<double, 16>;

struct Oddest {
  double log10_p = 0;
  std::size_t part = 0;
};

// The part that fits the pooled distribution worst.
Oddest oddest(const std::vector<Sixteenths>& parts) {
  Sixteenths pooled{};
  for (const Sixteenths& part : parts) std::ranges::transform(pooled, part, pooled.begin(), std::plus());
  const double total = std::reduce(pooled.begin(), pooled.end());
  Oddest found;
  for (std::size_t at = 0; at < parts.size(); ++at) {
    Sixteenths expected = pooled;
    for (double& due : expected) due *= std::reduce(parts[at].begin(), parts[at].end()) / total;
    if (const double log10_p = goodness_of_fit(parts[at], expected).log10_p(); log10_p < found.log10_p)
      found = {log10_p, at};
  }
  found.log10_p = log10_among(found.log10_p, static_cast<double>(parts.size()));
  return found;
}

void compare_rows(const SampleMatrix& matrix, Homogeneity& result) {
  const std::vector<std::size_t> strata = matrix.strata();
  std::vector<Sixteenths> parts(strata.size() - 1);
  std::vector<std::array<double, 32>> ones(parts.size());
  const auto size_of = [&](std::size_t part) { return (strata[part + 1] - strata[part]) * matrix.threads; };
  in_parallel(std::ssize(parts), 1, [&](std::int64_t first, std::int64_t end) {
    for (std::int64_t part = first; part < end; ++part) {
      const std::size_t start = strata[part] * matrix.threads;
      std::array<std::uint32_t, 16> counts{};
      for (const std::uint8_t sixteenth : std::span(matrix.sixteenths.data() + start, size_of(part)))
        ++counts[sixteenth];
      std::ranges::copy(counts, parts[part].begin());
      vectorised([&] {
        count_bits(
            size_of(part), [bits = matrix.bits() + start](std::size_t at) { return bits[at]; }, ones[part]);
      });
    }
  });

  const auto [log10_p, part] = oddest(parts);
  result.rows = {strata[part], strata[part + 1], log10_p};

  std::tuple<double, std::size_t, int> worst{0, 0, 0};
  for (int bit = 0; bit < matrix.bit_count; ++bit) {
    double share = 0;
    for (const auto& counts : ones) share += counts[bit] / static_cast<double>(matrix.size());
    for (std::size_t at = 0; at < parts.size() && size_of(at) == matrix.threads; ++at) {
      const double variance = matrix.threads * share * (1 - share);
      worst = std::min(
          worst,
          {log10_deviation(ones[at][bit] - matrix.threads * share, variance < 1e-6 ? 0 : variance), at, bit});
    }
  }
  const auto [bit_log10_p, bit_part, bit] = worst;
  result.bit_in_row = {strata[bit_part], bit, ones[bit_part][bit] / matrix.threads,
                       log10_among(bit_log10_p, static_cast<double>(parts.size()) * matrix.bit_count)};
}

Homogeneity::Part compare_threads(const SampleMatrix& matrix) {
  const std::size_t group =
      std::max<std::size_t>(std::bit_ceil(matrix.threads / 1024), std::bit_ceil(2048 / matrix.rows()));
  std::vector<Sixteenths> parts((matrix.threads + group - 1) / group);
  in_parallel(std::ssize(parts), std::max<std::int64_t>(static_cast<std::int64_t>(64 / group), 1),
              [&](std::int64_t first, std::int64_t end) {
                const std::size_t end_thread = std::min<std::size_t>(end * group, matrix.threads);
                const int shift = std::countr_zero(group);
                std::vector<std::array<std::uint32_t, 16>> counts(end - first);
                for (std::size_t row = 0; row < matrix.rows(); ++row) {
                  const std::uint8_t* const sixteenths = matrix.sixteenths.data() + row * matrix.threads;
                  for (std::size_t thread = first * group; thread < end_thread; ++thread)
                    ++counts[(thread >> shift) - first][sixteenths[thread]];
                }
                for (std::int64_t part = first; part < end; ++part)
                  std::ranges::copy(counts[part - first], parts[part].begin());
              });
  const auto [log10_p, part] = oddest(parts);
  return {part * group, std::min<std::size_t>((part + 1) * group, matrix.threads), log10_p};
}

}  // namespace

Homogeneity compare_parts(const SampleMatrix& matrix) {
  Homogeneity result{.threads = compare_threads(matrix)};
  compare_rows(matrix, result);
  return result;
}

}  // namespace rngscope
