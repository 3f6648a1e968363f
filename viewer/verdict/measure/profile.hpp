// What one matrix's values are like, whatever was promised.
#pragma once

#include "verdict/runs/sample_matrix.hpp"

namespace rngscope {

struct ValueProfile {
  double samples = 0;
  double lowest = 0;  // Of the finite values, in range or not.
  double highest = 0;
  double log10_p_all_equal = 0;  // 0 unless they are.

  // For floats: the most significant bits that any of them uses.
  int significant_bits = 0;

  // For floats: the commonest value, which clamping would make far commoner than any other.
  double commonest = 0;
  double commonest_count = 0;
  double log10_p_commonest = 0;

  // For floats, from a sample of them. The two p-values are Kolmogorov and Smirnov's: of the values as
  // they are, and of the values once they are moved and scaled to the promised mean and deviation.
  double mean = 0;
  double deviation = 0;
  double log10_p_as_they_are = 0;
  double log10_p_rescaled = 0;
};

ValueProfile profile_values(const SampleMatrix& matrix, const Expectation& expectation);

}  // namespace rngscope
