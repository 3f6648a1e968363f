#include "analysis/birthday.hpp"

#include <algorithm>
#include <cmath>

namespace rngscope {

Repeats repeats_among(double samples, double values) {
  const double load = samples / values;
  const double log_missed = samples * std::log1p(-1 / values);
  // The exact mean loses its digits when repeats are rare, and the first terms of its series do not.
  const double mean = load < 1e-3 ? std::max(samples - 1, 0.0) * load / 2 * (1 - load / 3)
                                  : samples + values * std::expm1(log_missed);
  const double empty = std::exp(log_missed);
  return {mean,
          load < 0.02 ? mean * (1 - 4 * load / 3) : std::max(values * empty * (1 - (1 + load) * empty), 0.0)};
}

BirthdayModel::BirthdayModel(const Expectation& expectation) {
  const auto& [distribution, precision] = expectation.promise();
  if (!distribution.continuous() && distribution.flat()) {
    stretches_ = {{1, 1 / expectation.match_chance()}};
  } else if (!distribution.continuous()) {
    for (const double chance : expectation.fine_shares().chance) stretches_.push_back({chance, 1});
  } else {
    coarsest_values_ = 1 / expectation.match_chance();
    // Floats are evenly spaced within a power of two, and an eighth of one is about evenly likely. No
    // sampler that starts from 32 bits makes a value rarer than 2^-32.
    for (int exponent = -126; exponent < 127; ++exponent) {
      for (int eighth = 8; eighth < 16; ++eighth) {
        const double width = std::ldexp(1, exponent - 3);
        const double near = width * eighth;
        const double values = width / std::max(precision.binary_step(near), precision.decimal_step(near));
        for (const double from : {near, -near - width}) {
          const double chance = distribution.below(from + width) - distribution.below(from);
          if (chance > 0x1p-32) stretches_.push_back({chance, std::min(values, chance * 0x1p32)});
        }
      }
    }
  }
}

Repeats BirthdayModel::fewest(double samples) const {
  if (stretches_.size() == 1) return repeats_among(samples, stretches_.front().values);
  Repeats sum;
  for (const auto& [chance, values] : stretches_) {
    const double load = samples * chance / values;
    const double repeats = values * (load + std::expm1(-load));
    // Once most values have been seen, only the few that are still missing vary.
    sum = {sum.mean + repeats, sum.variance + std::min(repeats, values * std::exp(-load))};
  }
  return sum;
}

Repeats BirthdayModel::most(double samples) const {
  return coarsest_values_ != 0 ? repeats_among(samples, coarsest_values_) : fewest(samples);
}

}  // namespace rngscope
