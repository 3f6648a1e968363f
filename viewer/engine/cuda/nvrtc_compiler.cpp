#include "engine/cuda/nvrtc_compiler.hpp"

#include <cuda_runtime_api.h>
#include <fmt/ranges.h>
#include <nvrtc.h>

#include <algorithm>
#include <array>
#include <memory>
#include <mutex>
#include <vector>

#include "base/error.hpp"
#include "base/folders.hpp"
#include "engine/cuda/ptx_tables.hpp"
#include "engine/toolchain.hpp"

namespace rngscope {
namespace {

constexpr std::array flags{
    CUDART_VERSION >= 13000 ? "--gpu-architecture=compute_75" : "--gpu-architecture=compute_50",
    "--std=c++20",
    "--generate-line-info",
    "--disable-warnings",
    "--device-as-default-execution-space",  // Otherwise a generic lambda in a kernel is refused.
    "--pch",
    "--pch-messages=false"};

// Part of each module's cache key: raise it when shrink_tables or add_checks changes.
constexpr int ptx_revision = 4;

// A header of the user's own, or one of Thrust's, may include these.
constexpr std::array standard_headers{
    "algorithm",  "array",     "assert.h", "bit",         "bitset",   "cassert",       "cfloat",
    "chrono",     "climits",   "cmath",    "complex",     "cstddef",  "cstdint",       "cstdio",
    "cstdlib",    "cstring",   "ctime",    "exception",   "float.h",  "fstream",       "functional",
    "inttypes.h", "iomanip",   "iostream", "iterator",    "limits",   "limits.h",      "map",
    "math.h",     "memory",    "numeric",  "random",      "set",      "sstream",       "stdbool.h",
    "stddef.h",   "stdexcept", "stdint.h", "stdio.h",     "stdlib.h", "string",        "string.h",
    "sys/time.h", "time.h",    "tuple",    "type_traits", "unistd.h", "unordered_map", "utility",
    "vector"};

void check(nvrtcResult status) {
  if (status != NVRTC_SUCCESS) throw Error("NVRTC failed: {}", nvrtcGetErrorString(status));
}

std::string fetch(nvrtcProgram program, decltype(nvrtcGetPTXSize) get_size, decltype(nvrtcGetPTX) get) {
  std::size_t size_with_terminator = 0;
  check(get_size(program, &size_with_terminator));
  std::string text(size_with_terminator, '\0');
  check(get(program, text.data()));
  text.pop_back();
  return text;
}

// NVRTC reads back files that it writes to TMPDIR, and while a kernel is graded it may not read the usual
// one.
class TemporaryFilesIn {
 public:
  explicit TemporaryFilesIn(const Path& folder) { setenv("TMPDIR", folder.c_str(), 1); }
  TemporaryFilesIn(const TemporaryFilesIn&) = delete;
  TemporaryFilesIn& operator=(const TemporaryFilesIn&) = delete;
  ~TemporaryFilesIn() { setenv("TMPDIR", before_.c_str(), 1); }

 private:
  std::string before_ = environment_or("TMPDIR", P_tmpdir);
};

}  // namespace

std::string nvrtc_recipe() {
  return fmt::format("{} {} {}", CUDART_VERSION, fmt::join(flags, " "), ptx_revision);
}

Compiled compile_with_nvrtc(const CompileJob& job) {
  static std::mutex one_at_a_time;
  const std::scoped_lock lock(one_at_a_time);
  // NVRTC's precompiled header is good for this process alone.
  static const TemporaryFolder precompiled(job.scratch);

  std::vector<std::string> options(flags.begin(), flags.end());
  options.push_back("--pch-dir=" + precompiled.path().string());
  const std::string& cuda = toolchain().cuda_include;
  for (const Path& folder : {resource_folder() / "kernels/include", Path(cuda), Path(cuda) / "cccl"}) {
    options.push_back("--include-path=" + folder.string());
  }
  // Other options mean another precompiled header, so this one is passed only when it is needed.
  if (job.text.find("#include \"") != std::string::npos)
    options.push_back("--include-path=" + job.own_headers.string());
  std::vector<const char*> pointers;
  std::ranges::transform(options, std::back_inserter(pointers), &std::string::c_str);

  nvrtcProgram program = nullptr;
  const std::vector<const char*> stand_ins(standard_headers.size(), "#include <rngscope/nvrtc_std.cuh>\n");
  check(nvrtcCreateProgram(&program, job.text.c_str(), "module.cu", standard_headers.size(), stand_ins.data(),
                           standard_headers.data()));
  const std::unique_ptr<nvrtcProgram, decltype(&nvrtcDestroyProgram)> owner(&program, nvrtcDestroyProgram);
  const TemporaryFilesIn own_scratch(precompiled.path());
  const nvrtcResult status = nvrtcCompileProgram(program, static_cast<int>(pointers.size()), pointers.data());
  if (status == NVRTC_ERROR_COMPILATION)
    return {.log = fetch(program, nvrtcGetProgramLogSize, nvrtcGetProgramLog)};
  check(status);
  return {.module = shrink_tables(fetch(program, nvrtcGetPTXSize, nvrtcGetPTX))};
}

}  // namespace rngscope
