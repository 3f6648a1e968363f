#pragma once

#include <compare>
#include <cstdint>
#include <exception>
#include <memory>
#include <rngscope/abi.hpp>
#include <span>
#include <stop_token>

#include "base/files.hpp"

namespace rngscope {

// Thrown out of long work when its stop token fires.
struct Cancelled : std::exception {};

struct Grid {
  unsigned blocks = 0;
  unsigned block_size = 0;

  auto operator<=>(const Grid&) const = default;
};

// One loaded copy of a compiled kernel, with global variables of its own.
class Module {
 public:
  Module() = default;
  Module(const Module&) = delete;
  Module& operator=(const Module&) = delete;
  virtual ~Module() = default;

  virtual Signature signature() const = 0;
  virtual int registers() const { return 0; }  // For each GPU thread of `generate`.
  virtual void set_parameters(std::span<const std::uint32_t> words) = 0;

  // Tells a module with checks which memory is the kernel's.
  virtual void set_memory(const KernelMemory&) {}

  // Where the kernel reports faults. On a GPU, read it after synchronising.
  virtual Fault& fault() = 0;

  // On a GPU this queues the launch; on the CPU it returns when the launch is over.
  virtual void launch(Phase phase, const Arguments& arguments, Grid grid, const std::stop_token& stop) = 0;
};

enum class CpuSchedule : std::uint8_t {
  all_cores,
  forwards,   // One core, thread 0 first.
  backwards,  // One core, the last thread first.
  lockstep,   // One core, the threads of a warp taking turns at each store.
};

inline std::string read_module(const Path& file) { return read_bytes(file, std::size_t{1} << 28); }

std::unique_ptr<Module> load_cpu_module(const Path& file, CpuSchedule schedule);
std::unique_ptr<Module> load_cuda_module(const Path& file);

}  // namespace rngscope
