// CUDA's execution model for the host compiler: thread indices, shared memory, barriers and atomics.
#pragma once

#include <cassert>
#include <cfloat>
#include <climits>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <cstring>

#include <curand_kernel.h>

#include "abi.hpp"
#include "cpu_intrinsics.hpp"

// In a lockstep build the compiler reports each store (see below), except in functions marked so.
#define RNGSCOPE_NOT_WATCHED __attribute__((no_sanitize("thread")))

namespace rngscope::cpu {

struct Position {
  uint3 thread, block, block_size, grid_size;
  const CpuWork* work;
};
inline thread_local Position position;

template <class Body>
RNGSCOPE_NOT_WATCHED inline void for_each_thread(const CpuWork& work, Body body) {
  const Arguments arguments = *work.arguments;
  position = {{0, 0, 0},
              {work.block, 0, 0},
              {work.block_size, 1, 1},
              {arguments.launch.threads / work.block_size, 1, 1},
              &work};
  for (unsigned thread = work.first; thread < work.last; ++thread) {
    position.thread.x = thread;
    *work.running_thread = work.block * work.block_size + thread;
    body(work.phase, arguments);
  }
}

RNGSCOPE_NOT_WATCHED inline void pause(Pause reason) {
  const Position mine = position;
  if (mine.work == nullptr) return;  // Still loading.
  mine.work->pause(reason);
  position = mine;
  *mine.work->running_thread = mine.block.x * mine.block_size.x + mine.thread.x;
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
  posted[position.thread.x] = value;
  wait<T>(barrier);
  const auto result = read(posted);
  wait<T>(barrier);
  return result;
}

template <class T>
T shuffle(T value, unsigned lane, unsigned width) {
  const unsigned from = position.thread.x / width * width + lane;
  return exchange(Pause::warp_barrier, value,
                  [&](const T* posted) { return lane < width ? posted[from] : value; });
}

template <class T, class Change>
RNGSCOPE_NOT_WATCHED T atomically(T* address, Change change) {
  T old = *address;
#ifdef __SANITIZE_THREAD__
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
#define __noinline__ __attribute__((noinline))

template <class Unused = void>
void __syncthreads() {
  rngscope::cpu::wait<Unused>(rngscope::Pause::block_barrier);
}
template <class Unused = void>
void __syncwarp(unsigned = ~0U) {
  rngscope::cpu::wait<Unused>(rngscope::Pause::warp_barrier);
}
// These would compile here, but not for a GPU.
#define rand()                                                                            \
  ({                                                                                      \
    static_assert(false, "rngscope: a kernel cannot call the host's rand(); use cuRAND"); \
    0;                                                                                    \
  })
#define time(unused)                                                                              \
  ({                                                                                              \
    static_assert(false, "rngscope: a kernel cannot call the host's time(); use launch.seconds"); \
    0;                                                                                            \
  })
inline long long clock64() { return static_cast<long long>(__builtin_ia32_rdtsc()); }
inline long clock() { return static_cast<unsigned>(clock64()); }
inline void __threadfence() { __asm__ volatile("mfence" ::: "memory"); }
inline void __threadfence_block() { __asm__ volatile("" ::: "memory"); }

template <class T>
T __shfl_sync(unsigned, T value, int lane, int width = warpSize) {
  return rngscope::cpu::shuffle(value, lane & (width - 1), width);
}
template <class T>
T __shfl_up_sync(unsigned, T value, unsigned delta, int width = warpSize) {
  return rngscope::cpu::shuffle(value, threadIdx.x % width - delta, width);
}
template <class T>
T __shfl_down_sync(unsigned, T value, unsigned delta, int width = warpSize) {
  return rngscope::cpu::shuffle(value, threadIdx.x % width + delta, width);
}
template <class T>
T __shfl_xor_sync(unsigned, T value, int lanes, int width = warpSize) {
  const unsigned lane = threadIdx.x % warpSize, other = lane ^ lanes;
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

#ifdef __SANITIZE_THREAD__
// A lockstep build borrows the thread sanitizer's instrumentation, without its library. A thread
// pauses before each store, so the whole warp has read a word before any of it writes, as on a GPU.
#define RNGSCOPE_HOOKS(size)                                       \
  extern "C" RNGSCOPE_NOT_WATCHED void __tsan_read##size(void*) {} \
  extern "C" RNGSCOPE_NOT_WATCHED void __tsan_write##size(void*) { \
    rngscope::cpu::pause(rngscope::Pause::store);                  \
  }
RNGSCOPE_HOOKS(1)
RNGSCOPE_HOOKS(2)
RNGSCOPE_HOOKS(4)
RNGSCOPE_HOOKS(8)
RNGSCOPE_HOOKS(16)
#undef RNGSCOPE_HOOKS
extern "C" RNGSCOPE_NOT_WATCHED void __tsan_read_range(void*, long) {}
extern "C" RNGSCOPE_NOT_WATCHED void __tsan_write_range(void*, long) {
  rngscope::cpu::pause(rngscope::Pause::store);
}
extern "C" RNGSCOPE_NOT_WATCHED void __tsan_init() {}
#endif
