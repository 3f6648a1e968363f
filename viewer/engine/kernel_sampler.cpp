#include "engine/kernel_sampler.hpp"

#include <utility>

#include "engine/buffer.hpp"
#include "engine/diagnostics.hpp"
#include "engine/gpu.hpp"
#include "engine/guard.hpp"

namespace rngscope {
namespace {

std::string explain(const Fault& fault, const Launch& launch) {
  switch (fault.kind) {
    case Fault::division_by_zero: return fmt::format("thread {} divided by zero", fault.thread);
    case Fault::assertion: return fmt::format("thread {} failed an assertion", fault.thread);
    case Fault::wild_pointer:
      return fmt::format("thread {} used a wild pointer or an index outside an array", fault.thread);
    default:
      return fmt::format("the kernel wrote to out({}, {}), outside threads 0 to {} and draws 0 to {}",
                         fault.thread, fault.draw, launch.threads - 1, launch.draws - 1);
  }
}

}  // namespace

KernelSampler::KernelSampler(std::unique_ptr<Module> module, Recipe recipe)
    : recipe_(std::move(recipe)),
      module_(std::move(module)),
      memory_(module_->configure(recipe_.configuration)) {}

void KernelSampler::start(std::uint64_t seed) {
  if (std::exchange(next_index_, 0) != 0)
    memory::fill(recipe_.backend, memory_.states.start, 0, memory_.states.bytes);
  recipe_.launch.seed = seed;
  if (module_->signature().has_setup != 0) launch(Phase::setup, 0);
}

void KernelSampler::fill(std::uint8_t byte) {
  memory::fill(recipe_.backend, memory_.words.start, byte, memory_.words.bytes);
}

void KernelSampler::finish() {
  if (on_gpu()) {
    const AwaitingGpu waiting(std::exchange(queued_work_, 0));
    synchronise(Backend::cuda);
  }
  const Fault fault = *static_cast<const Fault*>(memory_.fault.start);
  if (fault.kind == Fault::none) return;
  throw KernelError(recipe_.kernel_name, {{static_cast<int>(fault.line), explain(fault, recipe_.launch)}});
}

Samples KernelSampler::samples() const {
  const Launch& shape = recipe_.launch;
  return {static_cast<const std::uint32_t*>(memory_.words.start),
          shape.threads,
          shape.draws,
          on_gpu() ? 1 : shape.draws,
          on_gpu() ? shape.threads : 1,
          recipe_.backend};
}

void KernelSampler::read_states(std::size_t first_byte, std::span<std::byte> into) const {
  memory::to_host(recipe_.backend, into.data(),
                  static_cast<const std::byte*>(memory_.states.start) + first_byte, into.size());
}

std::vector<InitCalls> KernelSampler::take_init_calls() {
  const MemoryRange log = memory_.init_log;
  std::vector<InitCalls> calls(log.bytes / sizeof(InitCalls));
  memory::to_host(recipe_.backend, calls.data(), log.start, log.bytes);
  memory::fill(recipe_.backend, log.start, 0, log.bytes);
  return calls;
}

void KernelSampler::launch(Phase phase, std::uint64_t index) {
  Launch& launch = recipe_.launch;
  launch.index = index;
  launch.seconds = first_second + index / launches_a_second;
  module_->launch(phase, launch, recipe_.stop);
  queued_work_ += launch_work(phase, launch.threads, launch.draws);
}

}  // namespace rngscope
