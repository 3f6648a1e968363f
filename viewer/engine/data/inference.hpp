// What a file's numbers plainly are, where nobody has said.
#pragma once

#include "engine/data/number_array.hpp"
#include "promise/promise.hpp"

namespace rngscope {

// Whether 64-bit integers need their upper halves.
bool holds_wide_words(const NumberArray& array);

struct InferredDistribution {
  Distribution distribution;
  bool fitted = false;  // It is only the best fit, so a misfit is no sign of a flaw.
};

// Throws a DataQuestion unless one distribution with round parameters stands out.
InferredDistribution infer_distribution(const NumberArray& array);

// For floats: their type's precision, and any rounding to decimals.
Precision infer_precision(const NumberArray& array);

}  // namespace rngscope
