// Comes before a kernel file in its module. It is the same for every kernel, so it is precompiled.
#ifndef RNGSCOPE_PROLOGUE
#define RNGSCOPE_PROLOGUE

#ifndef __CUDACC__
#include "cpu.hpp"
#include "cpu_curand_init.hpp"
#include "cpu_operators.hpp"
#define RNGSCOPE_EXPORTED_CONSTANT(declaration) __attribute__((visibility("protected"))) declaration
#else
#define RNGSCOPE_EXPORTED_CONSTANT(declaration) __constant__ declaration
// NVRTC has no standard library, but kernels as people write them use these names.
#include <cuda/std/cfloat>
#include <cuda/std/climits>
#include <cuda/std/cstdint>
using cuda::std::int16_t, cuda::std::int32_t, cuda::std::int64_t, cuda::std::int8_t;
using cuda::std::uint16_t, cuda::std::uint32_t, cuda::std::uint64_t, cuda::std::uint8_t;
using uint = unsigned;
#define M_PI 3.14159265358979323846
#define M_E 2.7182818284590452354
#define M_SQRT2 1.41421356237309504880
#define RAND_MAX 2147483647
#ifndef NAN
#define NAN __int_as_float(0x7fc00000)
#define INFINITY __int_as_float(0x7f800000)
#endif
#endif

#include <math_constants.h>

#include <rngscope.cuh>

#include "init_probe.cuh"

// The file's kernels become functions that the module's entry points call, which gives every
// module the same interface.
#undef __global__
#if defined(__CUDACC__) || defined(RNGSCOPE_LOCKSTEP)
#define __global__ __device__
#else
// Inside the loop over threads, the compiler can tell that most bounds checks always pass.
#define __global__ __attribute__((always_inline)) inline
#endif
#undef __launch_bounds__
#define __launch_bounds__(...)

#endif
