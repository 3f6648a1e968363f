#include "engine/toolchain.hpp"

#include "base/folders.hpp"

namespace rngscope {

namespace {

// An installed rngscope has its tools beside it, in the same environment.
std::string locate(const char* variable, const Path& built_with, const Path& beside) {
  const Path installed = (own_executable().parent_path() / beside).lexically_normal();
  return environment_or(variable, (std::filesystem::exists(installed) ? installed : built_with).string());
}

std::string locate(const char* variable, const Path& built_with) {
  return locate(variable, built_with, built_with.filename());
}

}  // namespace

const Toolchain& toolchain() {
  static const Toolchain tools{
      locate("RNGSCOPE_CXX", BUILT_WITH_CXX), locate("RNGSCOPE_LD", BUILT_WITH_LD),
      locate("RNGSCOPE_ADDR2LINE", BUILT_WITH_ADDR2LINE),
      locate("RNGSCOPE_PTXAS", Path(BUILT_WITH_NVCC).replace_filename("ptxas")),
      locate("RNGSCOPE_CUDA_INCLUDE", BUILT_WITH_CUDA_INCLUDE, "../targets/x86_64-linux/include")};
  return tools;
}

}  // namespace rngscope
