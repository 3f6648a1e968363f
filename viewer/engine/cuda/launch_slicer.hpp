#pragma once

#include <functional>

#include "base/error.hpp"

namespace rngscope {

// A GPU that also draws the desktop freezes it for as long as one launch lasts. This is the longest that
// rngscope lets one take: 0.2 s, unless RNGSCOPE_MAX_LAUNCH_SECONDS says otherwise.
double longest_launch_seconds();

// Thrown instead of starting a launch in which a single block would take longer than that.
struct LaunchTooLong : Error {
  using Error::Error;
};

// Cuts launches of one kernel into runs of blocks that each end well within the limit. It starts with few
// blocks, and times each slice to size the next, until it knows how many fit.
class LaunchSlicer {
 public:
  // `launch_blocks` queues those from `first` up to `end`. Once a whole launch is known to fit, this only
  // queues it; otherwise it waits for each slice.
  void launch(unsigned blocks, double samples_a_block,
              const std::function<void(unsigned first, unsigned end)>& launch_blocks);

 private:
  unsigned blocks_that_fit_ = 0;
};

}  // namespace rngscope
