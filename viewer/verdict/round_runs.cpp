#include "verdict/round_runs.hpp"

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

RoundRuns::RoundRuns(const Source& source, const Plan& plan, Manner manner, const std::stop_token& stop)
    : source_(source),
      pass_on_(stop, [this] { cancel_.request_stop(); }),
      opened_(manner.together ? open_all(plan) : Samplers()),
      counted(manner.together && plan.counted.launches != 0,
              [this, &run = plan.counted, manner] {
                return count_values(*sampler_for(run), source_.signature().promise, run, manner.patience);
              }),
      awkward(manner.together,
              [this, &run = plan.awkward] { return run ? gather_with_own_seed(*run) : Gathered{}; }),
      seeds(manner.together, [this, &run = plan.seeds] {
        return run ? gather(*sampler_for(*run), *run, seeds_to_compare(run->settings.seed)) : Gathered{};
      }) {
  for (const PlannedRun& run : plan.runs)
    shapes.emplace_back(manner.together, [this, &run] { return gather_with_own_seed(run); });
}

// Loading and freeing hold the driver's lock, and a run that waited for it would seem to hang. So
// they come before and after all the runs.
RoundRuns::Samplers RoundRuns::open_all(const Plan& plan) const {
  Samplers all;
  const auto open = [&](const PlannedRun& run) {
    all[&run] = open_sampler(source_, run.settings, cancel_.get_token());
  };
  for (const PlannedRun& run : plan.runs) open(run);
  if (plan.seeds) open(*plan.seeds);
  if (plan.awkward) open(*plan.awkward);
  if (plan.counted.launches != 0) open(plan.counted);
  return all;
}

std::shared_ptr<Sampler> RoundRuns::sampler_for(const PlannedRun& run) const {
  return opened_.empty() ? open_sampler(source_, run.settings, cancel_.get_token()) : opened_.at(&run);
}

Gathered RoundRuns::gather_with_own_seed(const PlannedRun& run) const {
  return gather(*sampler_for(run), run, {&run.settings.seed, 1});
}

}  // namespace rngscope
