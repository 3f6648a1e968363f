#pragma once

#include "engine/compile_job.hpp"

namespace rngscope {

Compiled compile_on_host(const CompileJob& job, bool lockstep);

// The folder that holds the precompiled prologue, which is made on first use.
Path precompiled_host_header(const CompileJob& job);

std::string host_compiler_recipe();

}  // namespace rngscope
