/* rngscope
[parameters.bits]
default = 32
min = 1
max = 32
*/
#include <rngscope.cuh>
__global__ void setup(curandState* st, Launch launch) {
  unsigned id = blockIdx.x * blockDim.x + threadIdx.x;
  curand_init(launch.seed, id, 0, &st[id]);
}
__global__ void generate(curandState* st, Bits out, Launch launch) {
  unsigned id = blockIdx.x * blockDim.x + threadIdx.x;
  curandState s = st[id];
  for (unsigned i = 0; i < launch.draws; i++) out(id, i) = curand(&s) & ((1u << parameters.bits) - 1);
  st[id] = s;
}
