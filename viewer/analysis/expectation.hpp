#pragma once

#include <array>
#include <functional>
#include <vector>

#include "analysis/binning.hpp"

namespace rngscope {

// The share of the samples that each cell should get.
struct Shares {
  std::vector<double> chance;
  std::vector<double> slack;  // How far the rounding of stored values alone can move that chance.
};

// What a promise leads one to expect of the cells and bits of a Binning. It all follows from the
// distribution function and from the precision in which the samples were stored.
class Expectation {
 public:
  explicit Expectation(Promise promise);

  const Promise& promise() const { return promise_; }
  const Distribution& distribution() const { return promise_.distribution; }
  const Binning& binning() const { return binning_; }
  Binning binning(int bit) const { return {promise_, bit}; }

  Shares cell_shares(int bit = -1) const;
  Shares difference_shares(int bit) const;  // For Binning::difference_cell, of independent samples.
  const Shares& fine_shares() const { return fine_; }
  double chance_of_one(int bit) const { return chance_of_one_[bit]; }

  // For each fine cell, the chance of a smaller value, counting half of the cell's own.
  std::vector<double> fine_ranks() const;

  // The chance that a stored sample lies below `edge`, which is a float or a whole number, and its slack.
  double stored_below(double edge) const;
  double slack_at(double edge) const;

  // A sound sampler may start from a uniform of only 23 bits, and so get any chance wrong by this much.
  double resolution() const;

  // The chance that two independent samples are equal, for the coarsest sampler that keeps the promise.
  double match_chance() const { return match_chance_; }

  // The widest gap between stored values within the pictures' range, in steps of Binning::fixed_point.
  double coarsest_step() const;

 private:
  using EdgeOf = std::function<double(std::uint32_t cell)>;
  using CellOf = std::function<std::uint32_t(std::uint32_t word)>;
  Shares shares_of(std::uint32_t cells, const EdgeOf& edge_of, const CellOf& cell_of) const;
  double rounding_boundary(double edge, const std::function<bool(float)>& is_beyond) const;
  double step_at(double value) const;
  double find_chance_of_one(int bit) const;
  double find_match_chance() const;

  Promise promise_;
  Binning binning_;
  Shares fine_;
  std::array<double, 32> chance_of_one_{};
  double match_chance_ = 1;
};

}  // namespace rngscope
