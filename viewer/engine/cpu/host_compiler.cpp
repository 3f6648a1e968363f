// Clang compiles kernels for the CPU, because it evaluates arguments from left to right as CUDA's
// compiler does, and because its IR can be given a GPU's meaning for the rest.
#include "engine/cpu/host_compiler.hpp"

#include <fmt/ranges.h>

#include <mutex>

#include "base/digest.hpp"
#include "base/error.hpp"
#include "base/folders.hpp"
#include "base/process.hpp"
#include "engine/cpu/gpu_folds.hpp"
#include "engine/cpu/gpu_semantics.hpp"
#include "engine/cpu/host_calls.hpp"
#include "engine/module.hpp"
#include "engine/toolchain.hpp"

namespace rngscope {
namespace fs = std::filesystem;
namespace {

using Words = std::vector<std::string>;

// Part of each module's cache key: raise it when a step that rewrites or reads the IR changes.
constexpr int ir_revision = 5;

// Without the newer instructions a multiply-add is a library call, which is slower and gives the same.
const Words code_flags{
    "-O2", "-fPIC", "-gline-tables-only", "-gdwarf-4",
    __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") && __builtin_cpu_supports("bmi2")
        ? "-march=x86-64-v3"
        : "-march=x86-64-v2"};

const Words language_flags{
    "-std=c++20",
    // As on a GPU: pointers may alias, casts saturate, and long double is double.
    "-fwrapv-pointer", "-fno-strict-aliasing", "-fno-strict-float-cast-overflow", "-fno-math-errno",
    "-ffp-contract=fast-honor-pragmas",
    // Slips must show, and the same way each time, instead of giving the optimiser a free hand.
    "-fno-finite-loops", "-fno-delete-null-pointer-checks", "-ftrivial-auto-var-init=zero", "-Xclang",
    "-no-enable-noundef-analysis", "-fstack-clash-protection", "-Werror=return-type",
    "-Werror=shift-count-overflow", "-Werror=shift-count-negative",
    // CUDA's compiler only warns of these.
    "-Wno-c++11-narrowing", "-Wno-register", "-fvisibility=hidden", "-fno-threadsafe-statics",
    "-fno-caret-diagnostics", "-ferror-limit=8"};

const Words lockstep_flags{"-fsanitize=thread", "-fno-sanitize-thread-func-entry-exit",
                           "-fno-sanitize-thread-atomics"};

Words operator+(Words first, const Words& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

Words clang() { return Words{toolchain().compiler} + toolchain().compiler_flags + code_flags; }

Words clang_for_source() {
  const std::string& cuda = toolchain().cuda_include;
  return clang() + language_flags +
         Words{"-I", resource_folder() / "kernels/include", "-isystem", cuda, "-isystem", cuda + "/cccl"};
}

// Thrown out of the steps of a compilation, with the log of the one that failed.
struct StepFailed : std::runtime_error {
  using std::runtime_error::runtime_error;
};

class Compilation {
 public:
  explicit Compilation(const CompileJob& job) : work_(job.scratch) {}

  // Runs a tool on `input`, which is given to it as a file with this ending, and returns what it makes.
  std::string step(const Words& tool, std::string_view input, std::string_view ending) const {
    const Path from = work_.path() / fmt::format("module{}", ending);
    const Path to = work_.path() / "output";
    write_file(from, input, false);
    const Finished finished = run_program(tool + Words{from, "-o", to});
    if (finished.status != 0) throw StepFailed(finished.output);
    return read_module(to);
  }

 private:
  TemporaryFolder work_;
};

}  // namespace

std::string host_compiler_recipe() {
  return fmt::format("{} {}", fmt::join(code_flags + language_flags + lockstep_flags, " "), ir_revision);
}

Path precompiled_host_header(const CompileJob& job) {
  static std::mutex one_at_a_time;
  const std::scoped_lock lock(one_at_a_time);
  const Path folder = job.scratch / "headers" / job.toolchain_digest;
  // It names its compiler and its headers by their paths, so each installation needs its own.
  Path precompiled = folder / digest(fmt::to_string(fmt::join(clang_for_source(), " ")));
  if (fs::exists(precompiled)) return precompiled;

  const TemporaryFolder work(job.scratch);
  const Path draft = work.path() / "prologue.pch";
  const Finished finished =
      run_program(clang_for_source() +
                  Words{"-Xclang", "-fno-pch-timestamp", "-fpch-instantiate-templates", "-x", "c++-header",
                        resource_folder() / "kernels/include/rngscope/prologue.cuh", "-o", draft});
  if (finished.status != 0) throw Error("Clang cannot compile rngscope's own header: {}", finished.output);
  std::error_code none_yet;
  for (const Path& outdated : fs::directory_iterator(folder.parent_path(), none_yet)) {
    if (outdated != folder) fs::remove_all(outdated, none_yet);
  }
  fs::create_directories(folder);
  fs::rename(draft, precompiled);
  return precompiled;
}

Compiled compile_on_host(const CompileJob& job, bool lockstep) try {
  const Compilation compilation(job);
  const Words as_ir{"-S", "-emit-llvm"};
  Words front_end = clang_for_source() + as_ir + Words{"-Xclang", "-disable-llvm-passes"} +
                    (lockstep ? lockstep_flags + Words{"-DRNGSCOPE_LOCKSTEP"}
                              : Words{"-include-pch", precompiled_host_header(job)});
  if (!job.own_headers.empty()) front_end = front_end + Words{"-iquote", job.own_headers};
  const std::string plain = compilation.step(front_end, job.text, ".cpp");

  // Vectors come only at the end, when each instruction has its final meaning.
  const std::string optimised =
      compilation.step(clang() + as_ir + Words{"-fno-vectorize", "-fno-slp-vectorize"},
                       with_gpu_operators(with_gpu_folds(plain)), ".ll");
  if (auto call = first_host_call(optimised)) return {.host_call = std::move(*call)};

  // Vectors made of a state's words would lengthen the chain from one draw to the next.
  const std::string object =
      compilation.step(clang() + Words{"-c", "-ffp-contract=off", "-fno-slp-vectorize"} +
                           (lockstep ? lockstep_flags : Words{}),
                       with_fused_products(with_clamped_shifts(optimised)), ".ll");
  return {.module = compilation.step(
              {toolchain().linker, "-shared", "--eh-frame-hdr", "-Bsymbolic", "-z", "noexecstack"}, object,
              ".o")};
} catch (const StepFailed& failure) {
  return {.log = failure.what()};
}

}  // namespace rngscope
