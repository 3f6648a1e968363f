#include "verdict/runs/tails.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

#include "analysis/for_each.cuh"

namespace rngscope {
namespace {

// Nearly every run has no sample in a tail, which vector instructions find out at once.
constexpr std::int64_t run_length = 32;

template <class Value>
struct CountTails {
  Binning binning;
  const std::uint32_t* words;
  std::int64_t size;
  const Tail* tails;
  std::size_t tail_count;
  std::uint64_t* counts;

  RNGSCOPE_ANYWHERE void operator()(std::int64_t, std::int64_t run) const {
    const std::uint32_t* const first = words + run * run_length;
    const std::int64_t left = size - run * run_length;
    if (left >= run_length && !reaches_a_tail(first)) return;
    const std::int64_t length = left < run_length ? left : run_length;
    // A flawed kernel may put most samples in a tail, so each count is added once for the whole run.
    for (std::size_t side = 0; side < 2; ++side) {
      for (std::size_t tail = side; tail < tail_count; tail += 2) {
        const Tail beyond = tails[tail];
        unsigned held = 0;
        for (std::int64_t at = 0; at < length; ++at)
          held += (holds(beyond, read(first[at])) ? 1U : 0U) & (binning.valid(first[at]) ? 1U : 0U);
        if (held == 0) break;
        add_shared(counts[tail], held);
      }
    }
  }

  RNGSCOPE_ANYWHERE Value read(std::uint32_t word) const {
    return std::bit_cast<Value>(std::is_integral_v<Value> ? binning.index(word) : word);
  }
  RNGSCOPE_ANYWHERE Value edge(std::size_t tail) const { return std::bit_cast<Value>(tails[tail].edge); }
  RNGSCOPE_ANYWHERE static bool holds(Tail tail, Value value) {
    return tail.upper ? value > std::bit_cast<Value>(tail.edge) : value < std::bit_cast<Value>(tail.edge);
  }

  RNGSCOPE_ANYWHERE bool reaches_a_tail(const std::uint32_t* first) const {
    const Value low = edge(0);
    const Value high = edge(1);
    unsigned beyond = 0;
    for (std::int64_t at = 0; at < run_length; ++at) {
      const auto value = read(first[at]);
      beyond |= (value < low ? 1U : 0U) | (value > high ? 1U : 0U);
    }
    return beyond != 0;
  }
};

}  // namespace

std::vector<Tail> tails_of(const Expectation& expectation) {
  const Distribution& distribution = expectation.distribution();
  const Binning& binning = expectation.binning();
  std::vector<Tail> tails;
  // The tails below `low` and above `high`.
  const auto add = [&](double low, double high, bool reachable) {
    for (const bool upper : {false, true}) {
      const double value = upper ? high : low;
      const auto real = static_cast<float>(value);
      const std::uint32_t stored = binning.holds_floats()
                                       ? std::bit_cast<std::uint32_t>(real)
                                       : static_cast<std::uint32_t>(value - distribution.lowest());
      // The first value that is not below the boundary.
      const double edge = !binning.holds_floats() ? value + (upper ? 1 : 0)
                          : upper                 ? std::nextafter(real, HUGE_VALF)
                                                  : real;
      const double below = expectation.stored_below(edge);
      const bool endless =
          binning.logarithmic || !std::isfinite(upper ? distribution.highest() : distribution.lowest());
      tails.push_back({stored, upper, std::max(upper ? 1 - below : below, 0x1p-50),
                       expectation.slack_at(edge) + (reachable || !endless ? expectation.resolution() : 0)});
    }
  };
  if (distribution.family == Family::integers) {
    if (binning.width > 1) add(distribution.lowest() + 1, distribution.highest() - 1, true);
  } else if (distribution.family != Family::bits && distribution.family != Family::weights) {
    // No uniform of 32 bits, however it is rounded, leads as far out as the last of these.
    for (const int exponent : {11, 13, 15, 17, 19, 21, 30, 50}) {
      const double chance = std::ldexp(1, -exponent);
      if (distribution.flat() && chance < expectation.resolution()) break;
      add(distribution.lower_quantile(chance),
          std::min(distribution.upper_quantile(chance), distribution.highest()), exponent <= 32);
    }
  }
  if (binning.kind == Reading::uniform)
    add(std::numeric_limits<float>::denorm_min(), std::nextafter(1.0F, 0.0F), true);
  return tails;
}

TailTally::TailTally(Backend backend, const Expectation& expectation)
    : binning_(expectation.binning()),
      tails_(backend, std::span<const Tail>(tails_of(expectation))),
      counts_(backend, tails_.size()) {}

void TailTally::add(const std::uint32_t* words, std::size_t count) const {
  if (tails_.empty()) return;
  const auto size = static_cast<std::int64_t>(count);
  const auto count_as = [&](auto value) {
    for_each(tails_.backend(), 1, (size + run_length - 1) / run_length,
             CountTails<decltype(value)>{binning_, words, size, tails_.data(), tails_.size(), counts_.data()},
             run_length / 8);
  };
  binning_.holds_floats() ? count_as(float{}) : count_as(std::uint32_t{});
}

}  // namespace rngscope
