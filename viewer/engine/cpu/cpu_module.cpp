// Runs a built-in kernel in this process.
#include <sys/mman.h>

#include <cstring>

#include "base/descriptor.hpp"
#include "engine/buffer.hpp"
#include "engine/cpu/loaded_kernel.hpp"

namespace rngscope {
namespace {

// dlopen shares the variables of one file, so each module is loaded from a copy.
Descriptor copy_in_memory(const Path& file) {
  Descriptor copy(memfd_create("kernel", MFD_CLOEXEC));
  if (!write_all(copy.number(), read_module(file)))
    throw Error("cannot load the compiled kernel: {}", std::strerror(errno));
  return copy;
}

class CpuModule final : public Module {
 public:
  CpuModule(const Path& file, CpuSchedule schedule)
      : copy_(copy_in_memory(file)),
        // By number, because to a debugger /proc/self is the debugger.
        kernel_(std::filesystem::canonical("/proc/self/fd") / std::to_string(copy_.number()), schedule) {}

  Signature signature() const override { return kernel_.signature(); }

  KernelMemory configure(const RunConfiguration& configuration) override {
    memory_ = {Backend::cpu, run_memory_bytes(configuration)};
    const KernelMemory divided = divide_run_memory(memory_.data(), configuration);
    kernel_.configure(configuration, divided);
    return divided;
  }

  void launch(Phase phase, const Launch& launch, const std::stop_token& stop) override {
    kernel_.launch(phase, launch, stop);
  }

 private:
  Descriptor copy_;  // Outlives the library, so that no other module gets the same name.
  LoadedKernel kernel_;
  Buffer<std::byte> memory_;
};

}  // namespace

std::unique_ptr<Module> load_cpu_module(const Path& file, CpuSchedule schedule) {
  return std::make_unique<CpuModule>(file, schedule);
}

}  // namespace rngscope
