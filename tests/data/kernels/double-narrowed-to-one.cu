// Meant to stay below 1: a 53-bit double is narrowed to a float, which can round up.
#include <cstdint>
#include <rngscope.cuh>
struct State {
  uint64_t a, b;
};
__device__ uint64_t mix(uint64_t& z) {
  uint64_t v = (z += 0x9E3779B97F4A7C15ull);
  v = (v ^ (v >> 30)) * 0xBF58476D1CE4E5B9ull;
  v = (v ^ (v >> 27)) * 0x94D049BB133111EBull;
  return v ^ (v >> 31);
}
__device__ uint64_t rotl(uint64_t v, int n) { return v << n | v >> (64 - n); }
__device__ uint64_t next(State& s) {
  uint64_t r = s.a + s.b, t = s.a ^ s.b;
  s.a = rotl(s.a, 55) ^ t ^ (t << 14);
  s.b = rotl(t, 36);
  return r;
}
__device__ float below_one(State& s) { return static_cast<float>((next(s) >> 11) * 0x1p-53); }
__global__ void setup(State* s, Launch launch) {
  uint32_t id = blockIdx.x * blockDim.x + threadIdx.x;
  uint64_t z = launch.seed, w = id;
  z = mix(z) ^ mix(w) * 3;
  s[id].a = mix(z);
  s[id].b = mix(z);
}
__global__ void generate(State* s, Uniform out, Launch launch) {
  uint32_t id = blockIdx.x * blockDim.x + threadIdx.x;
  State local = s[id];
  for (uint32_t k = 0; k < launch.draws; ++k) out(id, k) = below_one(local);
  s[id] = local;
}
