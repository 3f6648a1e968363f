// Each block keeps the counters in shared memory, two 16-bit ones to a word, and reads each sample once.
#include <algorithm>

#include "analysis/counting.hpp"
#include "analysis/for_each.cuh"
#include "engine/gpu.hpp"

namespace rngscope {
namespace {

constexpr unsigned block_threads = 1024;
constexpr unsigned warp_threads = 32;
constexpr unsigned block_warps = block_threads / warp_threads;
constexpr unsigned whole_warp = ~0U;
constexpr unsigned tile_depth = 16;  // Samples that a thread has in flight.
constexpr unsigned no_cell = 1U << 30;

// A warp's tile is 16 runs of 32 words: side by side in a wide job, stacked in a narrow one.
struct Tiling {
  bool stacked;
  bool neighbours;  // Each partner is the next word, and rows start at multiples of 16 bytes.
  unsigned across;
  unsigned tiles;
  unsigned slice;  // Counters that fit in shared memory. blockIdx.y picks which slice a block counts.
};

class PackedCounters {
 public:
  __device__ PackedCounters(unsigned* words, std::uint64_t* totals, unsigned first, unsigned size)
      : words_(words), totals_(reinterpret_cast<unsigned long long*>(totals)), first_(first), size_(size) {
    for (unsigned four = threadIdx.x; 4 * four < size_; four += block_threads) fours()[four] = 0;
    __syncthreads();
  }

  // Returns the word as it was, which `settle` must be given. Unless `Checked`, the slice is the whole.
  template <bool Checked>
  __device__ unsigned add(unsigned cell, unsigned amount) const {
    if constexpr (Checked) {
      cell -= first_;
      if (cell >= size_) return 0;
    }
    return atomicAdd(&words_[cell / 2], amount + (cell & 1) * 0xffff * amount);
  }

  static __device__ unsigned count_after(unsigned cell, unsigned amount, unsigned before) {
    return (before >> (cell & 1) * 16 & 0xffff) + amount;
  }

  __device__ void settle(unsigned cell, unsigned amount, unsigned before) const {
    if (count_after(cell, amount, before) > 0xffff) carry(cell, before);
  }

  // All the additions are under way before any is looked at, and a wrap is rare.
  template <bool Checked>
  __device__ void add_each(const unsigned (&cells)[tile_depth]) const {
    unsigned before[tile_depth];
    unsigned any_bits = 0;
#pragma unroll
    for (unsigned at = 0; at < tile_depth; ++at) {
      before[at] = add<Checked>(cells[at], 1);
      any_bits |= before[at];
    }
    if ((any_bits & 0x80008000) == 0) return;  // No counter was even half full.
#pragma unroll
    for (unsigned at = 0; at < tile_depth; ++at) settle(cells[at], 1, before[at]);
  }

  // Counters too small to wrap when every block adds as much go to `partial`, four in one addition.
  __device__ void flush(std::uint16_t* partial) const {
    __syncthreads();
    const unsigned long long too_large =
        0x0001000100010001ULL * (0xffff0000U >> (32 - __clz(gridDim.x)) & 0xffff);
    for (unsigned cell = 4 * threadIdx.x; cell < size_; cell += 4 * block_threads) {
      unsigned long long four = fours()[cell / 4];
      if (partial != nullptr && (four & too_large) == 0) {
        if (four != 0) atomicAdd(reinterpret_cast<unsigned long long*>(partial + first_ + cell), four);
        continue;
      }
      for (unsigned at = cell; four != 0 && at < size_; ++at, four >>= 16)
        atomicAdd(&totals_[first_ + at], four & 0xffff);
    }
  }

 private:
  __device__ unsigned long long* fours() const { return reinterpret_cast<unsigned long long*>(words_); }

  // The thread that wraps a counter moves the lost 2^16 to the totals. A low half also spills one
  // into the high half, which is taken back there, and may wrap that half in turn.
  __device__ void carry(unsigned cell, unsigned before) const {
    atomicAdd(&totals_[cell], 0x10000ULL);
    if (cell % 2 == 0 && cell + 1 < first_ + size_)
      atomicAdd(&totals_[cell + 1], before >> 16 == 0xffff ? 0xffffULL : ~0ULL);
  }

  unsigned* words_;
  unsigned long long* totals_;
  unsigned first_;  // A multiple of four, so that a cell has the same place in its word in every slice.
  unsigned size_;
};

// A thread's samples, and their partners.
struct Tile {
  unsigned a[tile_depth];
  unsigned b[tile_depth];

  __device__ void read(const CountJob& job, std::int64_t start, std::int64_t step, unsigned depth) {
#pragma unroll
    for (unsigned at = 0; at < tile_depth; ++at) {
      a[at] = at < depth ? __ldg(job.first + start + at * step) : 0;
      b[at] = at < depth ? __ldg(job.second + start + at * step) : 0;
    }
  }

  // Four words at a time, where each one's partner is the next: three of the four are then at hand.
  __device__ void read_with_neighbours(const std::uint32_t* start) {
#pragma unroll
    for (unsigned at = 0; at < tile_depth; at += 4) {
      const uint4 words = __ldg(reinterpret_cast<const uint4*>(start + at * warp_threads));
      a[at] = words.x;
      a[at + 1] = b[at] = words.y;
      a[at + 2] = b[at + 1] = words.z;
      a[at + 3] = b[at + 2] = words.w;
      b[at + 3] = __ldg(start + at * warp_threads + 4);
    }
  }

  template <class Cells>
  __device__ void sort(const Binning& binning, unsigned depth, unsigned (&cells)[tile_depth]) const {
    bool plain = depth == tile_depth;
#pragma unroll
    for (unsigned at = 0; at < tile_depth; ++at) plain &= Cells::plainly_valid(binning, a[at], b[at]);
    if (plain) {
#pragma unroll
      for (unsigned at = 0; at < tile_depth; ++at) cells[at] = Cells::of_valid(binning, a[at], b[at]);
    } else {
#pragma unroll
      for (unsigned at = 0; at < tile_depth; ++at)
        cells[at] = at < depth ? Cells::of_any(binning, a[at], b[at]) : no_cell;
    }
  }
};

template <class Cells>
__global__ void __launch_bounds__(block_threads) count(const CountJob job, const Tiling tiling) {
  extern __shared__ __align__(8) unsigned shared_words[];
  const unsigned first_cell = blockIdx.y * tiling.slice;
  const PackedCounters counters(shared_words, job.counts, first_cell,
                                min(tiling.slice, job.counters() - first_cell));
  const unsigned lane = threadIdx.x % warp_threads;

  for (unsigned turn = blockIdx.x * block_warps + threadIdx.x / warp_threads; turn < tiling.tiles;
       turn += gridDim.x * block_warps) {
    // From the end, where the kernel's last draws are still in the cache.
    const unsigned down = (tiling.tiles - 1 - turn) / tiling.across;
    // Each row is turned by one, so that the slow tiles at the ends of rows do not all fall to the same
    // warps.
    const std::uint64_t along = (tiling.tiles - 1 - turn + down) % tiling.across;
    const std::uint64_t corner = along * warp_threads * (tiling.stacked ? 1 : tile_depth);
    const std::uint64_t column = corner + lane;
    unsigned cells[tile_depth];
    Tile tile;
    const bool whole = !tiling.stacked && corner + warp_threads * tile_depth <= job.width;
    if (whole && tiling.neighbours) {
      tile.read_with_neighbours(job.first + job.pitch * down + corner + lane * 4);
      tile.sort<Cells>(job.binning, tile_depth, cells);
    } else if (whole) {
      tile.read(job, job.pitch * down + column, warp_threads, tile_depth);
      tile.sort<Cells>(job.binning, tile_depth, cells);
    } else {
      const unsigned depth = column >= job.width ? 0
                             : tiling.stacked    ? min(tile_depth, job.rows - down * tile_depth)
                                                 : (job.width - column + warp_threads - 1) / warp_threads;
      tile.read(job, job.pitch * down * (tiling.stacked ? tile_depth : 1) + column,
                tiling.stacked ? job.pitch : warp_threads, depth);
      tile.sort<Cells>(job.binning, depth, cells);
    }

    // Atomics on one word take turns. When a broken kernel crowds a warp into few cells, one thread
    // adds for all that share its cell.
    const unsigned with_first = __ballot_sync(whole_warp, cells[0] == __shfl_sync(whole_warp, cells[0], 0));
    if (__popc(with_first) < 6) {
      if (whole && gridDim.y == 1) {
        counters.add_each<false>(cells);
      } else {
        counters.add_each<true>(cells);
      }
      continue;
    }
#pragma unroll
    for (const unsigned cell : cells) {
#if __CUDA_ARCH__ >= 700
      const unsigned alike = __match_any_sync(whole_warp, cell);
#else
      const unsigned alike =
          __all_sync(whole_warp, cell == __shfl_sync(whole_warp, cell, 0)) ? whole_warp : 1U << lane;
#endif
      if (alike >> lane == 1) counters.settle(cell, __popc(alike), counters.add<true>(cell, __popc(alike)));
    }
  }
  counters.flush(job.partial_counts);
}

unsigned divide_up(std::uint64_t value, std::uint64_t by) {
  return static_cast<unsigned>((value + by - 1) / by);
}

struct MovePartialCounts {
  std::uint16_t* partial;
  std::uint64_t* totals;

  RNGSCOPE_ANYWHERE void operator()(std::int64_t cell, std::int64_t) const {
    add_shared(totals[cell], partial[cell]);
    partial[cell] = 0;
  }
};

template <class Cells>
void launch(CountJob job) {
  const Gpu& card = gpu();
  static const cudaError_t allowed = cudaFuncSetAttribute(
      count<Cells>, cudaFuncAttributeMaxDynamicSharedMemorySize, static_cast<int>(card.shared_bytes));
  check(allowed);
  const unsigned slices = divide_up(job.counters(), card.shared_bytes / 8 * 4);
  Tiling tiling{.stacked = job.width < warp_threads * tile_depth / 2,
                .slice = divide_up(job.counters(), 4ULL * slices) * 4};
  tiling.neighbours = job.second == job.first + 1 && job.pitch % 4 == 0 &&
                      reinterpret_cast<std::uintptr_t>(job.first) % 16 == 0;
  tiling.across = divide_up(job.width, tiling.stacked ? warp_threads : warp_threads * tile_depth);
  tiling.tiles = tiling.across * (tiling.stacked ? divide_up(job.rows, tile_depth) : job.rows);
  const dim3 grid(std::min<unsigned>(divide_up(tiling.tiles, block_warps), card.multiprocessors), slices);
  // Partial counts cost a second kernel, which pays only for many counters.
  if (grid.x * job.counters() < 1 << 21) job.partial_counts = nullptr;
  count<Cells><<<grid, block_threads, tiling.slice * sizeof(std::uint16_t), gpu_stream()>>>(job, tiling);
  check(cudaGetLastError());
  if (job.partial_counts != nullptr)
    for_each(Backend::cuda, job.counters(), 1, MovePartialCounts{job.partial_counts, job.counts});
}

}  // namespace

void count_on_gpu(const CountJob& job) {
  with_counter(job, [&]<class Cells>(Cells) { launch<Cells>(job); });
}

}  // namespace rngscope
