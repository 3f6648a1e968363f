#include "verdict/measure/dependence.hpp"

#include <algorithm>
#include <bit>
#include <utility>

#include "base/parallel.hpp"

namespace rngscope {
namespace {

std::vector<Offset> offsets_for(const SampleMatrix& matrix) {
  std::vector<Offset> offsets;
  for (const auto& [axis, length] : {std::pair{&Offset::draw, matrix.draws},
                                     {&Offset::thread, matrix.threads},
                                     {&Offset::launch, matrix.launches}}) {
    for (std::int64_t lag = 1; lag < length; lag = lag < 4 ? lag + 1 : lag * 2)
      offsets.emplace_back().*axis = lag;
  }
  const std::uint32_t size = matrix.run.block_size();
  if (size < matrix.threads && size > 4 && !std::has_single_bit(size)) offsets.push_back({.thread = size});
  const bool threads = matrix.threads > 1;
  const bool draws = matrix.draws > 1;
  if (threads && draws) offsets.insert(offsets.end(), {{.thread = 1, .draw = -1}, {.thread = 1, .draw = 1}});
  if (matrix.launches > 1 && threads) offsets.push_back({.launch = 1, .thread = -1});
  if (matrix.launches > 1 && draws) offsets.push_back({.launch = 1, .draw = 1 - std::int64_t{matrix.draws}});
  return offsets;
}

}  // namespace

double DependenceAtOffset::log10_p() const {
  double smallest = std::min(single_rows_pooled.log10_p(), all_pooled.log10_p());
  for (const auto& [row, found] : single_rows) smallest = std::min(smallest, found.log10_p());
  return smallest;
}

std::vector<DependenceAtOffset> DependenceTest::within(const SampleMatrix& matrix) {
  return measure(matrix, matrix, offsets_for(matrix));
}

DependenceAtOffset DependenceTest::between(const SampleMatrix& first, const SampleMatrix& second) {
  return measure(first, second, {{.seed = static_cast<std::int64_t>(second.run.seed - first.run.seed)}})
      .front();
}

std::vector<DependenceAtOffset> DependenceTest::measure(const SampleMatrix& first, const SampleMatrix& second,
                                                        const std::vector<Offset>& offsets) {
  const std::vector<std::size_t> strata = first.strata();
  const std::size_t count = strata.size() - 1;
  const auto tables = static_cast<double>(offsets.size() * (count + 2));
  const auto is_single = [&](std::size_t stratum) { return strata[stratum + 1] - strata[stratum] == 1; };
  std::vector<PairCounts> counts(offsets.size() * count);
  std::vector<PairDependence> found(counts.size());
  // Stratum by stratum, so that its samples are in the cache for every offset.
  in_parallel(std::ssize(counts), 1, [&](std::int64_t first_task, std::int64_t end_task) {
    for (auto task = static_cast<std::size_t>(first_task); std::cmp_less(task, end_task); ++task) {
      const std::size_t stratum = task / offsets.size();
      counts[task] =
          PairCounts::of(first, second, offsets[task % offsets.size()], strata[stratum], strata[stratum + 1]);
      if (is_single(stratum)) found[task] = counts[task].dependence(tables);
    }
  });

  pooled_.resize(offsets.size());
  std::vector<DependenceAtOffset> results;
  for (std::size_t index = 0; index < offsets.size(); ++index) {
    DependenceAtOffset& result = results.emplace_back(offsets[index]);
    auto& [singles, all] = pooled_[index];
    for (std::size_t stratum = 0; stratum < count; ++stratum) {
      const std::size_t task = stratum * offsets.size() + index;
      all += counts[task];
      if (!is_single(stratum)) continue;
      singles += counts[task];
      result.single_rows.emplace_back(strata[stratum], found[task]);
    }
    result.single_rows_pooled = singles.dependence(tables);
    result.all_pooled = all.dependence(tables);
  }
  return results;
}

}  // namespace rngscope
