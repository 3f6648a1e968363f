// Routes a kernel's calls to curand_init through here, so that the check can tell one cause from another.
// It can log their arguments, or scramble their seeds to see whether a fault goes with them.
#pragma once

#include "mix.hpp"

RNGSCOPE_EXPORTED_CONSTANT(rngscope::InitProbe rngscope_init_probe);

namespace rngscope {

__forceinline__ __device__ unsigned block_number() {
  return (blockIdx.z * gridDim.y + blockIdx.y) * gridDim.x + blockIdx.x;
}

__forceinline__ __device__ unsigned thread_number() {
  return ((block_number() * blockDim.z + threadIdx.z) * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;
}

template <class State>
__forceinline__ __device__ void probed_init(unsigned long long seed, unsigned long long subsequence,
                                            unsigned long long offset, State* state) {
  if (__builtin_expect(rngscope_init_probe.log != nullptr, 0)) {
    InitCalls& calls = rngscope_init_probe.log[thread_number()];
    if (calls.count == 0) calls = {seed, subsequence, offset};
    ++calls.count;
    calls.with_xorwow |= same<State, curandStateXORWOW>;
    calls.seeds_differ |= seed != calls.seed;
  }
  if (__builtin_expect(rngscope_init_probe.scramble_seeds != 0, 0)) seed = mix(seed);
#ifdef __CUDACC__
  curand_init(seed, subsequence, offset, state);
#else
  cpu::quick_curand_init(seed, subsequence, offset, state);
#endif
}

}  // namespace rngscope

// Overloads and not a template, so that a wrong argument gets the error that cuRAND's own would.
#define RNGSCOPE_PROBED_INIT(State)                                                                       \
  __forceinline__ __device__ void rngscope_curand_init(                                                   \
      unsigned long long seed, unsigned long long subsequence, unsigned long long offset, State* state) { \
    rngscope::probed_init(seed, subsequence, offset, state);                                              \
  }
RNGSCOPE_PROBED_INIT(curandStateXORWOW)
RNGSCOPE_PROBED_INIT(curandStateMRG32k3a)
RNGSCOPE_PROBED_INIT(curandStatePhilox4_32_10)
#undef RNGSCOPE_PROBED_INIT

// The Sobol generators' forms, which start with their direction vectors.
template <class Vector, class... Others>
__forceinline__ __device__ void rngscope_curand_init(Vector* vectors, Others... others) {
  curand_init(vectors, others...);
}

#define curand_init rngscope_curand_init
