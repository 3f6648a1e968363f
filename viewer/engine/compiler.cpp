#include "engine/compiler.hpp"

#include <array>
#include <set>

#include "base/digest.hpp"
#include "base/folders.hpp"
#include "base/process.hpp"
#include "engine/cpu/host_compiler.hpp"
#include "engine/cuda/nvrtc_compiler.hpp"
#include "engine/cuda/ptx_checks.hpp"
#include "engine/diagnostics.hpp"
#include "engine/include_rules.hpp"
#include "engine/module.hpp"
#include "engine/module_text.hpp"
#include "engine/toolchain.hpp"

namespace rngscope {
namespace fs = std::filesystem;
namespace {

constexpr std::size_t cached_modules = 256;
bool with_resources = false;

// Changes whenever anything but the kernel could change a module.
const std::string& toolchain_digest() {
  static const std::string value = [] {
    std::string text = host_compiler_recipe() + nvrtc_recipe();
    const fs::recursive_directory_iterator headers(resource_folder() / "kernels/include");
    for (const Path& file : std::set<Path>(begin(headers), end(headers))) {
      if (file.extension() == ".cuh" || file.extension() == ".hpp") text += read_text(file);
    }
    return digest(text);
  }();
  return value;
}

void drop_oldest_modules(const Path& folder) {
  std::set<std::pair<fs::file_time_type, Path>> by_age;
  std::error_code raced_by_another_instance;
  for (const auto& entry : fs::directory_iterator(folder)) {
    by_age.emplace(entry.last_write_time(raced_by_another_instance), entry.path());
  }
  for (; by_age.size() > cached_modules; by_age.erase(by_age.begin())) {
    fs::remove(by_age.begin()->second, raced_by_another_instance);
  }
}

Path scratch_folder() {
  return with_resources ? own_executable().parent_path().parent_path() / "compiler"
                        : cache_folder() / "compiler";
}

}  // namespace

Path compiled_module(const Kernel& kernel, Generator generator, Target target) {
  if (kernel.is_data) throw Error("{} holds numbers and no kernel; use check, view or render", kernel.name);
  if (kernel.graded) require_local_includes(kernel);
  const std::string text = module_text(kernel, generator);
  const Path own_folder = kernel.file.parent_path();
  std::string inputs = toolchain_digest() + text + (kernel.graded ? "graded" : "");
  for (const auto& [file, content] : own_headers(kernel)) inputs += content;
  constexpr std::array endings{".so", ".lockstep.so", ".ptx", ".checked.ptx"};
  const std::string name = digest(inputs) + endings[std::size_t(target)];

  Path shipped = resource_folder() / "modules" / name;
  Path cached = with_resources ? shipped : cache_folder() / "modules" / name;
  if (!with_resources && fs::exists(shipped)) return shipped;
  std::error_code missing;
  fs::last_write_time(cached, fs::file_time_type::clock::now(), missing);
  if (!missing) return cached;

  const CompileJob job{text, own_folder, scratch_folder(), toolchain_digest()};
  Compiled result;
  const auto compile = [&] {
    result = target == Target::cuda ? compile_with_nvrtc(job)
                                    : compile_on_host(job, target == Target::cpu_lockstep);
  };
  if (target == Target::cuda_checked) {
    result.module = add_checks(read_module(compiled_module(kernel, generator, Target::cuda)));
  } else if (kernel.graded) {
    with_local_files_only(kernel, job.scratch, compile);
  } else {
    compile();
  }
  if (!result.host_call.empty())
    throw KernelError(kernel.name, {explain_host_call(result.host_call, kernel)});
  if (result.module.empty()) {
    const Backend backend = target == Target::cuda ? Backend::cuda : Backend::cpu;
    throw KernelError(kernel.name, read_compiler_log(result.log, kernel, backend));
  }
  fs::create_directories(cached.parent_path());
  write_file(cached, result.module);
  if (!with_resources) drop_oldest_modules(cached.parent_path());
  return cached;
}

Path assembled_module(const std::string& ptx, int architecture) {
  Path cached = cache_folder() / "modules" / fmt::format("{}.{}.cubin", digest(ptx), architecture);
  if (fs::exists(cached)) return cached;
  const TemporaryFolder work(scratch_folder());
  write_file(work.path() / "module.ptx", ptx, false);
  const Finished finished = run_program({toolchain().ptxas, fmt::format("-arch=sm_{}", architecture),
                                         work.path() / "module.ptx", "-o", work.path() / "module.cubin"});
  if (finished.status != 0) throw Error("the kernel cannot be assembled for this GPU: {}", finished.output);
  fs::create_directories(cached.parent_path());
  fs::rename(work.path() / "module.cubin", cached);
  return cached;
}

void keep_modules_with_resources() { with_resources = true; }

void warm_up_compiler(Backend backend) {
  const CompileJob job{module_preamble({}, {}), {}, scratch_folder(), toolchain_digest()};
  if (backend == Backend::cuda) {
    compile_with_nvrtc(job);
  } else {
    precompiled_host_header(job);
  }
}

}  // namespace rngscope
