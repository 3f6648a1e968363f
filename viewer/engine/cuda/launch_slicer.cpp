#include "engine/cuda/launch_slicer.hpp"

#include <algorithm>

#include "base/folders.hpp"
#include "base/text.hpp"
#include "engine/gpu.hpp"
#include "engine/guard.hpp"

namespace rngscope {

double longest_launch_seconds() {
  return parse_real(environment_or("RNGSCOPE_MAX_LAUNCH_SECONDS", "")).value_or(0.2);
}

void LaunchSlicer::launch(unsigned blocks, double samples_a_block,
                          const std::function<void(unsigned, unsigned)>& launch_blocks) {
  if (blocks <= blocks_that_fit_) return launch_blocks(0, blocks);
  // A quarter of the limit leaves room for later blocks that have more to do.
  const double aim = longest_launch_seconds() / 4;
  // With one block on each multiprocessor they all run at once, so fewer would take no less time.
  const auto fewest = static_cast<unsigned>(gpu().multiprocessors);
  for (unsigned first = 0; first < blocks;) {
    const unsigned count = std::min(blocks - first, std::max(blocks_that_fit_, fewest));
    const AwaitingGpu waiting(count * samples_a_block);
    const double seconds = gpu_seconds([&] { launch_blocks(first, first + count); });
    first += count;
    // Twice the blocks never take more than twice as long, so a small slice gives too low an estimate.
    const auto estimate = static_cast<unsigned>(std::clamp(count * aim / seconds, 1.0, 1e9));
    blocks_that_fit_ = seconds > aim ? estimate : std::max(blocks_that_fit_, estimate);
  }
}

}  // namespace rngscope
