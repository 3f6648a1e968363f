// The host keeps a 64-bit count of elements made so far; the kernel takes it as 32 bits.
#include <cstdint>
#include <rngscope.cuh>
__device__ float element(uint64_t seed, uint32_t position) {
  uint4 r =
      curand_Philox4x32_10(make_uint4(position, 0, 0, 0), make_uint2((uint32_t)seed, (uint32_t)(seed >> 32)));
  return (r.x >> 8) * (1.0f / 16777216.0f);
}
__global__ void generate(Uniform out, Launch launch) {
  uint32_t id = blockIdx.x * blockDim.x + threadIdx.x;
  uint64_t made = launch.index * (uint64_t)launch.threads * launch.draws;
  for (uint32_t k = 0; k < launch.draws; ++k)
    out(id, k) = element(launch.seed, made + (uint64_t)k * launch.threads + id);
}
