/* rngscope
summary = "The heads among ten coins."
promise = "binomial(10,0.5)"
*/
#include <rngscope.cuh>

__device__ unsigned sample(CurandState* state) { return __popc(curand(state) >> 22); }

__global__ void setup(CurandState* states, Launch launch) {
  unsigned id = blockIdx.x * blockDim.x + threadIdx.x;
  curand_init(launch.seed, id, 0, &states[id]);
}

__global__ void generate(CurandState* states, Integers out, Launch launch) {
  unsigned id = blockIdx.x * blockDim.x + threadIdx.x;
  CurandState state = states[id];
  for (unsigned draw = 0; draw < launch.draws; ++draw) out(id, draw) = sample(&state);
  states[id] = state;
}
