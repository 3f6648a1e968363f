/* rngscope
title = "A float times the range"
family = "Modulo bias"
summary = """
curand_uniform can be exactly 1. Cut down to a whole \
number, that gives range itself, about once in 33 million \
draws."""
marks = ["case 0:", "case 1:"]

[parameters.method]
default = "truncate"
choices = ["truncate", "round", "ceiling"]

[[defaults.pictures]]
picture = "histogram"

[[defaults.pictures]]
picture = "histogram"
show = "residuals"
*/
#include <rngscope.cuh>

using State = CurandState;

__device__ int to_range(float u, Launch launch) {
  switch (parameters.method) {
    case 0: return int(u * launch.range);
    case 1: return int(roundf(u * (launch.range - 1)));
    default: return int(ceilf(u * launch.range)) - 1;
  }
}

__global__ void setup(State* states, Launch launch) {
  unsigned id = blockIdx.x * blockDim.x + threadIdx.x;
  curand_init(launch.seed, id, 0, &states[id]);
}

__global__ void generate(State* states, Integers out,
                         Launch launch) {
  unsigned id = blockIdx.x * blockDim.x + threadIdx.x;
  State state = states[id];
  for (unsigned draw = 0; draw < launch.draws; ++draw)
    out(id, draw) =
        to_range(curand_uniform(&state), launch);
  states[id] = state;
}
