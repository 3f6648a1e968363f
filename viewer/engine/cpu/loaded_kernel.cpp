#include "engine/cpu/loaded_kernel.hpp"

#include <dlfcn.h>
#include <link.h>

#include <algorithm>
#include <cstring>
#include <utility>

#include "base/error.hpp"
#include "base/parallel.hpp"

namespace rngscope {
namespace {

// Whole pages, which suits any alignment that a state can ask for.
std::size_t padded(std::size_t bytes) { return (bytes + 4095) / 4096 * 4096; }

}  // namespace

std::size_t run_memory_bytes(const RunConfiguration& configuration) {
  return padded(1) + padded(sizeof(Fault)) + padded(configuration.init_log_bytes) +
         padded(configuration.word_bytes) + padded(configuration.state_bytes);
}

KernelMemory divide_run_memory(std::byte* start, const RunConfiguration& configuration) {
  const auto address = reinterpret_cast<std::uintptr_t>(start);
  start += padded(address) - address;
  const auto take = [&](std::size_t bytes) {
    return MemoryRange{bytes == 0 ? nullptr : std::exchange(start, start + padded(bytes)), bytes};
  };
  KernelMemory memory{};
  memory.fault = take(sizeof(Fault));
  memory.init_log = take(configuration.init_log_bytes);
  memory.words = take(configuration.word_bytes);
  memory.states = take(configuration.state_bytes);
  return memory;
}

LoadedKernel::LoadedKernel(const Path& library, CpuSchedule schedule)
    : library_(dlopen(library.c_str(), RTLD_NOW | RTLD_LOCAL), dlclose), schedule_(schedule) {
  if (!library_) throw Error("cannot load the compiled kernel: {}", dlerror());
  run_ = symbol<void(const CpuWork*)>("rngscope_run");
  takes_turns_ = schedule == CpuSchedule::lockstep || symbol<bool()>("rngscope_waits_for_threads")();

  const link_map* map = nullptr;
  dlinfo(library_.get(), RTLD_DI_LINKMAP, static_cast<void*>(&map));
  code_ = {map->l_addr, reinterpret_cast<std::uintptr_t>(map->l_ld)};
}

void* LoadedKernel::address_of(const char* name) const { return dlsym(library_.get(), name); }

void LoadedKernel::configure(const RunConfiguration& configuration, const KernelMemory& memory) {
  if (configuration.parameter_count != 0)
    std::copy_n(configuration.parameters.begin(), configuration.parameter_count,
                symbol<std::uint32_t>("parameters"));
  *symbol<InitProbe>("rngscope_init_probe") = {static_cast<InitCalls*>(memory.init_log.start),
                                               configuration.scramble_seeds};
  grid_ = configuration.grid;
  arguments_ = {.states = memory.states.start,
                .words = static_cast<unsigned*>(memory.words.start),
                .fault = static_cast<Fault*>(memory.fault.start),
                .lowest = configuration.lowest,
                .timed = configuration.timed};
}

void LoadedKernel::launch(Phase phase, const Launch& launch, const std::stop_token& stop) const {
  Arguments arguments = arguments_;
  arguments.launch = launch;
  arguments.pitch = launch.draws;
  const unsigned blocks = volume(grid_.blocks);
  const unsigned block_size = volume(grid_.block);
  // With few blocks, threads that never wait for each other are shared out singly.
  const bool singly =
      schedule_ == CpuSchedule::all_cores && !takes_turns_ && std::cmp_less(blocks, cpu_cores());
  const unsigned piece = singly ? 1 : block_size;
  const unsigned pieces = blocks * (block_size / piece);
  const auto run_pieces = [&](std::int64_t first_piece, std::int64_t end_piece) {
    const RunningKernel running(code_, phase, launch.draws);
    for (auto at = static_cast<unsigned>(first_piece); at < end_piece && !stop.stop_requested(); ++at) {
      const unsigned thread = (schedule_ == CpuSchedule::backwards ? pieces - 1 - at : at) * piece;
      const unsigned first = thread % block_size;
      run_piece({&arguments, &grid_, phase, thread / block_size, block_size, first, first + piece,
                 RunningKernel::thread_marker(), nullptr},
                stop);
    }
  };
  if (schedule_ == CpuSchedule::all_cores) {
    // Little work is not worth waking another core for.
    const std::int64_t piece_work = std::int64_t{piece} * (phase == Phase::setup ? 64 : launch.draws);
    in_parallel(pieces, 1 + 16384 / piece_work, run_pieces);
  } else {
    run_pieces(0, pieces);
  }
  if (stop.stop_requested()) throw Cancelled();
}

void LoadedKernel::run_piece(const CpuWork& piece, const std::stop_token& stop) const {
  const bool backwards = schedule_ == CpuSchedule::backwards;
  if (takes_turns_) return run_in_turns(run_, piece, backwards, stop);
  const unsigned step = backwards ? 1 : 1 + (1U << 20) / piece.arguments->launch.draws;
  CpuWork work = piece;
  for (unsigned done = 0; piece.first + done < piece.last && !stop.stop_requested(); done += step) {
    work.first = backwards ? piece.last - 1 - done : piece.first + done;
    work.last = std::min(work.first + step, piece.last);
    run_(&work);
  }
}

}  // namespace rngscope
