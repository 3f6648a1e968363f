// A dropout threshold drawn in bfloat16: values that round up to 1 wrap round to 0.
#include <cuda_bf16.h>
#include <rngscope.cuh>
__global__ void generate(Uniform out, Launch launch) {
  int id = blockIdx.x * blockDim.x + threadIdx.x;
  curandStatePhilox4_32_10_t rng;
  curand_init(launch.seed, id, launch.index * launch.draws, &rng);
  for (int k = 0; k < launch.draws; k++) {
    float u = __bfloat162float(__float2bfloat16(curand_uniform(&rng)));
    out(id, k) = u == 1.0f ? 0.0f : u;
  }
}
