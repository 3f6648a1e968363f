#include "promise/distribution.hpp"

#include <algorithm>
#include <boost/math/distributions/binomial.hpp>
#include <boost/math/distributions/exponential.hpp>
#include <boost/math/distributions/lognormal.hpp>
#include <boost/math/distributions/normal.hpp>
#include <boost/math/distributions/poisson.hpp>
#include <boost/math/distributions/uniform.hpp>
#include <cmath>
#include <limits>
#include <span>

namespace rngscope {
namespace {

namespace math = boost::math;
using Policy = math::policies::policy<math::policies::promote_double<false>,
                                      math::policies::overflow_error<math::policies::ignore_error>>;

constexpr double infinity = std::numeric_limits<double>::infinity();

// Boost.Math has no table of weights. A flat range of whole numbers is its uniform, cut into steps.
double ask_boost(const Distribution& distribution, const auto& question) {
  const std::vector<double>& p = distribution.parameters;
  switch (distribution.family) {
    case Family::poisson: return question(math::poisson_distribution<double, Policy>(p[0]));
    case Family::binomial: return question(math::binomial_distribution<double, Policy>(p[0], p[1]));
    case Family::normal: return question(math::normal_distribution<double, Policy>(p[0], p[1]));
    case Family::exponential: return question(math::exponential_distribution<double, Policy>(p[0]));
    case Family::lognormal: return question(math::lognormal_distribution<double, Policy>(p[0], p[1]));
    default:
      return question(math::uniform_distribution<double, Policy>(
          distribution.lowest(), distribution.highest() + (distribution.continuous() ? 0 : 1)));
  }
}

std::span<const double> running_totals(const Distribution& weights) {
  return std::span(weights.parameters).subspan(1);
}

// Boost's distribution function counts x itself, which matters only to the families of counts.
double last_value_below(const Distribution& distribution, double x) {
  if (distribution.continuous()) return x;
  return std::ceil(x) - (distribution.flat() ? 0 : 1);
}

// The mean of (value - centre)^power over a table of weights.
double weighted_moment(const Distribution& weights, double centre, int power) {
  double sum = 0;
  for (std::size_t at = 0; at < running_totals(weights).size(); ++at) {
    const double value = weights.lowest() + static_cast<double>(at);
    sum += (weights.below(value + 1) - weights.below(value)) * std::pow(value - centre, power);
  }
  return sum;
}

// The last whole number from `low` to `high` for which `holds` is true, by bisection.
double last_whole_number(double low, double high, const auto& holds) {
  while (low < high) {
    const double middle = std::ceil(low + (high - low) / 2);
    holds(middle) ? low = middle : high = middle - 1;
  }
  return low;
}

// For a Poisson count, which has no highest value, this lies far beyond any that will occur.
double search_limit(const Distribution& distribution) {
  return std::isfinite(distribution.highest()) ? distribution.highest()
                                               : std::ceil(2 * distribution.mean() + 1000);
}

}  // namespace

double Distribution::lowest() const {
  switch (family) {
    case Family::integers:
    case Family::weights:
    case Family::uniform: return parameters[0];
    case Family::normal: return -infinity;
    default: return 0;
  }
}

double Distribution::highest() const {
  switch (family) {
    case Family::bits: return 0x1p32 - 1;
    case Family::integers:
    case Family::uniform: return parameters[1];
    case Family::binomial: return parameters[0];
    case Family::weights: return parameters[0] + static_cast<double>(parameters.size()) - 2;
    default: return infinity;
  }
}

double Distribution::below(double x) const {
  if (x <= lowest()) return 0;
  if (x > highest() || x == infinity) return 1;
  const double last = last_value_below(*this, x);
  if (family == Family::weights)
    return running_totals(*this)[static_cast<std::size_t>(last - lowest())] / parameters.back();
  return ask_boost(*this, [&](const auto& law) { return cdf(law, last); });
}

double Distribution::at_or_above(double x) const {
  if (x <= lowest() || x > highest() || x == infinity || family == Family::weights) return 1 - below(x);
  return ask_boost(*this, [&](const auto& law) { return cdf(complement(law, last_value_below(*this, x))); });
}

double Distribution::lower_quantile(double chance) const {
  if (continuous()) return ask_boost(*this, [&](const auto& law) { return quantile(law, chance); });
  return last_whole_number(lowest(), search_limit(*this), [&](double x) { return below(x) <= chance; });
}

double Distribution::upper_quantile(double chance) const {
  if (continuous())
    return ask_boost(*this, [&](const auto& law) { return quantile(complement(law, chance)); });
  return 1 +
         last_whole_number(lowest(), search_limit(*this), [&](double x) { return at_or_above(x) > chance; });
}

double Distribution::mean() const {
  if (family == Family::weights) return weighted_moment(*this, 0, 1);
  if (flat()) return (lowest() + highest()) / 2;
  return ask_boost(*this, [](const auto& law) { return math::mean(law); });
}

double Distribution::variance() const {
  if (family == Family::weights) return weighted_moment(*this, mean(), 2);
  const double smooth = ask_boost(*this, [](const auto& law) { return math::variance(law); });
  return flat() && !continuous() ? smooth - 1.0 / 12 : smooth;
}

}  // namespace rngscope
