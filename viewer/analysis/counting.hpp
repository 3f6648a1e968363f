// The pass that every sample goes through. Each back end supplies only the loop.
#pragma once

#include <cstdint>

#include "analysis/binning.hpp"

namespace rngscope {

enum class Counting : std::uint8_t { values, differences, pairs };

// Counters: the 256 single cells and their guards, then for pairs a grid of cells by cells. A pair
// with an invalid member counts its first sample singly, so a histogram is the grid's marginal plus
// the singles.
struct CountJob {
  Counting what = Counting::values;
  Binning binning;
  const std::uint32_t* first = nullptr;
  const std::uint32_t* second = nullptr;  // Each sample's partner; the same as `first` for values.
  std::uint64_t width = 0;                // Neighbouring words in a row.
  std::uint32_t rows = 0;
  std::int64_t pitch = 0;
  std::uint64_t* counts = nullptr;
  std::uint16_t* partial_counts = nullptr;  // On a GPU, as many zeros, to a multiple of four, to work in.

  RNGSCOPE_ANYWHERE std::uint32_t counters() const {
    return single_cells + (what == Counting::pairs ? binning.cells * binning.cells : 0);
  }
};

template <Reading How, Counting What>
struct Counter {
  static RNGSCOPE_ANYWHERE bool valid(const Binning& binning, std::uint32_t a, std::uint32_t b) {
    const bool a_valid = binning.valid<How>(a);
    const bool b_valid = What == Counting::values || binning.valid<How>(b);
    return a_valid & b_valid;  // Without a branch.
  }

  // Quicker, but false for a uniform of minus zero.
  static RNGSCOPE_ANYWHERE bool plainly_valid(const Binning& binning, std::uint32_t a, std::uint32_t b) {
    if constexpr (How == Reading::uniform) return (What == Counting::values || a > b ? a : b) <= 0x3f800000;
    return valid(binning, a, b);
  }

  static RNGSCOPE_ANYWHERE std::uint32_t of_valid(const Binning& binning, std::uint32_t a, std::uint32_t b) {
    if constexpr (What == Counting::values)
      return binning.cell<How>(a);
    else if constexpr (What == Counting::differences)
      return binning.difference_cell<How>(a, b);
    else
      return single_cells + binning.cell<How>(a) * binning.cells + binning.cell<How>(b);
  }

  static RNGSCOPE_ANYWHERE std::uint32_t of_any(const Binning& binning, std::uint32_t a, std::uint32_t b) {
    if (valid(binning, a, b)) return of_valid(binning, a, b);
    if (!binning.valid<How>(a)) return binning.guard_cell(a);
    return What == Counting::pairs ? binning.cell<How>(a) : binning.guard_cell(b);
  }
};

// Calls `use` with the Counter that the job asks for.
template <class Use>
void with_counter(const CountJob& job, Use use) {
  with_reading(job.binning, [&]<Reading How>() {
    switch (job.what) {
      case Counting::values: return use(Counter<How, Counting::values>{});
      case Counting::differences: return use(Counter<How, Counting::differences>{});
      case Counting::pairs: return use(Counter<How, Counting::pairs>{});
    }
  });
}

void count_on_cpu(const CountJob& job);
void count_on_gpu(const CountJob& job);

}  // namespace rngscope
