/* rngscope
summary = "Normal numbers, by Kinderman and Monahan's rejection method."
promise = "normal(5,2)"
*/
#include <rngscope.cuh>

__device__ float sample(CurandState* state) {
  for (;;) {
    const double u = curand_uniform_double(state);
    const double x = 1.7155277699214135 * (curand_uniform_double(state) - 0.5) / u;
    if (x * x <= -4 * log(u)) return 5 + 2 * x;
  }
}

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
