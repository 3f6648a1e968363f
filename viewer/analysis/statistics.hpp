#pragma once

#include <cmath>
#include <span>
#include <string>
#include <vector>

#include "engine/samples.hpp"

namespace rngscope {

// Twice this is a count's share of the likelihood-ratio statistic G.
RNGSCOPE_ANYWHERE double surprise(double observed, double expected) {
  if (observed <= 0) return expected;
  const double value = observed * log1p((observed - expected) / expected) - (observed - expected);
  return value > 0 ? value : 0;
}

// A count's distance from chance in standard deviations, by the signed root of its deviance. Unlike
// (observed - expected) / sqrt(expected), it stays calm when few are expected.
RNGSCOPE_ANYWHERE double poisson_sigmas(double observed, double expected) {
  return copysign(sqrt(2 * surprise(observed, expected)), observed - expected);
}

RNGSCOPE_ANYWHERE double binomial_sigmas(double observed, double trials, double probability) {
  const double expected = trials * probability;
  return copysign(sqrt(2 * (surprise(observed, expected) + surprise(trials - observed, trials - expected))),
                  observed - expected);
}

// The count that lies `sigmas` from chance, as binomial_sigmas measures it.
double binomial_count_at(double sigmas, double trials, double probability);

double normal_below(double z);

// The distance that the furthest of `cells` healthy cells passes one time in a hundred.
double furthest_by_chance(double cells);

struct ChiSquare {
  double statistic = 0;
  int degrees = 0;  // 0 when there are too few samples for the test.

  double log10_p() const;       // Of a statistic at least this large.
  double log10_p_even() const;  // Of one at most this large.
};

// Pearson's test. Neighbouring bins are joined until each expects `fewest` or more.
ChiSquare chi_square(std::span<const double> observed, std::span<const double> expected, double fewest = 5);

// log10 of the exact chance of `count` or more, and of `count` or fewer.
double log10_binomial_at_least(double count, double trials, double probability);
double log10_binomial_at_most(double count, double trials, double probability);

// log10 of the chance that a normal lies above `z`.
double log10_normal_above(double z);

// log10 of the regularised incomplete gamma functions, also where they underflow a double.
double log10_gamma_upper(double shape, double x);
double log10_gamma_lower(double shape, double x);

// "p = 0.54", "p = 3e-12" or "p < 1e-300".
std::string describe_p(double log10_p);

// The group of each entry, when neighbours are joined until each group's total reaches `least`.
std::vector<std::size_t> join_neighbours(std::span<const double> totals, double least);

}  // namespace rngscope
