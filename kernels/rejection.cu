/* rngscope
title = "Rejection: modulo without the bias"
family = "Modulo bias"
summary = """
Words from the last, incomplete round of the range are \
thrown away and drawn again."""
marks = ["Wide limit =", "while (word >= limit)"]

[parameters.bits]
default = 8
min = 1
max = 32

[defaults]
range = 100

[[defaults.pictures]]
picture = "histogram"

[[defaults.pictures]]
picture = "histogram"
show = "residuals"

[[defaults.pictures]]
picture = "scatter"
*/
#include <rngscope.cuh>

using State = CurandState;

using Wide = unsigned long long;

__global__ void setup(State* states, Launch launch) {
  unsigned id = blockIdx.x * blockDim.x + threadIdx.x;
  curand_init(launch.seed, id, 0, &states[id]);
}

__global__ void generate(State* states, Integers out,
                         Launch launch) {
  unsigned id = blockIdx.x * blockDim.x + threadIdx.x;
  State state = states[id];
  // A narrow source is widened to cover the range.
  int bits = parameters.bits;
  while (Wide{1} << bits < launch.range) ++bits;
  Wide words = Wide{1} << bits;
  Wide limit = words - words % launch.range;
  for (unsigned draw = 0; draw < launch.draws; ++draw) {
    unsigned word;
    do {
      word = curand(&state) >> (32 - bits);
    } while (word >= limit);
    out(id, draw) = word % launch.range;
  }
  states[id] = state;
}
