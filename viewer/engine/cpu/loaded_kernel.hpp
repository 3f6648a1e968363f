#pragma once

#include "engine/cpu/block_scheduler.hpp"
#include "engine/guard.hpp"
#include "engine/module.hpp"

namespace rngscope {

// A run's memory is one allocation, so that two processes can share it.
std::size_t run_memory_bytes(const RunConfiguration& configuration);
KernelMemory divide_run_memory(std::byte* start, const RunConfiguration& configuration);

// A kernel's shared object, loaded into this process.
class LoadedKernel {
 public:
  LoadedKernel(const Path& library, CpuSchedule schedule);

  Signature signature() const { return *symbol<Signature>("rngscope_signature"); }
  void configure(const RunConfiguration& configuration, const KernelMemory& memory);
  void launch(Phase phase, const Launch& launch, const std::stop_token& stop) const;

 private:
  template <class T>
  T* symbol(const char* name) const {
    return reinterpret_cast<T*>(address_of(name));
  }
  void* address_of(const char* name) const;
  void run_piece(const CpuWork& piece, const std::stop_token& stop) const;

  std::unique_ptr<void, int (*)(void*)> library_;
  CpuEntry run_ = nullptr;
  CpuSchedule schedule_;
  bool takes_turns_ = false;
  LoadedCode code_;
  Grid grid_;
  Arguments arguments_{};
};

}  // namespace rngscope
