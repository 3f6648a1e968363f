// Run by the build: compiles every built-in kernel, so that none is compiled when a user opens it.
#include <oneapi/tbb/parallel_invoke.h>

#include <cstdio>

#include "base/folders.hpp"
#include "engine/compiler.hpp"
#include "engine/module_text.hpp"
#include "engine/program.hpp"

namespace {

using namespace rngscope;

void for_each_variant(const auto& compile) {
  for (const Kernel& kernel : built_in_kernels()) {
    const std::size_t generators = kernel.follows_generator() ? generator_names.size() : 1;
    for (std::size_t index = 0; index < generators; ++index) compile(kernel, static_cast<Generator>(index));
  }
}

void compile_for_gpu(const Kernel& kernel, Generator generator) {
  compiled_module(kernel, generator, Target::cuda);
}

// Opening it also compiles the lockstep module of a kernel that has a race.
void compile_for_cpu(const Kernel& kernel, Generator generator) {
  Program(kernel, generator, Backend::cpu).open({.threads = 512, .draws = 8}, {});
}

}  // namespace

int main(int count, char** words) try {
  if (count == 3 && std::string_view(words[1]) == "--preamble") {
    std::fputs(module_preamble(load_kernel(words[2]), Generator::xorwow).c_str(), stdout);
    return 0;
  }
  keep_modules_with_resources();
  const auto start = std::filesystem::file_time_type::clock::now() - std::chrono::seconds(2);
  tbb::parallel_invoke([] { for_each_variant(compile_for_gpu); }, [] { for_each_variant(compile_for_cpu); });
  // Each module that is still wanted has just been made or touched.
  for (const auto& entry : std::filesystem::directory_iterator(resource_folder() / "modules")) {
    if (entry.last_write_time() < start) std::filesystem::remove(entry);
  }
  return 0;
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
