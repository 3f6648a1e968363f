#include "verdict/runs/round_runs.hpp"

#include <array>

namespace rngscope {
namespace {

std::array<std::uint64_t, 6> seeds_to_compare(std::uint64_t seed) {
  return {seed,
          seed + 1,
          seed + 2,
          unrelated_seed(~seed, 1),
          unrelated_seed(~seed, 2),
          seed + (std::uint64_t{1} << 32)};
}

}  // namespace

RoundRuns::RoundRuns(const Source& source, const Expectation& expectation, const Plan& plan, bool together,
                     const std::stop_token& stop, const std::function<void(double)>& on_count_progress)
    : source_(source),
      pass_on_(stop, [this] { cancel_.request_stop(); }),
      opened_(together ? open_all(plan) : Samplers()),
      counted(together && plan.counted,
              [this, &run = plan.counted, &expectation, on_count_progress] {
                return count_values(*sampler_for(*run), expectation, *run, on_count_progress);
              }),
      odd_draws(start(plan.odd_draws, together)),
      far_launches(start(plan.far_launches, together)),
      folded_grid(start(plan.folded_grid, together)),
      seeds(together, [this, &run = plan.seeds] {
        return run ? gather(*sampler_for(*run), *run, seeds_to_compare(run->settings.seed)) : Gathered{};
      }) {
  for (const PlannedRun& run : plan.runs)
    shapes.emplace_back(together, [this, &run] { return gather_with_own_seed(run); });
}

LazyFuture<Gathered> RoundRuns::start(const std::optional<PlannedRun>& run, bool together) const {
  return {together, [this, &run] { return run ? gather_with_own_seed(*run) : Gathered{}; }};
}

// Loading and freeing hold the driver's lock, and a run that waited for it would seem to hang. So
// they come before and after all the runs.
RoundRuns::Samplers RoundRuns::open_all(const Plan& plan) const {
  Samplers all;
  const auto open = [&](const PlannedRun& run) {
    all[&run] = open_sampler(source_, run.settings, cancel_.get_token());
  };
  for (const PlannedRun& run : plan.runs) open(run);
  for (const auto* run :
       {&plan.seeds, &plan.odd_draws, &plan.far_launches, &plan.folded_grid, &plan.counted}) {
    if (*run) open(**run);
  }
  return all;
}

std::shared_ptr<Sampler> RoundRuns::sampler_for(const PlannedRun& run) const {
  return opened_.empty() ? open_sampler(source_, run.settings, cancel_.get_token()) : opened_.at(&run);
}

Gathered RoundRuns::gather_with_own_seed(const PlannedRun& run) const {
  return gather(*sampler_for(run), run, {&run.settings.seed, 1});
}

}  // namespace rngscope
