#include "engine/toolchain.hpp"

#include <dlfcn.h>
#include <nvrtc.h>

#include "base/error.hpp"
#include "base/folders.hpp"

namespace rngscope {
namespace {

constexpr std::string_view conda_target = "x86_64-conda-linux-gnu";

// An installed rngscope has its tools beside it, in the same environment.
std::string locate(const char* variable, const Path& built_with, const Path& beside) {
  const Path installed = (own_executable().parent_path() / beside).lexically_normal();
  return environment_or(variable, (std::filesystem::exists(installed) ? installed : built_with).string());
}

std::string locate(const char* variable, const Path& built_with) {
  return locate(variable, built_with, built_with.filename());
}

Path nvrtc_folder() {
  Dl_info library{};
  dladdr(reinterpret_cast<void*>(&nvrtcVersion), &library);
  return std::filesystem::weakly_canonical(library.dli_fname).parent_path();
}

Toolchain find_toolchain() {
  Toolchain tools{.compiler = locate("RNGSCOPE_CXX", BUILT_WITH_CLANG),
                  .linker = locate("RNGSCOPE_LD", BUILT_WITH_LD),
                  .addr2line = locate("RNGSCOPE_ADDR2LINE", BUILT_WITH_ADDR2LINE),
                  .ptxas = locate("RNGSCOPE_PTXAS", Path(BUILT_WITH_NVCC).replace_filename("ptxas")),
                  .cuda_include = locate("RNGSCOPE_CUDA_INCLUDE", BUILT_WITH_CUDA_INCLUDE,
                                         "../targets/x86_64-linux/include")};
  std::error_code missing;
  const Path prefix = std::filesystem::weakly_canonical(tools.compiler, missing).parent_path().parent_path();
  // A conda environment has its own standard library, and the system may have none.
  if (const Path root = prefix / conda_target / "sysroot"; std::filesystem::exists(root, missing)) {
    tools.compiler_flags = {fmt::format("--target={}", conda_target), "--gcc-toolchain=" + prefix.string(),
                            "--sysroot=" + root.string()};
  }
  tools.folders = {prefix / "bin",     prefix / "lib",     prefix / "include", prefix / conda_target,
                   tools.linker,       tools.cuda_include, nvrtc_folder(),     "/lib",
                   "/lib64",           "/usr/lib",         "/usr/lib64",       "/usr/include",
                   "/etc/ld.so.cache", "/dev/null",        "/dev/urandom"};
  return tools;
}

}  // namespace

const Toolchain& toolchain() {
  static const Toolchain tools = find_toolchain();
  return tools;
}

}  // namespace rngscope
