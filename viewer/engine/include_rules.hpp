// A kernel that is handed in for marking may include only files from its own folder and the toolchain's.
// Otherwise it could include the solution, or have an error message print a private file.
#pragma once

#include <functional>

#include "engine/kernel.hpp"

namespace rngscope {

// Throws a KernelError at the first #include or #embed that reaches further, or whose name is not written
// out.
void require_local_includes(const Kernel& kernel);

// Runs `compile` on a thread that can read no other files, nor can the programs that it starts. That also
// stops a name that a toolchain's header builds from the kernel's macros. It needs Landlock, from Linux 5.13
// on.
void with_local_files_only(const Kernel& kernel, const Path& scratch, const std::function<void()>& compile);

}  // namespace rngscope
