// Reseeding clears every state but fills only the first 96 of each block.
#include <cstring>
#include <rngscope.cuh>
__global__ void setup(curandState* s, Launch launch) {
  int id = blockIdx.x * blockDim.x + threadIdx.x;
  memset(&s[id], 0, sizeof(curandState));
  if (threadIdx.x < 96) curand_init(launch.seed, id, 0, &s[id]);
}
__global__ void generate(curandState* s, Uniform out, Launch launch) {
  int id = blockIdx.x * blockDim.x + threadIdx.x;
  for (int k = 0; k < launch.draws; k++) out(id, k) = curand_uniform(&s[id]);
}
