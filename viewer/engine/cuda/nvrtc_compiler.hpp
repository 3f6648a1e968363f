#pragma once

#include "engine/compile_job.hpp"

namespace rngscope {

// Gives PTX, which the driver turns into code for whichever GPU is there.
Compiled compile_with_nvrtc(const CompileJob& job);

std::string nvrtc_recipe();

}  // namespace rngscope
