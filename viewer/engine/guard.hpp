#pragma once

#include <array>
#include <cstdint>
#include <rngscope/abi.hpp>
#include <string_view>

namespace rngscope {

// Where a CPU module's code lies in memory.
struct LoadedCode {
  std::uintptr_t begin = 0;
  std::uintptr_t end = 0;
};

// What a guarded process leaves behind, in memory shared with its parent, when a kernel ends it.
struct Incident {
  enum class Kind : std::uint8_t { none, signal, cpu_timeout, gpu_timeout };
  Kind kind = Kind::none;
  bool orderly_exit = false;
  bool in_kernel = false;
  Phase phase = Phase::setup;
  int signal = 0;
  unsigned thread = 0;
  double seconds = 0;
  std::array<std::uintptr_t, 16> frames{};  // Offsets into the module, innermost first; then zeros.
  std::array<char, 4096> error{};           // Of an orderly exit.
};

// From here on, a kernel that crashes or hangs fills in `incident` and ends the process. So does the
// death of the parent.
void guard_process(Incident& incident);

// Tells the parent that the exit code is the command's, and not from a kernel that called exit().
// The parent shows `error`, if any, after all that the kernel printed. False if the process is not guarded.
bool report_exit_to_parent(std::string_view error);

// Marks the calling CPU thread as being inside a kernel.
class RunningKernel {
 public:
  RunningKernel(const LoadedCode& code, Phase phase, unsigned draws);
  RunningKernel(const RunningKernel&) = delete;
  RunningKernel& operator=(const RunningKernel&) = delete;
  ~RunningKernel();

  // The module writes each thread's id here as it starts it.
  static volatile unsigned* thread_marker();

  // Threads that take turns change the marker all the time, so they report when one of them ends.
  static void note_turn_taking();
  static void note_progress();
};

// While this lives, what kernels print goes between two marks. The parent shows it only after a
// failure, since otherwise the real run prints it again.
class HiddenPrinting {
 public:
  static constexpr char start_mark = '\x02';
  static constexpr char success_mark = '\x03';
  static constexpr char failure_mark = '\x15';

  HiddenPrinting();
  HiddenPrinting(const HiddenPrinting&) = delete;
  HiddenPrinting& operator=(const HiddenPrinting&) = delete;
  ~HiddenPrinting();
};

// Marks the calling thread as waiting for a GPU that has `samples` to make.
class AwaitingGpu {
 public:
  explicit AwaitingGpu(double samples);
  AwaitingGpu(const AwaitingGpu&) = delete;
  AwaitingGpu& operator=(const AwaitingGpu&) = delete;
  ~AwaitingGpu();
};

}  // namespace rngscope
