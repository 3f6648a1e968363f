/* rngscope
title = "A hash of the thread id, as digits"
family = "Hashing"
summary = """
No state, no seed and a histogram that looks fine. But \
every launch is the same, and a lattice hides behind the \
digits."""
marks = ["int hash =", "% launch.range"]

[defaults]
threads = 1000
draws = 1
launches = 1

[[defaults.pictures]]
picture = "histogram"

[[defaults.pictures]]
picture = "scatter"
offset = "launch=1"

[[defaults.pictures]]
picture = "image"
layout = "square"
*/
#include <rngscope.cuh>

// Thomas Wang's hash as it is often pasted: with int,
// so >> copies the sign. The casts make overflow wrap.
__device__ int wang(int a) {
  a = (a ^ 61) ^ (a >> 16);
  a = int(unsigned(a) * 9);
  a = a ^ (a >> 4);
  a = int(unsigned(a) * 0x27d4eb2d);
  return a ^ (a >> 15);
}

__global__ void generate(Integers out, Launch launch) {
  unsigned id = blockIdx.x * blockDim.x + threadIdx.x;
  for (unsigned draw = 0; draw < launch.draws; ++draw) {
    int hash = wang(int(draw * launch.threads + id));
    out(id, draw) = hash % launch.range;
  }
}
