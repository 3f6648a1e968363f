// Relations between near neighbours that are too rare, too fine or too short for a 16 x 16 table to show.
#pragma once

#include "verdict/runs/sample_matrix.hpp"

namespace rngscope {

// Each gives its most unusual offset, with a p-value that allows for the others.

// Whether neighbours are exactly equal more or less often than distant samples are.
struct EqualNeighbours {
  Offset offset;
  double near = 0;
  double distant = 0;  // Among as many pairs, of the same samples.
  double log10_p = 0;
};
EqualNeighbours count_equal_neighbours(const SampleMatrix& matrix);

// The sign test: whether the second of two neighbours is the larger as often as the smaller.
struct Trend {
  Offset offset;
  double rises = 0;
  double falls = 0;
  double log10_p = 0;
};
Trend measure_trend(const SampleMatrix& matrix);

// G tests on 256 x 256 tables of pairs, and of triples as their first two members against their last.
struct Lattice {
  Offset offset;
  bool of_triples = false;
  double log10_p = 0;
};
Lattice look_for_lattices(const SampleMatrix& matrix);

}  // namespace rngscope
