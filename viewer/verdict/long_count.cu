#include "verdict/long_count.hpp"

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

}  // namespace

CountedValues count_values(Sampler& sampler, Promise promise, const PlannedRun& run,
                           std::optional<std::chrono::milliseconds> patience) {
  const auto start = std::chrono::steady_clock::now();
  const Backend backend = sampler.samples().backend;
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
    if (patience && std::chrono::steady_clock::now() - start > *patience) break;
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
