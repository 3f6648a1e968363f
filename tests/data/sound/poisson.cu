/* rngscope
summary = "Poisson counts, by Knuth's product of uniforms."
promise = "poisson(3)"
*/
#include <rngscope.cuh>

__device__ unsigned sample(CurandState* state) {
  unsigned count = 0;
  float product = curand_uniform(state);
  while (product > expf(-3)) {
    product *= curand_uniform(state);
    ++count;
  }
  return count;
}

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
