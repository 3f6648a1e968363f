// How many samples repeat an earlier one by chance.
#pragma once

#include <vector>

#include "analysis/expectation.hpp"

namespace rngscope {

struct Repeats {
  double mean = 0;
  double variance = 0;
};

// Among `samples` draws from `values` equally likely values.
Repeats repeats_among(double samples, double values);

// The repeats that a promise allows. For floats that is a whole stretch of counts.
class BirthdayModel {
 public:
  explicit BirthdayModel(const Expectation& expectation);

  // When the samples use all the resolution of their type.
  Repeats fewest(double samples) const;

  // When they are made as coarsely as is usual: floats from 23 random bits.
  Repeats most(double samples) const;

 private:
  // Values that are about equally likely.
  struct Stretch {
    double chance;
    double values;
  };

  std::vector<Stretch> stretches_;
  double coarsest_values_ = 0;  // 0 for whole numbers.
};

}  // namespace rngscope
