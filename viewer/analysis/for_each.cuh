#pragma once

#include <atomic>
#include <cstdint>

#include "base/parallel.hpp"
#include "base/vectorised.hpp"
#include "engine/gpu.hpp"
#include "engine/samples.hpp"

namespace rngscope {

// For steps that update one place from many threads.
RNGSCOPE_ANYWHERE void add_shared(std::uint64_t& total, std::uint64_t amount) {
#ifdef __CUDA_ARCH__
  atomicAdd(reinterpret_cast<unsigned long long*>(&total), amount);
#else
  std::atomic_ref(total).fetch_add(amount, std::memory_order_relaxed);
#endif
}

// Stores `value` if the slot holds 0, and returns what it held.
RNGSCOPE_ANYWHERE std::uint32_t claim_shared(std::uint32_t& slot, std::uint32_t value) {
#ifdef __CUDA_ARCH__
  return atomicCAS(&slot, 0, value);
#else
  std::uint32_t held = 0;
  std::atomic_ref(slot).compare_exchange_strong(held, value, std::memory_order_relaxed);
  return held;
#endif
}

template <class Step>
__global__ void for_each_kernel(std::int64_t width, std::int64_t size, Step step) {
  const std::int64_t at = std::int64_t{blockIdx.x} * blockDim.x + threadIdx.x;
  if (at < size) step(at % width, at / width);
}

// Calls step(column, row) for a whole rectangle, on either back end.
template <class Step>
void for_each(Backend backend, std::int64_t width, std::int64_t height, const Step& step,
              std::int64_t samples_a_step = 1) {
  constexpr int block = 256;
  const std::int64_t size = width * height;
  if (size == 0) return;
  if (backend == Backend::cuda) {
    for_each_kernel<<<static_cast<unsigned>((size + block - 1) / block), block, 0, gpu_stream()>>>(
        width, size, step);
    return check(cudaGetLastError());
  }
  in_parallel(height, 1 + 16384 / (width * samples_a_step), [&](std::int64_t first, std::int64_t end) {
    vectorised([&step, first, end, width] {
      const Step own = step;  // A copy cannot alias what the step writes.
      for (std::int64_t row = first; row < end; ++row) {
        for (std::int64_t column = 0; column < width; ++column) own(column, row);
      }
    });
  });
}

}  // namespace rngscope
