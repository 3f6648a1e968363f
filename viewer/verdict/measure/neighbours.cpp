#include "verdict/measure/neighbours.hpp"

#include <algorithm>
#include <array>
#include <mutex>

#include "base/parallel.hpp"
#include "base/vectorised.hpp"
#include "verdict/measure/pair_counts.hpp"

namespace rngscope {
namespace {

double fine_dependence(const SampleMatrix& matrix, const Offset& step, bool triples) {
  const Offset reach = triples ? Offset{.thread = 2 * step.thread, .draw = 2 * step.draw} : step;
  if (reach.thread >= matrix.threads || reach.draw >= matrix.draws) return 0;
  const std::uint8_t* const cells = triples ? matrix.sixteenths.data() : matrix.ranks.data();
  std::vector<std::uint32_t> totals(std::size_t{max_cells} * max_cells);
  std::mutex merging;
  in_parallel(static_cast<std::int64_t>(matrix.rows()), 1 + (1 << 20) / matrix.threads,
              [&](std::int64_t first_row, std::int64_t end_row) {
                std::vector<std::uint32_t> counts(totals.size());
                for_each_stretch(
                    matrix, reach, first_row, end_row,
                    [&](std::size_t first, std::size_t last, std::size_t count) {
                      const std::size_t middle = (first + last) / 2;
                      for (std::size_t at = 0; at < count; ++at)
                        ++counts[(triples ? cells[first + at] << 4 | cells[middle + at] : cells[first + at]) *
                                     max_cells +
                                 cells[last + at]];
                    });
                const std::scoped_lock lock(merging);
                std::ranges::transform(totals, counts, totals.begin(), std::plus());
              });
  return PairTable(max_cells, totals).independence().log10_p();
}

EqualNeighbours equal_pairs(const SampleMatrix& matrix, const Offset& offset) {
  const auto equal = [words = matrix.words.data()](std::size_t first, std::size_t second, std::size_t count) {
    std::uint32_t found = 0;
    for (std::size_t at = 0; at < count; ++at) found += words[first + at] == words[second + at] ? 1 : 0;
    return found;
  };
  EqualNeighbours pairs{offset};
  vectorised([&] {
    for_each_stretch(
        matrix, offset, 0, matrix.rows(), [&](std::size_t first, std::size_t second, std::size_t count) {
          // Baseline: pair each sample with a distant one, at a lag that no real fault uses.
          const std::size_t turn = count * 382 / 1000;
          if (turn < 8 || second + turn == first + count) return;
          pairs.near += equal(first, second, count);
          pairs.distant +=
              equal(first, second + turn, count - turn) + equal(first + count - turn, second, turn);
        });
  });
  if (pairs.near != pairs.distant)
    pairs.log10_p = log10_binomial_either_side(pairs.near, pairs.near + pairs.distant, 0.5);
  return pairs;
}

// Each sample is in one pair only, so that the pairs are independent.
Trend trend_along(const SampleMatrix& matrix, const Offset& offset) {
  Trend trend{offset};
  const std::size_t distance = offset.draw != 0 ? matrix.threads : 1;
  vectorised([&] {
    for (std::size_t row = 0; row + offset.draw < matrix.rows(); row += 1 + offset.draw) {
      const std::uint32_t* const first = matrix.bits() + row * matrix.threads;
      std::uint32_t rises = 0;
      std::uint32_t falls = 0;
      for (std::size_t at = 0; at + offset.thread < matrix.threads; at += 1 + offset.thread) {
        rises += first[at + distance] > first[at] ? 1 : 0;
        falls += first[at + distance] < first[at] ? 1 : 0;
      }
      trend.rises += rises;
      trend.falls += falls;
    }
  });
  if (trend.rises != trend.falls)
    trend.log10_p = log10_binomial_either_side(trend.rises, trend.rises + trend.falls, 0.5);
  return trend;
}

// Makes `count` measurements on all cores, and gives the one with the smallest p-value.
auto most_unusual(std::int64_t count, const auto& measure) {
  std::vector<decltype(measure(0))> results(count);
  in_parallel(count, 1, [&](std::int64_t first, std::int64_t end) {
    for (std::int64_t task = first; task < end; ++task) results[task] = measure(task);
  });
  auto worst = std::ranges::min(results, {}, [](const auto& result) { return result.log10_p; });
  worst.log10_p = log10_among(worst.log10_p, static_cast<double>(count));
  return worst;
}

constexpr std::array<Offset, 2> nearest{{{.thread = 1}, {.draw = 1}}};

}  // namespace

EqualNeighbours count_equal_neighbours(const SampleMatrix& matrix) {
  constexpr std::array<Offset, 6> offsets{
      {{.draw = 1}, {.draw = 2}, {.draw = 3}, {.draw = 4}, {.thread = 1}, {.launch = 1}}};
  return most_unusual(offsets.size(), [&](std::int64_t task) { return equal_pairs(matrix, offsets[task]); });
}

Trend measure_trend(const SampleMatrix& matrix) {
  return most_unusual(nearest.size(), [&](std::int64_t task) { return trend_along(matrix, nearest[task]); });
}

Lattice look_for_lattices(const SampleMatrix& matrix) {
  return most_unusual(4, [&](std::int64_t task) {
    return Lattice{nearest[task % 2], task >= 2, fine_dependence(matrix, nearest[task % 2], task >= 2)};
  });
}

}  // namespace rngscope
