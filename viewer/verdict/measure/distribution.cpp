#include "verdict/measure/distribution.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <mutex>
#include <numeric>

#include "base/parallel.hpp"
#include "base/vectorised.hpp"
#include "verdict/measure/tables.hpp"

namespace rngscope {
namespace {

double sum(std::span<const double> values) { return std::accumulate(values.begin(), values.end(), 0.0); }

// Observed counts, beside what the promise expects of them.
struct Table {
  Table(std::span<const double> counts, const Shares& shares, double resolution)
      : observed(counts.begin(), counts.end()), total(sum(counts)) {
    for (std::size_t cell = 0; cell < counts.size(); ++cell) {
      expected.push_back(total * shares.chance[cell]);
      slack.push_back(total * std::max(shares.slack[cell], resolution));
    }
  }

  double log10_p() const { return goodness_of_fit(observed, expected, slack).log10_p(); }

  double log10_p_in(std::size_t bins) const {
    std::vector<std::vector<double>> joined(3, std::vector<double>(bins));
    for (std::size_t cell = 0; cell < observed.size(); ++cell) {
      const std::size_t bin = cell * bins / observed.size();
      joined[0][bin] += observed[cell];
      joined[1][bin] += expected[cell];
      joined[2][bin] = std::max(joined[2][bin], 2 * slack[cell]);
    }
    return goodness_of_fit(joined[0], joined[1], joined[2]).log10_p();
  }

  // The cell that is furthest from chance, and its exact binomial p-value.
  std::pair<std::size_t, double> worst_cell() const {
    std::pair<double, std::size_t> worst{0, 0};
    for (std::size_t cell = 0; cell < observed.size(); ++cell) {
      const double nearest =
          std::clamp(observed[cell], expected[cell] - slack[cell], expected[cell] + slack[cell]);
      const double gap = observed[cell] - nearest;
      // The deviance is at most twice Pearson's term, which is quicker to work out.
      if (gap == 0 || 2 * gap * gap < worst.first * nearest) continue;
      worst = std::max(worst, {2 * surprise(observed[cell], std::max(nearest, 1e-9)), cell});
    }
    const std::size_t cell = worst.second;
    const double log10_p =
        log10_binomial_either_side(observed[cell], total, expected[cell] / total, slack[cell] / total);
    return {cell, log10_among(log10_p, static_cast<double>(observed.size()))};
  }

  // The run of neighbouring cells that lies furthest from chance.
  std::pair<std::size_t, std::size_t> worst_stretch() const {
    std::tuple<double, std::size_t, std::size_t> worst{0, 0, 1};
    for (std::size_t first = 0; first < observed.size(); ++first) {
      double count = 0;
      double due = 0;
      for (std::size_t end = first + 1; end <= observed.size() && (due += expected[end - 1]) < 0.6 * total;
           ++end) {
        count += observed[end - 1];
        const double sigmas = std::abs(binomial_sigmas(count, total, std::max(due / total, 1e-15)));
        if (sigmas > std::get<0>(worst) * 1.0001) worst = {sigmas, first, end};
      }
    }
    return {std::get<1>(worst), std::get<2>(worst)};
  }

  // The fit when each cell's expected count is multiplied by its weight, and those with no weight are left
  // out.
  double log10_p_weighted(const std::vector<double>& weights) const {
    std::vector<double> counts;
    std::vector<double> due;
    for (std::size_t cell = 0; cell < observed.size(); ++cell) {
      if (weights[cell] == 0) continue;
      counts.push_back(observed[cell]);
      due.push_back(expected[cell] * weights[cell]);
    }
    if (due.empty()) return 0;
    const double scale = sum(counts) / sum(due);
    for (double& one : due) one *= scale;
    return goodness_of_fit(counts, due).log10_p();
  }

  std::vector<double> observed;
  std::vector<double> expected;
  std::vector<double> slack;
  double total;
};

// A model that cannot apply at all.
constexpr double no_fit = -300;

void fit_modulo(const Table& table, const Binning& binning, HistogramFit& fit) {
  // The step lies where the excess, summed from the left, is greatest.
  std::pair<double, std::size_t> peak{0, 0};
  double excess = 0;
  for (std::size_t cell = 0; cell + 1 < table.observed.size(); ++cell)
    peak = std::max(peak, {excess += table.observed[cell] - table.expected[cell], cell + 1});
  const std::size_t step = peak.second;
  fit.log10_p_as_modulo = no_fit;
  if (step == 0) return;
  std::vector<double> weights(table.observed.size());
  // In cells of several values the step may fall inside one.
  const std::size_t margin = binning.width > 1 ? 1 : 0;
  for (const auto& [first, end] :
       {std::pair{std::size_t{0}, step - margin}, {step + margin, weights.size()}}) {
    const auto part = [&](const std::vector<double>& counts) {
      return sum(std::span(counts).subspan(first, end - first));
    };
    std::fill(weights.begin() + static_cast<std::ptrdiff_t>(first),
              weights.begin() + static_cast<std::ptrdiff_t>(end),
              part(table.observed) / part(table.expected));
  }
  fit.log10_p_as_modulo = table.log10_p_weighted(weights);
  fit.favoured_below = binning.first_value_in(static_cast<std::uint32_t>(step));
}

double fit_rounding(const Table& table, const Binning& binning) {
  if (table.observed.size() < 3) return no_fit;
  std::vector<double> weights(table.observed.size(), 1);
  weights.front() -= 0.5 / binning.width;
  weights.back() -= 0.5 / (binning.edge(binning.cells) - binning.edge(binning.cells - 1));
  return table.log10_p_weighted(weights);
}

}  // namespace

DistributionTest::DistributionTest(const Expectation& expectation)
    : expectation_(expectation),
      cells_(expectation.binning().cells),
      fine_(expectation.binning().fine_cells()),
      tails_(tails_of(expectation)),
      in_tails_(tails_.size()) {}

void DistributionTest::add(const CountedValues& counted) {
  std::ranges::transform(cells_, counted.cells, cells_.begin(), std::plus());
  std::ranges::transform(in_tails_, counted.tails, in_tails_.begin(), std::plus());
}

void DistributionTest::add(const SampleMatrix& matrix) {
  std::mutex merging;
  const auto size = static_cast<std::int64_t>(matrix.size());
  in_parallel(size, std::max<std::int64_t>(size / 8, 1 << 16), [&](std::int64_t first, std::int64_t end) {
    const Binning binning = expectation_.binning();
    std::vector<std::uint32_t> fine(fine_.size());
    std::array<double, 32> ones{};
    const std::uint32_t* const bits = matrix.bits();
    vectorised([&] { count_bits(end - first, [&](std::size_t at) { return bits[first + at]; }, ones); });
    for (std::int64_t at = first; at < end; ++at) ++fine[binning.fine_cell(bits[at])];

    const std::scoped_lock lock(merging);
    std::ranges::transform(fine_, fine, fine_.begin(), std::plus());
    std::ranges::transform(ones_, ones, ones_.begin(), std::plus());
  });
}

HistogramFit DistributionTest::fit_histogram() const {
  const Binning& binning = expectation_.binning();
  const Table table(cells_, expectation_.cell_shares(), expectation_.resolution());
  if (table.total == 0) return {};
  HistogramFit fit{.samples = table.total, .log10_p = table.log10_p()};
  // A gentle slope shows sooner in a few wide bins.
  fit.log10_p_in_parts = log10_among(
      std::min({table.worst_cell().second, table.log10_p_in(2), table.log10_p_in(4), table.log10_p_in(16)}),
      4);
  const auto [first, end] = table.worst_stretch();
  const auto part = [&](const std::vector<double>& counts) {
    return sum(std::span(counts).subspan(first, end - first));
  };
  fit.worst = {first == 0 ? -HUGE_VAL : binning.first_value_in(static_cast<std::uint32_t>(first)),
               end == binning.cells ? HUGE_VAL : binning.first_value_in(static_cast<std::uint32_t>(end)),
               part(table.observed), part(table.expected)};

  // Counts are whole numbers, so with few cells a perfect fit is not so rare: allow each to be one out.
  ChiSquare lenient = fit.evenness = chi_square(table.observed, table.expected, 30);
  for (const double due : table.expected) lenient.statistic += 1 / std::max(due, 30.0);
  fit.log10_p_too_even = lenient.log10_p_even();

  if (expectation_.distribution().family != Family::integers) return fit;
  fit_modulo(table, binning, fit);
  fit.log10_p_as_rounding = fit_rounding(table, binning);
  return fit;
}

FineFit DistributionTest::fit_fine_cells() const {
  const Binning& binning = expectation_.binning();
  const Table table(fine_, expectation_.fine_shares(), expectation_.resolution());
  const auto count_in = [&](std::size_t cell) {
    const auto number = static_cast<std::uint32_t>(cell);
    return ValueCount{cell == 0 ? -HUGE_VAL : binning.first_value_in_fine(number),
                      cell + 1 == fine_.size() ? HUGE_VAL : binning.first_value_in_fine(number + 1),
                      fine_[cell], table.expected[cell]};
  };
  const auto [worst, log10_p_worst] = table.worst_cell();
  FineFit fit{table.log10_p(), log10_p_worst, count_in(worst)};

  // The empty cell that expects the most, even with all its slack taken off.
  const auto least_due = [&](std::size_t cell) {
    return fine_[cell] == 0 ? table.expected[cell] - table.slack[cell] : 0;
  };
  std::size_t emptiest = 0;
  for (std::size_t cell = 1; cell < fine_.size(); ++cell)
    emptiest = least_due(cell) > least_due(emptiest) * 1.001 + 1e-9 ? cell : emptiest;
  if (least_due(emptiest) <= 0) return fit;
  for (std::size_t cell = 0; cell < fine_.size(); ++cell)
    fit.empty_cells += 2 * least_due(cell) > least_due(emptiest) ? 1 : 0;
  fit.first_empty = count_in(emptiest);
  fit.log10_p_empty = log10_among(-least_due(emptiest) / std::log(10), static_cast<double>(fine_.size()));
  return fit;
}

BitBalance DistributionTest::balance_bits() const {
  const Binning& binning = expectation_.binning();
  // In a small range, and at the top of a float or a large range, lopsided bits are only the histogram again.
  const int bits =
      binning.kind == Reading::bits ? 32 : binning.bits() - (binning.kind == Reading::reals ? 10 : 8);
  const double samples = sum(fine_);
  const double step = expectation_.coarsest_step();
  BitBalance balance;
  for (int bit = 0; bit < bits; ++bit) {
    // A bit below the spacing of the stored values says nothing. Rounding may move any sample by that
    // spacing, which flips a higher bit that much less often.
    if (std::ldexp(1, bit) < step) continue;
    const double slack =
        binning.holds_floats() ? std::max(0.45 * std::ldexp(step, -bit), binning.flat ? 0 : 0x1p-12) : 0;
    const double due = expectation_.chance_of_one(bit);
    const double log10_p = log10_among(log10_binomial_either_side(ones_[bit], samples, due, slack), bits);
    const bool stuck = log10_p < 0 && (ones_[bit] == 0 || ones_[bit] == samples);
    if (stuck) balance.stuck.push_back(bit);
    if (stuck ? balance.stuck.size() == 1 : balance.stuck.empty() && log10_p < balance.log10_p) {
      balance.bit = bit;
      balance.share = ones_[bit] / samples;
      balance.due = due;
    }
    balance.log10_p = std::min(balance.log10_p, log10_p);
  }
  return balance;
}

std::optional<TailFit> DistributionTest::fit_tails() const {
  if (tails_.empty()) return std::nullopt;
  const Binning& binning = expectation_.binning();
  const double total = sum(cells_);
  std::pair<double, std::size_t> worst{0, 0};
  for (std::size_t at = 0; at < tails_.size(); ++at)
    worst = std::min(
        worst, {log10_binomial_either_side(in_tails_[at], total, tails_[at].chance, tails_[at].slack), at});
  const Tail& tail = tails_[worst.second];
  return TailFit{binning.holds_floats() ? std::bit_cast<float>(tail.edge)
                                        : static_cast<double>(binning.lowest + tail.edge),
                 tail.upper, in_tails_[worst.second], total * tail.chance,
                 log10_among(worst.first, static_cast<double>(tails_.size()))};
}

}  // namespace rngscope
