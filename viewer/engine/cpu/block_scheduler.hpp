#pragma once

#include <rngscope/abi.hpp>
#include <stop_token>

namespace rngscope {

using CpuEntry = void (*)(const CpuWork*);

// Runs one block on the calling core with a stack for each thread, so that threads can wait for
// each other. Each warp runs until it reaches a block barrier, its threads taking turns.
void run_in_turns(CpuEntry entry, const CpuWork& block, bool backwards, const std::stop_token& stop);

}  // namespace rngscope
