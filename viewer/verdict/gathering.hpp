// Runs the kernel for the check, and looks for the flaws that need no statistics.
#pragma once

#include <chrono>

#include "verdict/ledger.hpp"
#include "verdict/plan.hpp"

namespace rngscope {

struct Gathered {
  std::vector<Block> blocks;  // One for each kept extent, for each seed in turn.
  std::string caveat;
  std::optional<Clue> unwritten;
};

Gathered gather(Sampler& sampler, const PlannedRun& run, std::span<const std::uint64_t> seeds);

struct CountedValues {
  std::vector<std::uint64_t> cells;
  std::uint64_t launches = 0;
  std::optional<Block> culprit;  // The first launch with a sample that breaks the promise.
  std::uint64_t culprit_launch = 0;
};

// Counts every sample of the run by value, where the kernel runs. After `patience` no launch is begun.
CountedValues count_values(Sampler& sampler, Promise promise, const PlannedRun& run,
                           std::optional<std::chrono::milliseconds> patience);

// Reports the first sample that breaks the promise, and returns how many do. The block's first
// launch is number `first_launch` of its run.
std::size_t look_for_invalid(const Block& block, const Binning& binning, Ledger& ledger,
                             std::uint64_t first_launch = 0);

}  // namespace rngscope
