#include "engine/host_compiler.hpp"

#include <fmt/ranges.h>

#include <array>
#include <mutex>

#include "base/error.hpp"
#include "base/folders.hpp"
#include "base/process.hpp"
#include "engine/module.hpp"
#include "engine/toolchain.hpp"

namespace rngscope {
namespace fs = std::filesystem;
namespace {

// Signed arithmetic wraps and pointers may alias, as on a GPU. Loops that never end are kept, so
// that they time out instead of falling through. Reordered sums and vectors made of a state's words
// both lengthen the chain from one draw to the next, and threaded jumps keep loops from being unrolled.
constexpr std::array flags{"-std=c++20",
                           "-O2",
                           "-g1",
                           "-fPIC",
                           "-pipe",
                           "-march=x86-64-v2",
                           "-fwrapv",
                           "-fno-strict-aliasing",
                           "-fno-math-errno",
                           "-fno-finite-loops",
                           "-fno-delete-null-pointer-checks",
                           "-fno-isolate-erroneous-paths-dereference",
                           "-fvisibility=hidden",
                           "-fno-gnu-unique",
                           "-fno-threadsafe-statics",
                           "-fstack-clash-protection",
                           "-Werror=return-type",
                           "-Wno-narrowing",
                           "-fno-tree-reassoc",
                           "-fno-tree-slp-vectorize",
                           "-fno-thread-jumps",
                           "-funswitch-loops",
                           "-funroll-loops",
                           "--param=max-unrolled-insns=300",
                           "--param=max-average-unrolled-insns=300",
                           "-fpeel-loops",
                           "--param=max-completely-peel-times=80",
                           "--param=max-completely-peeled-insns=4000",
                           "-fdiagnostics-plain-output",
                           "-ftrack-macro-expansion=0",
                           "-fmax-errors=8"};

std::vector<std::string> command(std::initializer_list<std::string> first) {
  const Toolchain& tools = toolchain();
  std::vector<std::string> words{tools.compiler};
  words.insert(words.end(), first);
  words.insert(words.end(), flags.begin(), flags.end());
  words.insert(words.end(), {"-I", resource_folder() / "kernels/include", "-isystem", tools.cuda_include,
                             "-isystem", tools.cuda_include + "/cccl"});
  return words;
}

}  // namespace

std::string host_compiler_recipe() { return fmt::format("{}", fmt::join(flags, " ")); }

Path precompiled_host_header(const CompileJob& job) {
  static std::mutex one_at_a_time;
  const std::scoped_lock lock(one_at_a_time);
  // g++ takes the first file in the .gch folder that it can use, and otherwise reads the header.
  Path folder = job.scratch / "headers" / job.toolchain_digest;
  const Path precompiled =
      folder / "rngscope/prologue.cuh.gch" / std::to_string(std::hash<std::string>{}(toolchain().compiler));
  if (fs::exists(precompiled)) return folder;

  const TemporaryFolder work(job.scratch);
  const Path draft = work.path() / "prologue.gch";
  const Path header = resource_folder() / "kernels/include/rngscope/prologue.cuh";
  const Finished finished = run_program(command({"-x", "c++-header", header, "-o", draft}));
  if (finished.status != 0)
    throw Error("the host compiler cannot compile rngscope's own header: {}", finished.output);
  std::error_code none_yet;
  for (const Path& outdated : fs::directory_iterator(folder.parent_path(), none_yet)) {
    if (outdated != folder) fs::remove_all(outdated, none_yet);
  }
  fs::create_directories(precompiled.parent_path());
  fs::rename(draft, precompiled);
  return folder;
}

Compiled compile_on_host(const CompileJob& job, bool lockstep) {
  const TemporaryFolder work(job.scratch);
  const Path source = work.path() / "module.cpp";
  const Path object = work.path() / "module.o";
  const Path library = work.path() / "module.so";
  write_file(source, job.text, false);

  std::vector<std::string> compile =
      lockstep ? command({"-fsanitize=thread", "--param=tsan-instrument-func-entry-exit=0"})
               : command({"-I", precompiled_host_header(job)});
  if (!job.own_headers.empty()) compile.insert(compile.end(), {"-iquote", job.own_headers});
  compile.insert(compile.end(), {"-c", source, "-o", object});
  Finished finished = run_program(compile);
  // ld, because conda's g++ cannot link from a folder with a space in its name.
  if (finished.status == 0) {
    finished = run_program({toolchain().linker, "-shared", "--eh-frame-hdr", "-Bsymbolic", "-z",
                            "noexecstack", object, "-o", library});
  }
  if (finished.status != 0) return {.log = finished.output};
  return {.module = read_module(library)};
}

}  // namespace rngscope
