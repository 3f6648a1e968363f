#pragma once

#include <functional>

#include "verdict/runs/plan.hpp"

namespace rngscope {

struct CountedValues {
  std::vector<std::uint64_t> cells;           // By Binning cell.
  std::vector<std::uint64_t> tails;           // In the order of tails_of.
  std::optional<SampleMatrix> kept;           // What the run's extent asks for.
  std::optional<SampleMatrix> first_invalid;  // The first launch with a sample that breaks the promise.
};

// Counts every sample of the run by value, where the kernel runs. `on_progress` is told the share done.
CountedValues count_values(Sampler& sampler, const Expectation& expectation, const PlannedRun& run,
                           const std::function<void(double)>& on_progress);

// The same for samples that have been kept.
CountedValues count_values(const SampleMatrix& matrix, const Expectation& expectation);

}  // namespace rngscope
