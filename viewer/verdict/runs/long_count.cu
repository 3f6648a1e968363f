#include "verdict/runs/long_count.hpp"

#include <algorithm>

#include "analysis/count_tally.hpp"
#include "analysis/for_each.cuh"
#include "verdict/runs/gathering.hpp"
#include "verdict/runs/tails.hpp"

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

// Counts the cells and the tails of whatever it is given.
class ValueTally {
 public:
  ValueTally(Backend backend, const Expectation& expectation, const RunSettings& run)
      : cells_(backend, expectation.binning(), run, Counting::values, {}), tails_(backend, expectation) {}

  void add(const Samples& samples) {
    const std::int64_t count = std::int64_t{samples.threads} * samples.draws;
    cells_.add({samples, samples, 0, count});
    tails_.add(samples.words, count);
  }

  std::vector<std::uint64_t> cells() const { return cells_.histogram(); }
  std::vector<std::uint64_t> tails() const { return tails_.counts(); }

 private:
  CountTally cells_;
  TailTally tails_;
};

}  // namespace

CountedValues count_values(Sampler& sampler, const Expectation& expectation, const PlannedRun& run,
                           const std::function<void(double)>& on_progress) {
  const Backend backend = sampler.samples().backend;
  ValueTally tally(backend, expectation, run.settings);
  const Extent kept = run.kept.empty() ? Extent{} : run.kept.front();
  const Buffer<std::uint32_t> kept_words(backend, kept.size());
  sampler.start(run.settings.seed);
  CountedValues counted;
  for (std::uint64_t launch = 0; launch < run.launches; ++launch) {
    sampler.advance();
    const Samples samples = sampler.samples();
    tally.add(samples);
    for_each(backend, kept.threads, kept.draws,
             KeepFirstThreads{samples, kept.threads, kept_words.data() + launch * kept.draws * kept.threads});
    sampler.finish();
    counted.cells = tally.cells();
    if (!counted.first_invalid &&
        counted.cells[cell_below] + counted.cells[cell_above] + counted.cells[cell_not_a_number] != 0) {
      const Extent whole{1, run.settings.draws, run.settings.threads};
      keep_launch(samples, 0, counted.first_invalid.emplace(run.settings, whole, std::vector{launch}));
    }
    on_progress(static_cast<double>(launch + 1) / static_cast<double>(run.launches));
  }
  counted.tails = tally.tails();
  if (kept_words.empty()) return counted;
  memory::to_host(backend, counted.kept.emplace(run.settings, kept).words.data(), kept_words.data(),
                  kept.size() * sizeof(std::uint32_t));
  return counted;
}

CountedValues count_values(const SampleMatrix& matrix, const Expectation& expectation) {
  const auto rows = static_cast<std::uint32_t>(matrix.rows());
  ValueTally tally(Backend::cpu, expectation, {.threads = matrix.threads, .draws = rows});
  tally.add({matrix.words.data(), matrix.threads, rows, 1, matrix.threads, Backend::cpu});
  return {tally.cells(), tally.tails()};
}

}  // namespace rngscope
