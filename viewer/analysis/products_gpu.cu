#include "analysis/products.hpp"
#include "engine/gpu.hpp"

namespace rngscope {
namespace {

constexpr int warp_threads = 32;
constexpr int block_warps = 8;

__device__ int warp_sum(int value) {
#if __CUDA_ARCH__ >= 800
  return __reduce_add_sync(~0U, value);
#else
  for (int distance = warp_threads / 2; distance > 0; distance /= 2)
    value += __shfl_xor_sync(~0U, value, distance);
  return value;
#endif
}

// As many levels as one load brings.
constexpr int run_length = 8;
struct alignas(16) Run {
  Level levels[run_length];
};

// A warp for each square.
__global__ void add_squares(const ProductJob job) {
  const int x = static_cast<int>(blockIdx.x * block_warps + threadIdx.y) * square_side;
  const int y = static_cast<int>(blockIdx.y) * square_side;
  const int lane = static_cast<int>(threadIdx.x);
  if (!job.needs_square(x, y)) return;
  const Level* const first = job.first + x * job.pitch;
  const Level* const second = job.second + y * job.pitch;
  Square square;
  if (job.pitch % run_length != 0) {
    for (int at = lane; at < job.pitch; at += warp_threads) square.add(first + at, second + at, job.pitch);
  } else {
    for (int at = lane * run_length; at < job.pitch; at += warp_threads * run_length) {
      Run a[square_side];
      Run b[square_side];
      for (int row = 0; row < square_side; ++row) {
        a[row] = *reinterpret_cast<const Run*>(first + row * job.pitch + at);
        b[row] = *reinterpret_cast<const Run*>(second + row * job.pitch + at);
      }
#pragma unroll
      for (int within = 0; within < run_length; ++within)
        square.add(a->levels + within, b->levels + within, run_length);
    }
  }
  int own = 0;
#pragma unroll
  for (int cell = 0; cell < square_side * square_side; ++cell) {
    const int sum = warp_sum(square.pairs[cell / square_side][cell % square_side]);
    own = cell == lane ? sum : own;
  }
  if (lane < square_side * square_side) job.add_pairs(x + lane % square_side, y + lane / square_side, own);
}

// A warp for each cell.
__global__ void add_products(const ProductJob job) {
  const int x = static_cast<int>(blockIdx.x * block_warps + threadIdx.y);
  const int y = static_cast<int>(blockIdx.y);
  const int cell = y * job.width + x;
  if (x >= job.width || job.keeper(x, y) != cell) return;
  int pairs = 0;
  int members = 0;
  job.multiply(job.overlap(x, y), static_cast<int>(threadIdx.x), warp_threads, pairs, members);
  pairs = warp_sum(pairs);
  members = warp_sum(members);
  if (threadIdx.x != 0) return;
  job.sums[cell].of_pairs += pairs;
  job.sums[cell].of_members += members;
}

}  // namespace

void add_products_on_gpu(const ProductJob& job) {
  const int side = job.axes == CorrelationAxes::threads ? square_side : 1;
  const dim3 grid((job.width + side * block_warps - 1) / (side * block_warps),
                  (job.height + side - 1) / side);
  (side == 1 ? add_products : add_squares)<<<grid, dim3(warp_threads, block_warps), 0, gpu_stream()>>>(job);
  check(cudaGetLastError());
}

}  // namespace rngscope
