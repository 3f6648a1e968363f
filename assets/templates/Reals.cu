/* rngscope
title = "My kernel"
summary = "Each sample is a waiting time, with two events a second on average."
promise = "exponential(2)"
*/
#include <rngscope.cuh>

// One for each thread. Any plain struct will do.
using State = CurandState;

// Runs once for each seed.
__global__ void setup(State* states, Launch launch) {
  unsigned id = blockIdx.x * blockDim.x + threadIdx.x;
  curand_init(launch.seed, id, 0, &states[id]);
}

// Runs in every launch.
__global__ void generate(State* states, Reals out,
                         Launch launch) {
  unsigned id = blockIdx.x * blockDim.x + threadIdx.x;
  State state = states[id];
  for (unsigned draw = 0; draw < launch.draws; ++draw)
    out(id, draw) = -logf(curand_uniform(&state)) / 2;
  states[id] = state;
}
