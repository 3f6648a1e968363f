#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <exception>
#include <memory>
#include <rngscope/abi.hpp>
#include <stop_token>

#include "base/files.hpp"
#include "engine/kernel.hpp"

namespace rngscope {

// Thrown out of long work when its stop token fires.
struct Cancelled : std::exception {};

inline unsigned volume(Dimensions size) { return size.x * size.y * size.z; }

// In samples, for judging how long to wait. A GPU with few threads is mostly idle, so they take as long as
// many.
inline double launch_work(Phase phase, unsigned threads, unsigned draws) {
  return std::max(threads, 1024U) * (phase == Phase::setup ? 100.0 : draws);
}

// All that stays the same from one launch of a run to the next. It holds no pointer, so it can be sent
// to another process as it is.
struct RunConfiguration {
  Grid grid;
  std::size_t state_bytes = 0;
  std::size_t word_bytes = 0;
  std::size_t init_log_bytes = 0;
  std::int64_t lowest = 0;  // See Arguments.
  bool timed = false;
  bool scramble_seeds = false;
  std::size_t parameter_count = 0;
  std::array<std::uint32_t, max_parameters> parameters{};
};

// One loaded copy of a compiled kernel, with global variables and memory of its own.
class Module {
 public:
  Module() = default;
  Module(const Module&) = delete;
  Module& operator=(const Module&) = delete;
  virtual ~Module() = default;

  virtual Signature signature() const = 0;
  virtual int registers() const { return 0; }  // For each GPU thread of `generate`.

  // Allocates zeroed memory for the run. Call it once, before any launch. The fault is in the host's
  // memory, and the rest in the back end's.
  virtual KernelMemory configure(const RunConfiguration& configuration) = 0;

  // On a GPU this may only queue the launch; on the CPU it returns when the launch is over.
  virtual void launch(Phase phase, const Launch& launch, const std::stop_token& stop) = 0;
};

enum class CpuSchedule : std::uint8_t {
  all_cores,
  forwards,   // One core, thread 0 first.
  backwards,  // One core, the last thread first.
  lockstep,   // One core, the threads of a warp taking turns at each store.
};

inline std::string read_module(const Path& file) { return read_bytes(file, std::size_t{1} << 28); }

std::unique_ptr<Module> load_cpu_module(const Path& file, CpuSchedule schedule);

// The same in a process of its own, which can reach no file, network or other process. A crash there is
// thrown here as a KernelError under `kernel_name`.
std::unique_ptr<Module> load_confined_module(const Path& file, CpuSchedule schedule, std::string kernel_name);

// For blocks of up to `block_size` threads.
std::unique_ptr<Module> load_cuda_module(const Path& ptx_file, unsigned block_size);

}  // namespace rngscope
