/* rngscope
title = "The same hash without the modulo"
family = "Hashing"
summary = """
The top bit is never set, and neighbouring ids fall on a \
lattice."""
marks = ["int hash =", "= hash;"]

[defaults]
threads = 2048
draws = 1
launches = 1

[[defaults.pictures]]
picture = "histogram"

[[defaults.pictures]]
picture = "scatter"

[[defaults.pictures]]
picture = "histogram"
offset = "thread=1"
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

__global__ void generate(Bits out, Launch launch) {
  unsigned id = blockIdx.x * blockDim.x + threadIdx.x;
  for (unsigned draw = 0; draw < launch.draws; ++draw) {
    int hash = wang(int(draw * launch.threads + id));
    out(id, draw) = hash;
  }
}
