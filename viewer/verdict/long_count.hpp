#pragma once

#include <chrono>

#include "verdict/plan.hpp"

namespace rngscope {

struct CountedValues {
  std::vector<std::uint64_t> cells;  // By Binning cell.
  std::vector<std::uint64_t> tails;  // In the order of tails_of.
  std::uint64_t launches = 0;
  std::optional<Block> kept;     // What the run's extent asks for, of the launches that ran.
  std::optional<Block> culprit;  // The first launch with a sample that breaks the promise.
  std::uint64_t culprit_launch = 0;
};

// Counts every sample of the run by value, where the kernel runs. After `patience` of work no launch is
// begun.
CountedValues count_values(Sampler& sampler, Promise promise, const PlannedRun& run,
                           std::optional<std::chrono::milliseconds> patience);

// The same for samples that have been kept, and whose cells have been read.
CountedValues count_values(const Block& block, const Binning& binning);

}  // namespace rngscope
