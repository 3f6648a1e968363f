#pragma once

#include <cuda_runtime_api.h>

#include <cstddef>
#include <functional>
#include <optional>
#include <source_location>
#include <string>

#include "engine/settings.hpp"

namespace rngscope {

struct Gpu {
  std::string name;
  int architecture = 0;  // 90 for compute capability 9.0.
  int multiprocessors = 0;
  std::size_t shared_bytes = 0;  // The most that one block may use.
  std::size_t memory_bytes = 0;
  bool has_memory_pools = false;
  bool reads_our_ptx =
      true;  // A driver that is older than the toolkit runs its machine code, but not its PTX.
};

struct GpuSearch {
  std::optional<Gpu> gpu;
  std::string driver;    // The newest CUDA version that the driver supports.
  std::string obstacle;  // Why there is no GPU to use, and the cure.
};

// Keeps the driver's compiled code in rngscope's cache. Call it before any thread starts.
void prepare_gpu_environment();

// Starts CUDA on the first call.
const GpuSearch& find_gpu();
const Gpu& gpu();

// Starts CUDA, and has the driver load its own compiler, ahead of the first edit.
void warm_up_driver();

// CUDA reserves a stack for every thread that the GPU can hold, which is hundreds of megabytes. This
// gives it back; kernels then get what they need, which fails only for those that recurse.
void release_gpu_stacks();

enum class BackendChoice : std::uint8_t { automatic, cuda, cpu };
Backend choose_backend(BackendChoice choice);

// "NVIDIA H100" or "CPU, 8 cores".
std::string describe(Backend backend);

// All CUDA work goes to the calling thread's own stream, so the window never queues behind sampling.
// Only a SideStream changes it.
cudaStream_t& gpu_stream();

void check(cudaError_t status, std::source_location where = std::source_location::current());

// As --backend takes it.
inline const char* flag_name(Backend backend) { return backend == Backend::cuda ? "cuda" : "cpu"; }

// Waits for the calling thread's queued work.
void synchronise(Backend backend);

// Waits for what `queue_work` puts on the calling thread's stream, and gives the time that it took there.
// `wait` is for a caller that must wait in its own way, such as under the watchdog.
double gpu_seconds(const std::function<void()>& queue_work, const std::function<void()>& wait = [] {});

}  // namespace rngscope
