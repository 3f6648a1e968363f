// Runs the kernel for the check, and keeps its samples.
#pragma once

#include "verdict/runs/plan.hpp"

namespace rngscope {

// The samples of a matrix that have some property, and the first of them.
struct Occurrences {
  std::uint64_t count = 0;
  std::size_t row = 0;
  std::size_t thread = 0;
  std::uint32_t word = 0;
};

struct GatheredMatrix {
  SampleMatrix samples;
  Occurrences unwritten;
};

struct Gathered {
  std::vector<GatheredMatrix> matrices;  // One for each kept extent, for each seed in turn.
  std::string caveat;
};

Gathered gather(Sampler& sampler, const PlannedRun& run, std::span<const std::uint64_t> seeds);

// Copies the kept part of the current launch into the matrix.
void keep_launch(const Samples& samples, std::size_t launch, SampleMatrix& matrix);

Occurrences find_invalid(const SampleMatrix& matrix, const Binning& binning);
Occurrences find_equal_to(const SampleMatrix& matrix, std::uint32_t word, std::uint32_t mask = ~0U);

}  // namespace rngscope
