// CUDA's execution model for the host compiler: thread indices, shared memory, barriers and atomics.
#pragma once

// The C library has a function of this name, which a GPU does not, so a kernel may use it for its own.
#define index rngscope_library_index
#include <strings.h>
#undef index

#include <cassert>
#include <cfloat>
#include <climits>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <ctime>

#include <curand_kernel.h>

#include "abi.hpp"
#include "cpu_intrinsics.hpp"
#include "mix.hpp"

// In a lockstep build the compiler reports each store (see below), except in functions marked so.
#define RNGSCOPE_NOT_WATCHED __attribute__((disable_sanitizer_instrumentation))

namespace rngscope::cpu {

struct Position {
  uint3 thread, block, block_size, grid_size;
  unsigned thread_in_block;
  unsigned long long clock_readings;
  const CpuWork* work;
};
inline thread_local Position position;

inline uint3 coordinates(unsigned number, Dimensions size) {
  if (number < size.x) return {number, 0, 0};
  return {number % size.x, number / size.x % size.y, number / size.x / size.y};
}

template <class Body>
RNGSCOPE_NOT_WATCHED inline void for_each_thread(const CpuWork& work, Body body) {
  const Arguments arguments = *work.arguments;
  const auto [blocks, block] = *work.grid;
  position = {.block = coordinates(work.block, blocks),
              .block_size = {block.x, block.y, block.z},
              .grid_size = {blocks.x, blocks.y, blocks.z},
              .work = &work};
  for (unsigned thread = work.first; thread < work.last; ++thread) {
    position.thread = coordinates(thread, block);
    position.thread_in_block = thread;
    position.clock_readings = 0;
    *work.running_thread = work.block * work.block_size + thread;
    body(work.phase, arguments);
  }
}

RNGSCOPE_NOT_WATCHED inline void pause(Pause reason) {
  const Position mine = position;
  if (mine.work == nullptr) return;  // Still loading.
  mine.work->pause(reason);
  position = mine;
  *mine.work->running_thread = mine.work->block * mine.work->block_size + mine.thread_in_block;
}

// A GPU's cycle counter, made reproducible. Each run starts it somewhere else, each launch comes later,
// and the warps of a launch start within about a thousand cycles of each other. The threads of a warp
// run in step, so they all read the same value.
inline long long read_clock() {
  const CpuWork& work = *position.work;
  const Launch& launch = work.arguments->launch;
  const unsigned long long launches = work.phase == Phase::setup ? 0 : launch.index + 1;
  const unsigned long long warp = 32ULL * work.block + position.thread_in_block / 32;
  const unsigned long long run = mix(launch.seed);
  const unsigned long long launch_start = (run >> 24) + (launches << 20) + (mix(run + launches) >> 48);
  return static_cast<long long>(launch_start + (mix(mix(launch_start) + warp) >> 54) +
                                40 * position.clock_readings++);
}

// Barriers are templates that mention `registered`, so only a kernel that calls one sets the flag
// and pays for a stack per thread.
inline bool waits_for_threads = false;
template <class Unused>
inline const bool registered = (waits_for_threads = true);

template <class Unused>
void wait(Pause barrier) {
  if (registered<Unused>) pause(barrier);
}

// Each thread posts a value, then reads what the others posted.
template <class T, class Read>
auto exchange(Pause barrier, T value, Read read) {
  static thread_local T posted[1024];
  posted[position.thread_in_block] = value;
  wait<T>(barrier);
  const auto result = read(posted);
  wait<T>(barrier);
  return result;
}

template <class T>
T shuffle(T value, unsigned lane, unsigned width) {
  const unsigned from = position.thread_in_block / width * width + lane;
  return exchange(Pause::warp_barrier, value,
                  [&](const T* posted) { return lane < width ? posted[from] : value; });
}

template <class T, class Change>
RNGSCOPE_NOT_WATCHED T atomically(T* address, Change change) {
  T old = *address;
#ifdef RNGSCOPE_LOCKSTEP
  *address = change(old);  // Lockstep runs on one core.
#else
  for (T next = change(old);
       !__atomic_compare_exchange(address, &old, &next, false, __ATOMIC_RELAXED, __ATOMIC_RELAXED);) {
    next = change(old);
  }
#endif
  return old;
}

}  // namespace rngscope::cpu

// curand_kernel.h has declared two of these names for its own use, so they have to be macros.
#define threadIdx (rngscope::cpu::position.thread)
#define blockIdx (rngscope::cpu::position.block)
#define blockDim (rngscope::cpu::position.block_size)
#define gridDim (rngscope::cpu::position.grid_size)
inline constexpr int warpSize = 32;

// A block runs on one core from start to end.
#undef __shared__
#define __shared__ static thread_local
#define __noinline__  // The standard library uses this name inside its own attributes.

template <class Unused = void>
void __syncthreads() {
  rngscope::cpu::wait<Unused>(rngscope::Pause::block_barrier);
}
template <class Unused = void>
void __syncwarp(unsigned = ~0U) {
  rngscope::cpu::wait<Unused>(rngscope::Pause::warp_barrier);
}
inline long long clock64() { return rngscope::cpu::read_clock(); }
inline long rngscope_clock() { return static_cast<unsigned>(clock64()); }
#define clock rngscope_clock  // The C library has its own.
inline void __threadfence() { __atomic_thread_fence(__ATOMIC_SEQ_CST); }
inline void __threadfence_block() { __atomic_signal_fence(__ATOMIC_SEQ_CST); }
[[noreturn]] inline void __trap() { __assert_fail("__trap()", "", 0, ""); }

template <class T>
T __shfl_sync(unsigned, T value, int lane, int width = warpSize) {
  return rngscope::cpu::shuffle(value, lane & (width - 1), width);
}
template <class T>
T __shfl_up_sync(unsigned, T value, unsigned delta, int width = warpSize) {
  return rngscope::cpu::shuffle(value, rngscope::cpu::position.thread_in_block % width - delta, width);
}
template <class T>
T __shfl_down_sync(unsigned, T value, unsigned delta, int width = warpSize) {
  return rngscope::cpu::shuffle(value, rngscope::cpu::position.thread_in_block % width + delta, width);
}
template <class T>
T __shfl_xor_sync(unsigned, T value, int lanes, int width = warpSize) {
  const unsigned lane = rngscope::cpu::position.thread_in_block % warpSize, other = lane ^ lanes;
  return rngscope::cpu::shuffle(value, other / width > lane / width ? lane : other, warpSize);
}

#define RNGSCOPE_ATOMIC(name, result)                                                               \
  template <class T>                                                                                \
  T name(T* address, std::type_identity_t<T> value) {                                               \
    return rngscope::cpu::atomically(address, [=]([[maybe_unused]] T old) -> T { return result; }); \
  }
RNGSCOPE_ATOMIC(atomicAdd, old + value)
RNGSCOPE_ATOMIC(atomicSub, old - value)
RNGSCOPE_ATOMIC(atomicExch, value)
RNGSCOPE_ATOMIC(atomicMin, min(old, value))
RNGSCOPE_ATOMIC(atomicMax, max(old, value))
RNGSCOPE_ATOMIC(atomicAnd, (old & value))
RNGSCOPE_ATOMIC(atomicOr, old | value)
RNGSCOPE_ATOMIC(atomicXor, old ^ value)
RNGSCOPE_ATOMIC(atomicInc, old >= value ? 0 : old + 1)
RNGSCOPE_ATOMIC(atomicDec, old == 0 || old > value ? value : old - 1)
#undef RNGSCOPE_ATOMIC
template <class T>
T atomicCAS(T* address, std::type_identity_t<T> expected, std::type_identity_t<T> value) {
  return rngscope::cpu::atomically(address, [=](T old) { return old == expected ? value : old; });
}

#ifdef RNGSCOPE_LOCKSTEP
// A lockstep build borrows the thread sanitizer's instrumentation, without its library. A thread
// pauses before each store, so the whole warp has read a word before any of it writes, as on a GPU.
#define RNGSCOPE_HOOKS(kind, size)                                         \
  extern "C" RNGSCOPE_NOT_WATCHED void __tsan_##kind##read##size(void*) {} \
  extern "C" RNGSCOPE_NOT_WATCHED void __tsan_##kind##write##size(void*) { \
    rngscope::cpu::pause(rngscope::Pause::store);                          \
  }
#define RNGSCOPE_HOOKS_OF_EACH_SIZE(kind) \
  RNGSCOPE_HOOKS(kind, 1)                 \
  RNGSCOPE_HOOKS(kind, 2) RNGSCOPE_HOOKS(kind, 4) RNGSCOPE_HOOKS(kind, 8) RNGSCOPE_HOOKS(kind, 16)
RNGSCOPE_HOOKS_OF_EACH_SIZE()
RNGSCOPE_HOOKS_OF_EACH_SIZE(unaligned_)
#undef RNGSCOPE_HOOKS_OF_EACH_SIZE
#undef RNGSCOPE_HOOKS
extern "C" RNGSCOPE_NOT_WATCHED void __tsan_vptr_read(void*) {}
extern "C" RNGSCOPE_NOT_WATCHED void __tsan_vptr_update(void*, void*) {}
extern "C" RNGSCOPE_NOT_WATCHED void __tsan_init() {}

// Copies of whole structs arrive here.
#define RNGSCOPE_COPY_HOOK(name, Source)                                                     \
  extern "C" RNGSCOPE_NOT_WATCHED void* __tsan_##name(void* to, Source from, size_t bytes) { \
    rngscope::cpu::pause(rngscope::Pause::store);                                            \
    return name(to, from, bytes);                                                            \
  }
RNGSCOPE_COPY_HOOK(memcpy, const void*)
RNGSCOPE_COPY_HOOK(memmove, const void*)
RNGSCOPE_COPY_HOOK(memset, int)
#undef RNGSCOPE_COPY_HOOK
#endif
