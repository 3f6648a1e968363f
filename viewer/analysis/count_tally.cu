#include "analysis/count_tally.hpp"

#include <utility>

#include "analysis/for_each.cuh"

namespace rngscope {
namespace {

struct AddMarginal {
  const std::uint64_t* counts;
  std::uint32_t grid_cells;
  std::uint64_t* histogram;

  RNGSCOPE_ANYWHERE void operator()(std::int64_t cell, std::int64_t) const {
    std::uint64_t sum = counts[cell];
    const std::uint32_t others = cell < grid_cells ? grid_cells : 0;
    RNGSCOPE_UNROLL
    for (std::uint32_t other = 0; other < others; ++other) {
      sum += counts[single_cells + cell * grid_cells + other];
    }
    histogram[cell] = sum;
  }
};

}  // namespace

CountTally::CountTally(Backend backend, const Binning& binning, const RunSettings& run, Counting what,
                       const Selection& selection)
    : Tally(selection),
      job_{.what = what, .binning = binning},
      counts_(backend, job_.counters()),
      partial_counts_(backend, backend == Backend::cuda ? job_.counters() + 3 : 0),
      window_(window_region(run, selection.window)),
      paired_(paired_region(run, selection)) {
  job_.counts = counts_.data();
  job_.partial_counts = partial_counts_.data();
}

void CountTally::add(const Feed& feed) {
  add_paired(feed);
  add_unpaired(feed);
}

void CountTally::add_paired(const Feed& feed) const {
  for (const Region& revealed : regions_between(feed.from, feed.to, feed.own.threads))
    count(job_.what, revealed.within(paired_), feed);
}

void CountTally::add_unpaired(const Feed& feed) const {
  if (job_.what != Counting::pairs) return;
  for (const Region& revealed : regions_between(feed.from, feed.to, feed.own.threads)) {
    for (const Region& unpaired : revealed.within(window_).around(revealed.within(paired_)))
      count(Counting::values, unpaired, feed);
  }
}

void CountTally::count(Counting what, const Region& region, const Feed& feed) const {
  if (region.size() == 0) return;
  const Offset& offset = selection().offset;
  const bool threads_adjoin = feed.own.threads_adjoin();
  CountJob job = job_;
  job.what = what;
  job.first = feed.own.at(region.first_thread, region.first_draw);
  job.second = what == Counting::values
                   ? job.first
                   : feed.partner.at(region.first_thread + offset.thread, region.first_draw + offset.draw);
  job.width = threads_adjoin ? region.threads() : region.draws();
  job.rows = static_cast<std::uint32_t>(threads_adjoin ? region.draws() : region.threads());
  job.pitch = threads_adjoin ? feed.own.draw_stride : feed.own.thread_stride;
  if (std::cmp_equal(job.width, job.pitch)) job.width *= std::exchange(job.rows, 1);
  (counts_.backend() == Backend::cuda ? count_on_gpu : count_on_cpu)(job);
}

std::vector<std::uint64_t> CountTally::histogram() const {
  const Buffer<std::uint64_t> sums(counts_.backend(), single_cells);
  for_each(counts_.backend(), single_cells, 1,
           AddMarginal{counts_.data(), job_.what == Counting::pairs ? job_.binning.cells : 0, sums.data()});
  return sums.to_host();
}

}  // namespace rngscope
