#pragma once

#include <string>

#include "base/files.hpp"

namespace rngscope {

struct CompileJob {
  std::string text;
  Path own_headers;  // The folder of the kernel's file.
  Path scratch;
  std::string toolchain_digest;
};

struct Compiled {
  std::string module;  // Empty on failure.
  std::string log;
  std::string host_call;  // Or what the kernel calls that it may not: see first_host_call.
};

}  // namespace rngscope
