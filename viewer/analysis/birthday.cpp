#include "analysis/birthday.hpp"

#include <algorithm>
#include <cmath>

#include "analysis/statistics.hpp"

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

Repeats fewest_repeats(const Binning& binning, double samples) {
  if (binning.promise == Promise::bits) return repeats_among(samples, 0x1p32);
  if (binning.promise == Promise::integers) return repeats_among(samples, binning.range);
  // Each stretch is even enough, and holds 2^20 floats; curand_uniform's are never closer than 2^-32.
  const bool normal = binning.promise == Promise::normal;
  Repeats sum;
  for (int exponent = normal ? 2 : -1; exponent > -20; --exponent) {
    for (int eighth = 0; eighth < 8; ++eighth) {
      const double width = std::ldexp(1, exponent - 3);
      const double from = width * (8 + eighth);
      const double share = normal ? 2 * (normal_below(-from) - normal_below(-from - width)) : width;
      const double values = normal ? 0x1p21 : std::min(0x1p20, width * 0x1p32);
      const double load = samples * share / values;
      const double repeats = values * (load + std::expm1(-load));
      sum = {sum.mean + repeats, sum.variance + repeats};
    }
  }
  return sum;
}

Repeats most_repeats(const Binning& binning, double samples) {
  // The rounding in any arithmetic on floats merges some more.
  return is_real(binning.promise) ? repeats_among(samples, 1 << (uniform_bits - 1))
                                  : fewest_repeats(binning, samples);
}

}  // namespace rngscope
