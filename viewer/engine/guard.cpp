#include "engine/guard.hpp"

#include <execinfo.h>
#include <pthread.h>
#include <ucontext.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <chrono>
#include <csignal>
#include <cstdio>
#include <cstring>
#include <exception>
#include <list>
#include <mutex>
#include <thread>
#include <utility>

#include "base/process.hpp"
#include "base/text.hpp"
#include "engine/module_text.hpp"
#include "engine/toolchain.hpp"

namespace rngscope {
namespace {

constexpr double base_patience_seconds = 2.5;
constexpr int timeout_signal = SIGUSR1;

// What one CPU thread is doing, for the watchdog and the signal handler.
struct alignas(64) Activity {
  volatile unsigned thread = 0;
  std::atomic<std::uint64_t> progress = 0;
  std::atomic<double> patience = 0;  // In seconds; 0 while no kernel runs.
  std::atomic<bool> takes_turns = false;
  std::atomic<const LoadedCode*> code = nullptr;  // Null for the GPU.
  Phase phase = Phase::setup;
  pthread_t owner = pthread_self();

  std::pair<std::uint64_t, unsigned> seen;
  double stalled_seconds = 0;
};

Incident* guarded = nullptr;
std::mutex activities_mutex;
thread_local Activity* own_activity = nullptr;

std::list<Activity>& activities() {
  static auto* const never_destroyed = new std::list<Activity>;
  return *never_destroyed;
}

Activity& activity() {
  if (own_activity != nullptr) return *own_activity;
  thread_local Activity unwatched;
  if (guarded == nullptr) return *(own_activity = &unwatched);
  // The handler needs a stack of its own to report that the kernel's has overflowed.
  thread_local std::vector<char> handler_stack(1 << 17);
  const stack_t stack{handler_stack.data(), 0, handler_stack.size()};
  sigaltstack(&stack, nullptr);
  const std::scoped_lock lock(activities_mutex);
  return *(own_activity = &activities().emplace_back());
}

void begin(const LoadedCode* code, double patience) {
  Activity& mine = activity();
  mine.code = code;
  mine.takes_turns = false;
  ++mine.progress;
  mine.patience = patience;
}

void record_frames(Incident& incident, const LoadedCode& code, std::uintptr_t program_counter) {
  std::strncpy(incident.module.data(), code.file.c_str(), incident.module.size() - 1);
  std::size_t kept = 0;
  const auto keep = [&](std::uintptr_t address) {
    if (address >= code.begin && address < code.end && kept < incident.frames.size()) {
      incident.frames[kept++] = address - code.begin;
    }
  };
  keep(program_counter);
  std::array<void*, 32> returns{};
  const int depth = backtrace(returns.data(), static_cast<int>(returns.size()));
  for (int frame = 0; frame < depth; ++frame) keep(reinterpret_cast<std::uintptr_t>(returns[frame]) - 1);
}

void on_signal(int signal, siginfo_t*, void* context) {
  static std::atomic<bool> reporting = false;
  thread_local bool inside = false;
  if (std::exchange(inside, true)) _exit(2);  // The kernel has damaged the stack that backtrace walks.
  while (reporting.exchange(true)) ::pause();

  Incident& incident = *guarded;
  incident.kind = signal == timeout_signal ? Incident::Kind::cpu_timeout : Incident::Kind::signal;
  incident.signal = signal;
  if (const LoadedCode* code = own_activity != nullptr ? own_activity->code.load() : nullptr) {
    incident.in_kernel = true;
    incident.phase = own_activity->phase;
    incident.thread = own_activity->thread;
    record_frames(incident, *code, static_cast<const ucontext_t*>(context)->uc_mcontext.gregs[REG_RIP]);
  }
  _exit(2);
}

void inspect(Activity& watched, double elapsed) {
  const std::pair now(watched.progress.load(), watched.takes_turns ? 0 : unsigned{watched.thread});
  const double patience = watched.patience;
  watched.stalled_seconds =
      std::exchange(watched.seen, now) == now && patience > 0 ? watched.stalled_seconds + elapsed : 0;
  if (watched.stalled_seconds <= patience) return;
  guarded->seconds = patience;
  if (watched.code == nullptr) {
    guarded->kind = Incident::Kind::gpu_timeout;
    _exit(2);  // The driver stops a process's kernels when it ends.
  }
  pthread_kill(watched.owner, timeout_signal);
}

[[noreturn]] void watch(pid_t parent) {
  // Counts ticks instead of reading the clock, so that a laptop's sleep is not taken for a hang.
  constexpr std::chrono::duration<double> tick(0.1);
  for (;;) {
    std::this_thread::sleep_for(tick);
    if (getppid() != parent) _exit(2);
    const std::scoped_lock lock(activities_mutex);
    for (Activity& watched : activities()) inspect(watched, tick.count());
  }
}

void print_mark(char mark) {
  if (guarded == nullptr) return;
  std::putchar(mark);
  std::fflush(stdout);
}

int kernel_line(const Incident& incident) {
  std::vector<std::string> command{toolchain().addr2line, "--inlines", "--basenames", "--exe",
                                   incident.module.data()};
  for (const std::uintptr_t frame : incident.frames) command.push_back(fmt::format("{:#x}", frame));
  const std::string places = run_program(command).output;
  for (std::string_view place : split(places, '\n')) {
    if (!place.starts_with(kernel_file_alias)) continue;
    place.remove_prefix(kernel_file_alias.size() + 1);
    if (const auto line = parse_count(place.substr(0, place.find(' ')))) return static_cast<int>(*line);
  }
  return 0;
}

std::string what_happened(const Incident& incident) {
  if (incident.kind == Incident::Kind::cpu_timeout) {
    return fmt::format("was still running after {:.1f} s; look for a loop that never ends", incident.seconds);
  }
  switch (incident.signal) {
    case SIGFPE: return "divided by zero";
    case SIGSEGV:
    case SIGBUS: return "crashed: it used a wild pointer, an index outside an array or too much stack";
    case SIGABRT: return "failed an assertion";
    default: return fmt::format("crashed ({})", strsignal(incident.signal));
  }
}

}  // namespace

void guard_process(Incident& incident) {
  guarded = &incident;
  std::array<void*, 1> loads_the_unwinder{};
  backtrace(loads_the_unwinder.data(), 1);
  struct sigaction action{};
  action.sa_sigaction = on_signal;
  action.sa_flags = SA_SIGINFO | SA_ONSTACK | SA_NODEFER;
  for (const int signal : {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT, SIGTRAP, timeout_signal}) {
    sigaction(signal, &action, nullptr);
  }
  std::thread(watch, getppid()).detach();
}

bool report_exit_to_parent(std::string_view error) {
  if (guarded == nullptr) return false;
  guarded->orderly_exit = true;
  guarded->error.fill('\0');
  error.copy(guarded->error.data(), guarded->error.size() - 1);
  return true;
}

Diagnostic explain(const Incident& incident) {
  if (incident.kind == Incident::Kind::gpu_timeout) {
    return {0,
            fmt::format("the kernel was still running on the GPU after {:.1f} s; look for a loop that never "
                        "ends, or use fewer draws",
                        incident.seconds)};
  }
  if (!incident.in_kernel) {
    return {0,
            "the kernel damaged memory that is not its own; look for a wild pointer or an index outside an "
            "array"};
  }
  return {kernel_line(incident),
          fmt::format("thread {} of {} {}", incident.thread,
                      incident.phase == Phase::setup ? "setup" : "generate", what_happened(incident))};
}

RunningKernel::RunningKernel(const LoadedCode& code, Phase phase, unsigned draws) {
  activity().phase = phase;
  begin(&code, base_patience_seconds + draws * 1e-6);
}

RunningKernel::~RunningKernel() {
  own_activity->patience = 0;
  own_activity->code = nullptr;
}

volatile unsigned* RunningKernel::thread_marker() { return &own_activity->thread; }

void RunningKernel::note_turn_taking() {
  // A whole block shares the core, so the first thread to end takes that much longer.
  if (own_activity->takes_turns.exchange(true)) return;
  own_activity->patience = base_patience_seconds + (own_activity->patience - base_patience_seconds) * 64;
}

void RunningKernel::note_progress() { own_activity->progress.fetch_add(1, std::memory_order_relaxed); }

Rehearsal::Rehearsal() { print_mark(start_mark); }
Rehearsal::~Rehearsal() { print_mark(std::uncaught_exceptions() == 0 ? success_mark : failure_mark); }

AwaitingGpu::AwaitingGpu(double samples) { begin(nullptr, base_patience_seconds + 1 + samples * 1e-9); }
AwaitingGpu::~AwaitingGpu() { own_activity->patience = 0; }

}  // namespace rngscope
