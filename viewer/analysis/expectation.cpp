#include "analysis/expectation.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

namespace rngscope {
namespace {

constexpr double coarsest_uniform = 0x1p-23;

}  // namespace

Expectation::Expectation(Promise promise) : promise_(std::move(promise)), binning_(promise_, -1) {
  fine_ = shares_of(
      binning_.fine_cells(), [&](std::uint32_t cell) { return binning_.first_value_in_fine(cell); },
      [&](std::uint32_t word) { return binning_.fine_cell(binning_.fixed_point(word)); });
  for (int bit = 0; bit < binning_.bits(); ++bit) chance_of_one_[bit] = find_chance_of_one(bit);
  match_chance_ = find_match_chance();
}

// Numbers that were rounded in decimal reach an edge once they are nearer to the first decimal beyond it
// than to the one before.
double Expectation::rounding_boundary(double edge, const std::function<bool(float)>& is_beyond) const {
  const Precision& precision = promise_.precision;
  const double step = precision.decimal_step(edge);
  if (step <= precision.binary_step(edge)) return edge;
  double first = std::round(edge / step) * step;
  if (!is_beyond(static_cast<float>(first))) first += step;
  return first - precision.decimal_step(first - step / 20) / 2;
}

double Expectation::stored_below(double edge) const {
  return distribution().below(rounding_boundary(edge, [&](float value) { return value >= edge; }));
}

// A float or a half may have been rounded either way, so any edge may be out by one of its steps.
double Expectation::slack_at(double edge) const {
  if (!distribution().continuous()) return 0;
  const double step = promise_.precision.binary_step(edge);
  return (distribution().below(edge + step) - distribution().below(edge - step)) / 2;
}

Shares Expectation::shares_of(std::uint32_t cells, const EdgeOf& edge_of, const CellOf& cell_of) const {
  Shares shares{std::vector<double>(cells), std::vector<double>(cells)};
  const bool full_precision = promise_.precision == Precision{};
  double below = 0;
  double slack_below = 0;
  for (std::uint32_t cell = 0; cell < cells; ++cell) {
    double up_to = 1;
    double slack_above = 0;
    if (cell + 1 < cells) {
      const double edge = edge_of(cell + 1);
      const auto is_beyond = [&](float value) { return cell_of(std::bit_cast<std::uint32_t>(value)) > cell; };
      up_to = distribution().below(full_precision ? edge : rounding_boundary(edge, is_beyond));
      slack_above = binning_.kind == Reading::uniform && full_precision ? 0 : slack_at(edge);
    }
    shares.chance[cell] = std::max(up_to - below, 0.0);
    if (distribution().family == Family::integers) {
      // A cell holds a whole number of values, so the subtraction's rounding can be taken out.
      const double values = distribution().highest() - distribution().lowest() + 1;
      shares.chance[cell] = std::round(shares.chance[cell] * values) / values;
    }
    below = std::max(below, up_to);
    shares.slack[cell] = std::max(std::exchange(slack_below, slack_above), slack_above);
  }
  return shares;
}

Shares Expectation::cell_shares(int bit) const {
  if (bit >= 0) return {{1 - chance_of_one(bit), chance_of_one(bit)}, {0, 0}};
  Shares shares;
  with_reading(binning_, [&]<Reading How>() {
    shares = shares_of(
        binning_.cells, [&](std::uint32_t cell) { return binning_.first_value_in(cell); },
        [&](std::uint32_t word) { return binning_.cell<How>(word); });
  });
  if (binning_.kind != Reading::uniform) return shares;
  // These edges are floats themselves, so rounding moves them all alike, except at the ends and where
  // the floats' spacing doubles.
  for (std::uint32_t cell = 0; cell < max_cells; ++cell) {
    if (cell == 0 || cell == max_cells - 1 || std::has_single_bit(cell))
      shares.slack[cell] = std::max(shares.slack[cell], 0x1p-24);
  }
  return shares;
}

Shares Expectation::difference_shares(int bit) const {
  Shares single = cell_shares(bit);
  const Binning chosen = binning(bit);
  if (bit < 0 && !chosen.centres_differences()) return single;
  const std::size_t cells = chosen.cells;
  const std::size_t middle = bit < 0 ? cells / 2 : 0;
  Shares steps{std::vector<double>(cells), std::vector<double>(cells)};
  for (std::size_t from = 0; from < cells; ++from) {
    for (std::size_t to = 0; to < cells; ++to) {
      const std::size_t step = (to + middle + cells - from) % cells;
      steps.chance[step] += single.chance[from] * single.chance[to];
      steps.slack[step] += 2 * single.chance[from] * single.slack[to];
    }
  }
  return steps;
}

std::vector<double> Expectation::fine_ranks() const {
  std::vector<double> ranks;
  ranks.reserve(fine_.chance.size());
  double below = 0;
  for (const double chance : fine_.chance) {
    ranks.push_back(below + chance / 2);
    below += chance;
  }
  return ranks;
}

double Expectation::find_chance_of_one(int bit) const {
  if (binning_.kind == Reading::integers && binning_.flat) {
    const std::uint64_t range = binning_.last_index + 1ULL;
    const std::uint64_t run = std::uint64_t{1} << bit;
    const std::uint64_t ones = range / (2 * run) * run + std::max(range % (2 * run), run) - run;
    return static_cast<double>(ones) / static_cast<double>(range);
  }
  // Within one fine cell the density is as good as even.
  if (bit < binning_.fine_shift || binning_.kind == Reading::bits) return 0.5;
  double chance = 0;
  for (std::uint32_t cell = 0; cell < fine_.chance.size(); ++cell)
    chance += fine_.chance[cell] * ((binning_.first_fine + (cell << binning_.fine_shift)) >> bit & 1);
  return chance;
}

double Expectation::resolution() const {
  if (binning_.kind == Reading::bits) return 0;
  // Placing a real number among the cells takes float arithmetic too.
  return binning_.kind == Reading::reals ? 2 * coarsest_uniform : coarsest_uniform;
}

double Expectation::step_at(double value) const {
  return std::max(promise_.precision.binary_step(value), promise_.precision.decimal_step(value));
}

double Expectation::find_match_chance() const {
  if (!distribution().continuous()) {
    if (binning_.flat) return 1 / (binning_.last_index + 1.0);
    return std::inner_product(fine_.chance.begin(), fine_.chance.end(), fine_.chance.begin(), 0.0);
  }
  double heaviest = coarsest_uniform;
  for (std::uint32_t cell = 1; cell < max_cells; ++cell) {
    const double value = binning_.first_value_in(cell);
    heaviest = std::max(heaviest, distribution().below(value + step_at(value)) - distribution().below(value));
  }
  // The rounding in any arithmetic on floats merges some more.
  return std::min(2 * heaviest, 1.0);
}

double Expectation::coarsest_step() const {
  if (!distribution().continuous()) return 0;
  double coarsest = binning_.kind == Reading::uniform ? 1 : 0;
  const double steps_in_a_cell =
      std::ldexp(1, binning_.bits()) / max_cells / (binning_.kind == Reading::reals ? 2 : 1);
  for (std::uint32_t cell = 1; cell + 1 < max_cells; ++cell) {
    const double value = binning_.first_value_in(cell);
    coarsest =
        std::max(coarsest, step_at(value) / (binning_.first_value_in(cell + 1) - value) * steps_in_a_cell);
  }
  return coarsest;
}

}  // namespace rngscope
