/* rngscope
summary = "The sum of two dice, each by rejection."
promise = "weights(1,2,3,4,5,6,5,4,3,2,1,from=2)"
*/
#include <rngscope.cuh>

__device__ unsigned sample(CurandState* state) {
  unsigned sum = 0;
  for (int dice = 0; dice < 2;) {
    const unsigned face = curand(state) >> 29;
    if (face >= 6) continue;
    sum += face + 1;
    ++dice;
  }
  return sum;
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
