#include <oneapi/tbb/parallel_for.h>
#include <oneapi/tbb/spin_mutex.h>

#include <algorithm>
#include <array>
#include <memory>
#include <utility>

#include "analysis/counting.hpp"
#include "base/parallel.hpp"
#include "base/vectorised.hpp"

namespace rngscope {
namespace {

constexpr std::size_t batch = 512;
constexpr std::size_t most_counters = single_cells + max_cells * max_cells;

// A core's own counters. In single bytes most of the grid stays in the nearest cache.
struct OwnCounts {
  std::array<std::uint8_t, most_counters> low{};
  std::array<std::uint32_t, most_counters> wraps{};
  bool wrapped = false;

  void add(std::uint32_t cell) {
    if (++low[cell] == 0) [[unlikely]] {
      ++wraps[cell];
      wrapped = true;
    }
  }

  void move_to(std::uint64_t* __restrict totals, std::size_t counters) {
    for (std::size_t at = 0; at < counters; ++at) totals[at] += std::exchange(low[at], 0);
    if (!std::exchange(wrapped, false)) return;
    for (std::size_t at = 0; at < counters; ++at)
      totals[at] += std::uint64_t{std::exchange(wraps[at], 0)} << 8;
  }
};

// Working out cells vectorises and counting them does not, so they are separate loops.
template <class Cells, class Add>
void count_span(const CountJob& job, std::uint64_t from, std::uint64_t to, Add add) {
  const Binning binning = job.binning;
  alignas(64) std::array<std::uint32_t, batch> cells;
  std::uint64_t row = from / job.width;
  std::uint64_t column = from % job.width;
  while (from < to) {
    const std::size_t length = std::min({std::uint64_t{batch}, job.width - column, to - from});
    const std::uint32_t* const a = job.first + row * job.pitch + column;
    const std::uint32_t* const b = job.second + row * job.pitch + column;
    std::uint32_t invalid = 0;
    for (std::size_t at = 0; at < length; ++at) {
      invalid |= Cells::plainly_valid(binning, a[at], b[at]) ? 0U : 1U;
      cells[at] = Cells::of_valid(binning, a[at], b[at]);
    }
    for (std::size_t at = 0; invalid != 0 && at < length; ++at)
      cells[at] = Cells::of_any(binning, a[at], b[at]);
#pragma GCC unroll 8
    for (std::size_t at = 0; at < length; ++at) add(cells[at]);

    from += length;
    column += length;
    if (column == job.width) column = 0, ++row;
  }
}

template <class Cells>
void count(const CountJob& job) {
  const std::uint64_t samples = job.width * job.rows;
  const std::uint32_t counters = job.counters();
  // A core's own counters pay for their merging only when they see many samples.
  const std::uint64_t worthwhile = std::max(2 * counters, 1U << 15);
  if (samples < worthwhile) {
    return vectorised([&] {
      count_span<Cells>(job, 0, samples, [totals = job.counts](std::uint32_t cell) { ++totals[cell]; });
    });
  }

  const std::uint64_t pieces = std::min<std::uint64_t>(cpu_cores(), samples / worthwhile);
  tbb::spin_mutex merging;
  tbb::parallel_for(std::uint64_t{0}, pieces, [&](std::uint64_t piece) {
    thread_local const auto own_counts = std::make_unique<OwnCounts>();
    OwnCounts* const own = own_counts.get();
    vectorised([&] {
      count_span<Cells>(job, samples * piece / pieces, samples * (piece + 1) / pieces,
                        [own](std::uint32_t cell) { own->add(cell); });
    });
    const tbb::spin_mutex::scoped_lock lock(merging);
    vectorised([own, counters, totals = job.counts] { own->move_to(totals, counters); });
  });
}

}  // namespace

void count_on_cpu(const CountJob& job) {
  with_counter(job, [&]<class Cells>(Cells) { count<Cells>(job); });
}

}  // namespace rngscope
