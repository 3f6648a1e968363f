#pragma once

#include "verdict/runs/sample_matrix.hpp"

namespace rngscope {

// The samples that repeat an earlier one, against the birthday count for the promise's resolution.
struct RepeatCount {
  double samples = 0;
  double repeats = 0;
  double due = 0;  // The nearest count that chance gives on average.
  double log10_p = 0;

  // Where there are more than are due: how many different words came, and how many of them more than once.
  double distinct = 0;
  double recurring = 0;
};

// Gives nothing for a small range, which the histogram tests value by value.
std::optional<RepeatCount> count_repeats(const SampleMatrix& matrix, const Expectation& expectation);

}  // namespace rngscope
