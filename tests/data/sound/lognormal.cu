/* rngscope
summary = "cuRAND's log-normal numbers."
promise = "lognormal(1,0.5)"
*/
#include <rngscope.cuh>

__device__ float sample(CurandState* state) { return curand_log_normal(state, 1, 0.5f); }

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
