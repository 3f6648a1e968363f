#pragma once

#include <cstddef>
#include <cstdint>
#include <rngscope/abi.hpp>

#include "engine/settings.hpp"

#ifdef __CUDACC__
#define RNGSCOPE_ANYWHERE __host__ __device__ __forceinline__
#else
#define RNGSCOPE_ANYWHERE inline __attribute__((always_inline))
#endif

// Lets a GPU thread that sums a whole row have many loads under way.
#ifdef __CUDA_ARCH__
#define RNGSCOPE_UNROLL _Pragma("unroll 32")
#else
#define RNGSCOPE_UNROLL
#endif

namespace rngscope {

// The words of one launch, in a back end's memory. One of the two strides is 1.
struct Samples {
  const std::uint32_t* words = nullptr;
  std::uint32_t threads = 0;
  std::uint32_t draws = 0;
  std::int64_t thread_stride = 0;
  std::int64_t draw_stride = 0;
  Backend backend = Backend::cpu;

  bool threads_adjoin() const { return thread_stride == 1 && draw_stride == threads; }

  RNGSCOPE_ANYWHERE const std::uint32_t* at(std::int64_t thread, std::int64_t draw) const {
    return words + thread * thread_stride + draw * draw_stride;
  }
};

// Copies `count` words to the host, starting at position `first` in the order of `rngscope dump`:
// thread fastest, then draw.
void read_samples(const Samples& samples, std::uint64_t first, std::size_t count, std::uint32_t* host);

}  // namespace rngscope
