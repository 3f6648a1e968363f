#pragma once

#include <cstdint>
#include <string>

#include "analysis/expectation.hpp"
#include "engine/buffer.hpp"
#include "verdict/verdict.hpp"

namespace rngscope {

// How much of a run is kept: its first launches, draws and threads.
struct Extent {
  std::uint32_t launches = 0;
  std::uint32_t draws = 0;
  std::uint32_t threads = 0;

  std::size_t rows() const { return std::size_t{launches} * draws; }
  std::size_t size() const { return rows() * threads; }
};

// Which samples a matrix holds: a row of threads for each draw of each launch.
struct MatrixShape : Extent {
  RunSettings run;
  std::vector<std::uint64_t> launch_numbers;  // Empty when they are 0, 1, 2 and so on.

  std::uint64_t launch_of(std::size_t row) const {
    return launch_numbers.empty() ? row / draws : launch_numbers[row / draws];
  }

  // "draw 3", or "draw 3 of launch 1".
  std::string row_name(std::size_t row) const;
  Exhibit exhibit(std::vector<PictureSpec> pictures, std::uint64_t launches_shown = 1) const;

  // Rows in groups for tests that go draw by draw: the first ones singly where they are wide
  // enough, the rest in runs of about 65,000 samples. Gives where each starts, and the end.
  std::vector<std::size_t> strata() const;
};

// Samples of one run, on the host.
struct SampleMatrix : MatrixShape {
  SampleMatrix(RunSettings settings, Extent extent, std::vector<std::uint64_t> numbers = {})
      : MatrixShape{extent, std::move(settings), std::move(numbers)}, words(Backend::cpu, size()) {}

  Buffer<std::uint32_t> words;

  // Filled in by classify. A sample out of range reads as the lowest value.
  Buffer<std::uint8_t> ranks;       // By the promised distribution function, in 256ths.
  Buffer<std::uint8_t> sixteenths;  // The same in 16ths.
  Buffer<std::uint32_t> fixed;      // Its Binning::fixed_point, where that is not the word itself.
  int bit_count = 32;
  double match_chance = 1;  // That two unrelated samples are equal: as promised, or as seen if that is more.

  void classify(const Expectation& expectation);
  const std::uint32_t* bits() const { return fixed.empty() ? words.data() : fixed.data(); }

  // Up to `most` words from all over the matrix, sorted as whole numbers.
  std::vector<std::uint32_t> spread_words(std::size_t most) const;
};

inline DrawWindow only_draw(std::size_t draw) {
  return {static_cast<std::uint32_t>(draw), static_cast<std::uint32_t>(draw + 1)};
}

}  // namespace rngscope
