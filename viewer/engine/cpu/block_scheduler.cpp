#include "engine/cpu/block_scheduler.hpp"

#include <boost/context/fiber.hpp>
#include <boost/context/protected_fixedsize_stack.hpp>

#include <algorithm>
#include <span>
#include <vector>

#include "engine/guard.hpp"

namespace rngscope {
namespace {

namespace context = boost::context;

constexpr unsigned warp_size = 32;
constexpr std::size_t stack_bytes = std::size_t{576} * 1024;  // A GPU thread may have 512 KiB of locals.

// Mapping a stack costs more than running most threads, so each core keeps its stacks.
class StackPool {
 public:
  StackPool() = default;
  StackPool(const StackPool&) = delete;
  StackPool& operator=(const StackPool&) = delete;
  ~StackPool() {
    for (context::stack_context& stack : stacks_) source_.deallocate(stack);
  }

  struct Loan {
    context::stack_context stack;
    context::stack_context allocate() const { return stack; }
    static void deallocate(context::stack_context&) noexcept {}
  };

  Loan lend(unsigned thread) {
    while (stacks_.size() <= thread) stacks_.push_back(source_.allocate());
    // Stacks that all start at the same place in a page would fight over a few cache sets.
    context::stack_context stack = stacks_[thread];
    const std::size_t stagger = std::size_t{thread % 16} * 256;
    stack.sp = static_cast<char*>(stack.sp) - stagger;
    stack.size -= stagger;
    return {stack};
  }

 private:
  context::protected_fixedsize_stack source_{stack_bytes};
  std::vector<context::stack_context> stacks_;
};

struct Lane {
  context::fiber thread;     // Empty once the thread has returned.
  context::fiber scheduler;  // Where it goes when it pauses.
  Pause waiting_for = Pause::store;

  bool waits_for(Pause reason) const { return thread && waiting_for == reason; }
};

thread_local Lane* current = nullptr;

void pause(Pause reason) {
  Lane& lane = *current;
  lane.waiting_for = reason;
  lane.scheduler = std::move(lane.scheduler).resume();
}

bool release(std::span<Lane> lanes, Pause barrier) {
  bool any = false;
  for (Lane& lane : lanes) {
    if (!lane.waits_for(barrier)) continue;
    lane.waiting_for = Pause::store;
    any = true;
  }
  return any;
}

void run_warp(std::span<Lane> warp, const std::stop_token& stop) {
  for (bool moving = true; moving && !stop.stop_requested();) {
    moving = false;
    for (Lane& lane : warp) {
      if (!lane.waits_for(Pause::store)) continue;
      current = &lane;
      lane.thread = std::move(lane.thread).resume();
      moving = true;
    }
    moving = moving || release(warp, Pause::warp_barrier);
  }
}

}  // namespace

void run_in_turns(CpuEntry entry, const CpuWork& block, bool backwards, const std::stop_token& stop) {
  thread_local StackPool stacks;
  RunningKernel::note_turn_taking();
  std::vector<Lane> lanes(block.block_size);
  std::vector<std::span<Lane>> warps;
  for (unsigned first = 0; first < block.block_size; first += warp_size) {
    warps.push_back(std::span(lanes).subspan(first, std::min(warp_size, block.block_size - first)));
    for (unsigned at = 0; at < warps.back().size(); ++at) {
      Lane& lane = warps.back()[backwards ? warps.back().size() - 1 - at : at];
      CpuWork work = block;
      work.first = first + at;
      work.last = work.first + 1;
      work.pause = pause;
      lane.thread = {std::allocator_arg, stacks.lend(work.first),
                     [entry, work, &lane](context::fiber&& scheduler) {
                       lane.scheduler = std::move(scheduler);
                       entry(&work);
                       RunningKernel::note_progress();
                       return std::move(lane.scheduler);
                     }};
    }
  }
  if (backwards) std::ranges::reverse(warps);
  do {
    for (const std::span<Lane> warp : warps) run_warp(warp, stop);
  } while (!stop.stop_requested() && release(lanes, Pause::block_barrier));
}

}  // namespace rngscope
