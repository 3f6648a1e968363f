#pragma once

#include "base/files.hpp"
#include "engine/kernel.hpp"
#include "engine/settings.hpp"

namespace rngscope {

enum class Target : std::uint8_t {
  cpu,           // A shared object.
  cpu_lockstep,  // The same, pausing before each store so that races show.
  cuda,          // PTX.
  cuda_checked,  // The same, checking each address and divisor before it is used.
};

// The file that holds a kernel's module: one that came with the build, one from the disk cache, or
// a new one. Throws KernelError when the kernel does not compile.
Path compiled_module(const Kernel& kernel, Generator generator, Target target);

// The file that holds this PTX as machine code for one GPU architecture.
Path assembled_module(const std::string& ptx, int architecture);

// Makes compiled_module keep new modules with the build's own, instead of in the user's cache.
void keep_modules_with_resources();

// Precompiles the headers, so that the first edit compiles as quickly as later ones.
void warm_up_compiler(Backend backend);

}  // namespace rngscope
