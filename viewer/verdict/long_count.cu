#include "verdict/long_count.hpp"

#include <algorithm>
#include <ctime>

#include "analysis/count_tally.hpp"
#include "analysis/for_each.cuh"
#include "verdict/gathering.hpp"
#include "verdict/tails.hpp"

namespace rngscope {
namespace {

struct KeepFirstThreads {
  Samples samples;
  std::int64_t threads;
  std::uint32_t* rows;

  RNGSCOPE_ANYWHERE void operator()(std::int64_t thread, std::int64_t draw) const {
    rows[draw * threads + thread] = *samples.at(thread, draw);
  }
};

// On the CPU it also waits for the work done, so that a busy machine counts as far as two free cores would.
class WorkClock {
 public:
  explicit WorkClock(Backend backend) : backend_(backend) {}

  std::chrono::duration<double> elapsed() const {
    const std::chrono::duration<double> wall = std::chrono::steady_clock::now() - start_;
    const std::chrono::duration<double> worked(static_cast<double>(std::clock() - ticks_) / CLOCKS_PER_SEC);
    return backend_ == Backend::cpu ? std::min(wall, worked / 2) : wall;
  }

 private:
  Backend backend_;
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
  std::clock_t ticks_ = std::clock();
};

}  // namespace

CountedValues count_values(Sampler& sampler, Promise promise, const PlannedRun& run,
                           std::optional<std::chrono::milliseconds> patience) {
  const Backend backend = sampler.samples().backend;
  const WorkClock clock(backend);
  const std::uint64_t launch_samples = run.settings.launch_samples();
  CountTally tally(backend, promise, run.settings, Counting::values, {});
  const TailTally tails(backend, tally.binning());
  Extent kept = run.kept.empty() ? Extent{} : run.kept.front();
  const Buffer<std::uint32_t> kept_words(backend, kept.size());
  sampler.start(run.settings.seed);
  CountedValues counted;
  while (counted.launches < run.launches) {
    sampler.advance();
    const Samples samples = sampler.samples();
    tally.add({samples, samples, 0, static_cast<std::int64_t>(launch_samples)});
    tails.add(samples.words, launch_samples);
    for_each(backend, kept.threads, kept.draws,
             KeepFirstThreads{samples, kept.threads,
                              kept_words.data() + counted.launches * kept.draws * kept.threads});
    sampler.finish();
    counted.cells = tally.histogram();
    if (!counted.culprit &&
        counted.cells[cell_below] + counted.cells[cell_above] + counted.cells[cell_not_a_number] != 0) {
      keep_launch(samples, 0,
                  counted.culprit.emplace(run.settings, Extent{1, run.settings.draws, run.settings.threads}));
      counted.culprit_launch = counted.launches;
    }
    ++counted.launches;
    if (patience && clock.elapsed() > *patience) break;
  }
  counted.tails = tails.counts();
  if (kept_words.empty()) return counted;
  kept.launches = static_cast<std::uint32_t>(counted.launches);
  memory::to_host(backend, counted.kept.emplace(run.settings, kept).words.data(), kept_words.data(),
                  kept.size() * sizeof(std::uint32_t));
  return counted;
}

CountedValues count_values(const Block& block, const Binning& binning) {
  const TailTally tails(Backend::cpu, binning);
  tails.add(block.words.data(), block.size());
  CountedValues counted{.cells = std::vector<std::uint64_t>(max_cells), .tails = tails.counts()};
  for (const std::uint8_t cell : std::span(block.cells.data(), block.size())) ++counted.cells[cell];
  return counted;
}

}  // namespace rngscope
