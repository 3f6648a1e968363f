// Runs the kernel for the check, and looks for the flaws that need no statistics.
#pragma once

#include "verdict/ledger.hpp"
#include "verdict/plan.hpp"

namespace rngscope {

struct Gathered {
  std::vector<Block> blocks;  // One for each kept extent, for each seed in turn.
  std::string caveat;
  std::optional<Clue> unwritten;
};

Gathered gather(Sampler& sampler, const PlannedRun& run, std::span<const std::uint64_t> seeds);

// Copies the kept part of the current launch into the block.
void keep_launch(const Samples& samples, std::size_t launch, Block& block);

// Reports the first sample that breaks the promise, and returns how many do. The block's first
// launch is number `first_launch` of its run.
std::size_t look_for_invalid(const Block& block, const Binning& binning, Ledger& ledger,
                             std::uint64_t first_launch = 0);

}  // namespace rngscope
