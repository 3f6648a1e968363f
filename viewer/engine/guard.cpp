#include "engine/guard.hpp"

#include <execinfo.h>
#include <pthread.h>
#include <ucontext.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <chrono>
#include <csignal>
#include <cstdio>
#include <ctime>
#include <exception>
#include <list>
#include <mutex>
#include <thread>
#include <utility>
#include <vector>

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
  double seen_cpu_seconds = 0;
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
    // A breakpoint is reported after its instruction, and a fault at it.
    record_frames(
        incident, *code,
        static_cast<const ucontext_t*>(context)->uc_mcontext.gregs[REG_RIP] - (signal == SIGTRAP ? 1 : 0));
  }
  _exit(2);
}

double cpu_seconds_of(pthread_t thread) {
  clockid_t clock = 0;
  timespec used{};
  if (pthread_getcpuclockid(thread, &clock) == 0) clock_gettime(clock, &used);
  return static_cast<double>(used.tv_sec) + 1e-9 * static_cast<double>(used.tv_nsec);
}

void inspect(Activity& watched, double elapsed) {
  // A CPU kernel is charged only for the time that it got, so a busy machine cannot make it seem to hang.
  if (watched.code != nullptr) {
    const double used = cpu_seconds_of(watched.owner);
    elapsed = std::min(elapsed, used - std::exchange(watched.seen_cpu_seconds, used));
  }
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

HiddenPrinting::HiddenPrinting() { print_mark(start_mark); }
HiddenPrinting::~HiddenPrinting() {
  print_mark(std::uncaught_exceptions() == 0 ? success_mark : failure_mark);
}

AwaitingGpu::AwaitingGpu(double samples) { begin(nullptr, base_patience_seconds + 1 + samples * 1e-9); }
AwaitingGpu::~AwaitingGpu() { own_activity->patience = 0; }

}  // namespace rngscope
