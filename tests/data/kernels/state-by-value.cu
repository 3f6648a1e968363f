/* rngscope
defaults.range = 99
*/
// The helper receives a copy of the array's element, so the stored state never moves.
#include <cstdint>
#include <rngscope.cuh>
using State = uint32_t;
__device__ uint32_t step(uint32_t v) {
  v = v * 747796405u + 2891336453u;
  v = ((v >> ((v >> 28) + 4)) ^ v) * 277803737u;
  return (v >> 22) ^ v;
}
__device__ int pick(uint32_t state, int n) {
  state = step(state);
  return state % n;
}
__global__ void setup(State* s, Launch launch) {
  int id = blockIdx.x * blockDim.x + threadIdx.x;
  s[id] = step((uint32_t)launch.seed + step(id));
}
__global__ void generate(State* s, Integers out, Launch launch) {
  int id = blockIdx.x * blockDim.x + threadIdx.x;
  for (int k = 0; k < launch.draws; k++) out(id, k) = pick(s[id], launch.range);
}
