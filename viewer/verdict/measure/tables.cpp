#include "verdict/measure/tables.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>

namespace rngscope {
namespace {

constexpr double fewest_expected = 30;

ChiSquare g_statistic(std::span<const double> observed, std::span<const double> expected,
                      std::size_t degrees) {
  if (degrees == 0) return {};
  double statistic = 0;
  double excess = 0;
  for (std::size_t cell = 0; cell < observed.size(); ++cell) {
    if (expected[cell] <= 0) continue;
    statistic += 2 * surprise(observed[cell], expected[cell]);
    excess += 1 / (6 * expected[cell]);
  }
  return {statistic / (1 + excess / static_cast<double>(degrees)), static_cast<int>(degrees)};
}

template <class Count>
std::array<std::vector<double>, 2> marginals(std::size_t side, std::span<const Count> table) {
  std::array sums{std::vector<double>(side), std::vector<double>(side)};
  for (std::size_t row = 0; row < side; ++row) {
    for (std::size_t column = 0; column < side; ++column) {
      sums[0][row] += table[row * side + column];
      sums[1][column] += table[row * side + column];
    }
  }
  return sums;
}

}  // namespace

ChiSquare goodness_of_fit(std::span<const double> observed, std::span<const double> expected,
                          std::span<const double> slack) {
  const std::vector<std::size_t> groups = join_neighbours(expected, fewest_expected);
  std::vector<double> joined_observed(groups.back() + 1);
  std::vector<double> joined_expected(groups.back() + 1);
  std::vector<double> joined_slack(groups.back() + 1);
  for (std::size_t bin = 0; bin < groups.size(); ++bin) {
    if (!slack.empty()) joined_slack[groups[bin]] = std::max(joined_slack[groups[bin]], slack[bin]);
    joined_observed[groups[bin]] += observed[bin];
    joined_expected[groups[bin]] += expected[bin];
  }
  ChiSquare fit = g_statistic(joined_observed, joined_expected, groups.back());
  for (std::size_t group = 0; group < joined_slack.size() && fit.degrees != 0; ++group)
    fit.statistic =
        std::max(fit.statistic - joined_slack[group] * joined_slack[group] / joined_expected[group], 0.0);
  return fit;
}

double log10_among(double log10_p, double comparisons) {
  return std::min(log10_p + std::log10(std::max(comparisons, 1.0)), 0.0);
}

PairTable::PairTable(std::size_t side, std::span<const std::uint32_t> counts) : PairTable(side) {
  const auto [rows, columns] = marginals(side, counts);
  const double total = std::max(std::reduce(rows.begin(), rows.end()), 1.0);
  for (std::size_t cell = 0; cell < side * side; ++cell) {
    observed_[cell] = counts[cell];
    expected_[cell] = rows[cell / side] * columns[cell % side] / total;
  }
}

PairTable& PairTable::operator+=(const PairTable& other) {
  for (std::size_t cell = 0; cell < observed_.size(); ++cell) {
    observed_[cell] += other.observed_[cell];
    expected_[cell] += other.expected_[cell];
  }
  return *this;
}

ChiSquare PairTable::independence() const {
  const auto [rows, columns] = marginals(side_, std::span(observed_));
  const double least = std::max(std::sqrt(fewest_expected * std::reduce(rows.begin(), rows.end())), 1.0);
  const std::vector<std::size_t> row_groups = join_neighbours(rows, least);
  const std::vector<std::size_t> column_groups = join_neighbours(columns, least);
  const std::size_t width = column_groups.back() + 1;
  std::vector<double> observed((row_groups.back() + 1) * width);
  std::vector<double> expected(observed.size());
  for (std::size_t cell = 0; cell < observed_.size(); ++cell) {
    const std::size_t joined = row_groups[cell / side_] * width + column_groups[cell % side_];
    observed[joined] += observed_[cell];
    expected[joined] += expected_[cell];
  }
  return g_statistic(observed, expected, row_groups.back() * column_groups.back());
}

double log10_binomial_either_side(double count, double trials, double probability, double slack) {
  const double tail = count > trials * probability
                          ? log10_binomial_at_least(count, trials, probability + slack)
                          : log10_binomial_at_most(count, trials, std::max(probability - slack, 0.0));
  return std::min(tail + std::log10(2), 0.0);
}

double log10_deviation(double deviation, double variance) {
  if (variance <= 0) return 0;
  return std::min(
      log10_normal_above(poisson_sigmas(variance + std::max(std::abs(deviation) - 0.5, 0.0), variance)) +
          std::log10(2),
      0.0);
}

}  // namespace rngscope
