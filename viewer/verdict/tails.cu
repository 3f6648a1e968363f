#include "verdict/tails.hpp"

#include <bit>

#include "analysis/for_each.cuh"
#include "analysis/statistics.hpp"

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
    for (std::int64_t at = 0; at < run_length && at < left; ++at) {
      const auto value = std::bit_cast<Value>(first[at]);
      for (std::size_t tail = value > edge(1) ? 1 : 0;
           tail < tail_count && holds(tail, value) && binning.valid(first[at]); tail += 2)
        add_shared(counts[tail], 1);
    }
  }

  RNGSCOPE_ANYWHERE Value edge(std::size_t tail) const { return std::bit_cast<Value>(tails[tail].edge); }
  RNGSCOPE_ANYWHERE bool holds(std::size_t tail, Value value) const {
    return tails[tail].upper ? value > edge(tail) : value < edge(tail);
  }

  RNGSCOPE_ANYWHERE bool reaches_a_tail(const std::uint32_t* first) const {
    const Value low = edge(0);
    const Value high = edge(1);
    unsigned beyond = 0;
    for (std::int64_t at = 0; at < run_length; ++at) {
      const auto value = std::bit_cast<Value>(first[at]);
      beyond |= (value < low ? 1U : 0U) | (value > high ? 1U : 0U);
    }
    return beyond != 0;
  }
};

}  // namespace

std::vector<Tail> tails_of(const Binning& binning) {
  constexpr double last_place = 0x1p-23;
  std::vector<Tail> tails;
  const auto add = [&](auto low, auto high, double chance, double slack) {
    tails.push_back({std::bit_cast<std::uint32_t>(low), false, chance, slack});
    tails.push_back({std::bit_cast<std::uint32_t>(high), true, chance, slack});
  };
  if (binning.promise == Promise::uniform) {
    for (const float edge : {0x1p-11F, 0x1p-14F, 0x1p-17F, 0x1p-20F}) add(edge, 1 - edge, edge, last_place);
  } else if (binning.promise == Promise::normal) {
    for (const float edge : {3.5F, 4.0F, 4.25F, 4.5F, 4.75F, 5.0F, 6.0F, 8.0F}) {
      // No uniform of 32 bits, however it is rounded, makes a normal of 7.
      add(-edge, edge, normal_below(-edge), normal_below(-edge) / 100 + (edge < 7 ? last_place : 0));
    }
  } else if (binning.promise == Promise::integers && binning.width > 1) {
    add(1U, binning.range - 2, 1.0 / binning.range, last_place);
  }
  return tails;
}

TailTally::TailTally(Backend backend, const Binning& binning)
    : binning_(binning),
      tails_(backend, std::span<const Tail>(tails_of(binning))),
      counts_(backend, tails_.size()) {}

void TailTally::add(const std::uint32_t* words, std::size_t count) const {
  if (tails_.empty()) return;
  const auto size = static_cast<std::int64_t>(count);
  const auto count_as = [&](auto value) {
    for_each(tails_.backend(), 1, (size + run_length - 1) / run_length,
             CountTails<decltype(value)>{binning_, words, size, tails_.data(), tails_.size(), counts_.data()},
             run_length / 8);
  };
  is_real(binning_.promise) ? count_as(float{}) : count_as(std::uint32_t{});
}

}  // namespace rngscope
