// Whether samples depend on their partners, against the distribution that was observed.
#pragma once

#include <vector>

#include "verdict/measure/pair_counts.hpp"

namespace rngscope {

struct DependenceAtOffset {
  Offset offset;
  std::vector<std::pair<std::size_t, PairDependence>> single_rows;
  PairDependence single_rows_pooled;
  PairDependence all_pooled;  // Misleads if the draws do not all have one distribution.

  double log10_p() const;
};

// The pooled counts add up from one call to the next.
class DependenceTest {
 public:
  // At lags 1 to 4, at powers of two and at the block size, along thread, draw and launch.
  std::vector<DependenceAtOffset> within(const SampleMatrix& matrix);

  // Each sample against the one in the same place with another seed.
  DependenceAtOffset between(const SampleMatrix& first, const SampleMatrix& second);

 private:
  std::vector<DependenceAtOffset> measure(const SampleMatrix& first, const SampleMatrix& second,
                                          const std::vector<Offset>& offsets);

  std::vector<std::pair<PairCounts, PairCounts>> pooled_;  // Of the single rows and of all, for each offset.
};

}  // namespace rngscope
