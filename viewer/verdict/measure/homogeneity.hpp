// Whether some draws, launches or threads have another distribution than the rest.
#pragma once

#include "verdict/runs/sample_matrix.hpp"

namespace rngscope {

// Each names its most unusual part, with a p-value that allows for the others.
struct Homogeneity {
  // A G test of each part's sixteenths against those of the whole matrix.
  struct Part {
    std::size_t first = 0;
    std::size_t end = 0;
    double log10_p = 0;
  };
  Part rows;
  Part threads;

  // How often one bit is set in one row, against all the rows.
  struct BitInRow {
    std::size_t row = 0;
    int bit = 0;
    double share = 0;
    double log10_p = 0;
  } bit_in_row;
};

Homogeneity compare_parts(const SampleMatrix& matrix);

}  // namespace rngscope
