#include <cxxabi.h>
#include <dlfcn.h>
#include <link.h>
#include <oneapi/tbb/parallel_for.h>
#include <sys/mman.h>

#include <algorithm>
#include <cstring>
#include <utility>

#include "base/descriptor.hpp"
#include "base/parallel.hpp"
#include "engine/block_scheduler.hpp"
#include "engine/guard.hpp"
#include "engine/module.hpp"

namespace rngscope {
namespace {

std::string explain_load_failure(std::string_view reason) {
  constexpr std::string_view marker = "undefined symbol: ";
  const std::size_t at = reason.find(marker);
  if (at == std::string_view::npos) return fmt::format("cannot load the compiled kernel: {}", reason);
  const std::string symbol(reason.substr(at + marker.size()));
  const std::unique_ptr<char, decltype(&std::free)> readable(
      abi::__cxa_demangle(symbol.c_str(), nullptr, nullptr, nullptr), std::free);
  return fmt::format("the CPU back end cannot run {}: it is declared but not defined",
                     readable ? readable.get() : symbol);
}

class CpuModule final : public Module {
 public:
  CpuModule(const Path& file, CpuSchedule schedule)
      : copy_(memfd_create("kernel", MFD_CLOEXEC)), schedule_(schedule) {
    // dlopen shares the variables of one file, so each module is loaded from a copy.
    const std::string bytes = read_module(file);
    if (!write_all(copy_.number(), bytes)) {
      throw Error("cannot load the compiled kernel: {}", std::strerror(errno));
    }
    // By number, because to a debugger /proc/self is the debugger.
    const Path name = std::filesystem::canonical("/proc/self/fd") / std::to_string(copy_.number());
    library_.reset(dlopen(name.c_str(), RTLD_NOW | RTLD_LOCAL));
    if (!library_) throw Error("{}", explain_load_failure(dlerror()));
    run_ = symbol<void(const CpuWork*)>("rngscope_run");
    takes_turns_ = schedule == CpuSchedule::lockstep || symbol<bool()>("rngscope_waits_for_threads")();

    const link_map* map = nullptr;
    dlinfo(library_.get(), RTLD_DI_LINKMAP, static_cast<void*>(&map));
    code_ = {file, map->l_addr, reinterpret_cast<std::uintptr_t>(map->l_ld)};
  }

  Signature signature() const override { return *symbol<Signature>("rngscope_signature"); }
  Fault& fault() override { return fault_; }

  void set_parameters(std::span<const std::uint32_t> words) override {
    if (!words.empty()) std::memcpy(symbol<void>("parameters"), words.data(), words.size_bytes());
  }

  void launch(Phase phase, const Arguments& arguments, Grid grid, const std::stop_token& stop) override {
    // With few blocks, threads that never wait for each other are shared out singly.
    const bool singly =
        schedule_ == CpuSchedule::all_cores && !takes_turns_ && std::cmp_less(grid.blocks, cpu_cores());
    const unsigned piece = singly ? 1 : grid.block_size;
    const unsigned pieces = grid.blocks * (grid.block_size / piece);
    const auto run_pieces = [&](const tbb::blocked_range<unsigned>& range) {
      const RunningKernel running(code_, phase, arguments.launch.draws);
      for (unsigned at = range.begin(); at < range.end() && !stop.stop_requested(); ++at) {
        const unsigned thread = (schedule_ == CpuSchedule::backwards ? pieces - 1 - at : at) * piece;
        const unsigned first = thread % grid.block_size;
        run_piece({&arguments, phase, thread / grid.block_size, grid.block_size, first, first + piece,
                   RunningKernel::thread_marker(), nullptr},
                  stop);
      }
    };
    if (schedule_ == CpuSchedule::all_cores) {
      // Little work is not worth waking another core for.
      const std::uint64_t piece_work =
          std::uint64_t{piece} * (phase == Phase::setup ? 64 : arguments.launch.draws);
      tbb::parallel_for(tbb::blocked_range<unsigned>(0, pieces, 1 + 16384 / piece_work), run_pieces);
    } else {
      run_pieces({0, pieces});
    }
    if (stop.stop_requested()) throw Cancelled();
  }

 private:
  template <class T>
  T* symbol(const char* name) const {
    return reinterpret_cast<T*>(dlsym(library_.get(), name));
  }

  void run_piece(const CpuWork& piece, const std::stop_token& stop) const {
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

  Descriptor copy_;  // Outlives the library, so that no other module gets the same name.
  std::unique_ptr<void, int (*)(void*)> library_{nullptr, dlclose};
  CpuEntry run_ = nullptr;
  CpuSchedule schedule_;
  bool takes_turns_ = false;
  LoadedCode code_;
  Fault fault_{};
};

}  // namespace

std::unique_ptr<Module> load_cpu_module(const Path& file, CpuSchedule schedule) {
  return std::make_unique<CpuModule>(file, schedule);
}

}  // namespace rngscope
