#pragma once

#include <cstdint>
#include <vector>

namespace rngscope {

enum class Family : std::uint8_t {
  bits,         // 32 fair bits.
  integers,     // The lowest and the highest.
  poisson,      // The mean.
  binomial,     // The number of trials, and the chance of each.
  weights,      // The first value, then the running totals of the weights.
  uniform,      // The two ends.
  normal,       // The mean and the standard deviation.
  exponential,  // The rate.
  lognormal,    // The mean and the standard deviation of the logarithm.
};

// A probability distribution. Pictures and tests know it only through these functions, so each of
// them works for every family.
struct Distribution {
  Family family = Family::bits;
  std::vector<double> parameters;  // See Family.

  bool operator==(const Distribution&) const = default;

  bool continuous() const { return family >= Family::uniform; }
  bool flat() const {
    return family == Family::bits || family == Family::integers || family == Family::uniform;
  }

  // The ends of the values that can occur, which may be infinite.
  double lowest() const;
  double highest() const;

  // The chance of a value below x, and of one at or above it. Each keeps its digits far into its own tail.
  double below(double x) const;
  double at_or_above(double x) const;

  // Where `below` and `at_or_above` reach `chance`. Whole numbers are rounded towards the tail.
  double lower_quantile(double chance) const;
  double upper_quantile(double chance) const;

  double mean() const;
  double variance() const;
};

inline Distribution integers_between(double lowest, double highest) {
  return {Family::integers, {lowest, highest}};
}
inline Distribution unit_uniform() { return {Family::uniform, {0, 1}}; }
inline Distribution standard_normal() { return {Family::normal, {0, 1}}; }

}  // namespace rngscope
