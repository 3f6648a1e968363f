#pragma once

#include <span>

#include "base/files.hpp"

namespace rngscope {

// From now on the calling thread, and whatever it starts, can read only these files and what is in these
// folders. It does nothing on a system without Landlock.
void limit_reading_to(std::span<const Path> places);

}  // namespace rngscope
