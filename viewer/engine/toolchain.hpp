#pragma once

#include <string>
#include <vector>

#include "base/files.hpp"

namespace rngscope {

// The tools that compile kernels at run time: those that built rngscope, unless overridden.
struct Toolchain {
  std::string compiler;  // Clang.
  std::vector<std::string> compiler_flags;
  std::string linker;
  std::string addr2line;
  std::string ptxas;
  std::string cuda_include;
  std::vector<Path> folders;  // All that the tools need to read.
};

const Toolchain& toolchain();

}  // namespace rngscope
