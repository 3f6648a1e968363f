#include "analysis/statistics.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <boost/math/special_functions/beta.hpp>
#include <boost/math/special_functions/erf.hpp>
#include <boost/math/special_functions/gamma.hpp>
#include <cmath>
#include <numbers>
#include <vector>

namespace rngscope {
namespace {

using Doubles =
    boost::math::policies::policy<boost::math::policies::promote_double<false>,
                                  boost::math::policies::overflow_error<boost::math::policies::ignore_error>>;

constexpr double smallest_exact = 1e-290;

double log10_gamma_front(double shape, double x) {
  return (shape * std::log(x) - x - boost::math::lgamma(shape, Doubles())) / std::numbers::ln10;
}

}  // namespace

double binomial_count_at(double sigmas, double trials, double probability) {
  double near = trials * probability;
  double far = sigmas < 0 ? 0 : trials;
  for (int step = 0; step < 48; ++step) {
    const double middle = (near + far) / 2;
    (std::abs(binomial_sigmas(middle, trials, probability)) < std::abs(sigmas) ? near : far) = middle;
  }
  return near;
}

double normal_below(double z) { return std::erfc(-z / std::numbers::sqrt2) / 2; }

double furthest_by_chance(double cells) {
  return std::numbers::sqrt2 * boost::math::erfc_inv(0.01 / std::max(cells, 1.0), Doubles());
}

double ChiSquare::log10_p() const {
  return degrees == 0 ? 0 : log10_gamma_upper(degrees / 2.0, statistic / 2);
}
double ChiSquare::log10_p_even() const {
  return degrees == 0 ? 0 : log10_gamma_lower(degrees / 2.0, statistic / 2);
}

std::vector<std::size_t> join_neighbours(std::span<const double> totals, double least) {
  std::vector<std::size_t> groups;
  std::size_t group = 0;
  double held = 0;
  for (const double total : totals) {
    if (held >= least) ++group, held = 0;
    groups.push_back(group);
    held += total;
  }
  if (held < least && group > 0) std::ranges::replace(groups, group, group - 1);
  return groups;
}

ChiSquare chi_square(std::span<const double> observed, std::span<const double> expected, double fewest) {
  struct Group {
    double observed = 0;
    double expected = 0;
  };
  const std::vector<std::size_t> group_of = join_neighbours(expected, fewest);
  if (group_of.empty()) return {};
  std::vector<Group> groups(group_of.back() + 1);
  for (std::size_t bin = 0; bin < observed.size(); ++bin) {
    groups[group_of[bin]].observed += observed[bin];
    groups[group_of[bin]].expected += expected[bin];
  }
  if (groups.front().expected < fewest) return {};
  ChiSquare result{.degrees = static_cast<int>(groups.size()) - 1};
  for (const Group& group : groups)
    result.statistic += std::pow(group.observed - group.expected, 2) / group.expected;
  return result;
}

double log10_binomial_at_least(double count, double trials, double probability) {
  if (count <= 0 || probability >= 1) return 0;
  // Past what a double holds, Chernoff's bound is within a few of the true exponent.
  const double sigmas = binomial_sigmas(count, trials, probability);
  if (sigmas > 36) return -sigmas * sigmas / 2 / std::numbers::ln10;
  return sigmas < -9 ? 0 : std::log10(boost::math::ibeta(count, trials - count + 1, probability, Doubles()));
}

double log10_binomial_at_most(double count, double trials, double probability) {
  return log10_binomial_at_least(trials - count, trials, 1 - probability);
}

double log10_normal_above(double z) {
  return z < 1 ? std::log10(normal_below(-z)) : log10_gamma_upper(0.5, z * z / 2) - std::log10(2);
}

// So far out, the first terms of each function's continued fraction or series are enough.
double log10_gamma_upper(double shape, double x) {
  const double value = boost::math::gamma_q(shape, x, Doubles());
  return value > smallest_exact ? std::log10(value) : log10_gamma_front(shape, x) - std::log10(x + 1 - shape);
}

double log10_gamma_lower(double shape, double x) {
  x = std::max(x, smallest_exact);
  const double value = boost::math::gamma_p(shape, x, Doubles());
  return value > smallest_exact ? std::log10(value)
                                : log10_gamma_front(shape, x) - std::log10(shape * (1 - x / (shape + 1)));
}

std::string describe_p(double log10_p) {
  if (log10_p < -300) return "p < 1e-300";
  const double p = std::pow(10, log10_p);
  if (p > 0.9995) return "p > 0.999";
  return p >= 0.001 ? fmt::format("p = {:.3f}", p) : fmt::format("p = {:.0e}", p);
}

}  // namespace rngscope
