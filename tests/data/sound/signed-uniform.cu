/* rngscope
summary = "Uniform numbers on both sides of 0."
promise = "uniform(-1,1)"
*/
#include <rngscope.cuh>

__device__ float sample(CurandState* state) { return 2 * curand_uniform(state) - 1; }

__global__ void setup(CurandState* states, Launch launch) {
  unsigned id = blockIdx.x * blockDim.x + threadIdx.x;
  curand_init(launch.seed, id, 0, &states[id]);
}

__global__ void generate(CurandState* states, Reals out, Launch launch) {
  unsigned id = blockIdx.x * blockDim.x + threadIdx.x;
  CurandState state = states[id];
  for (unsigned draw = 0; draw < launch.draws; ++draw) out(id, draw) = sample(&state);
  states[id] = state;
}
