#include "verdict/tails.hpp"

#include <bit>

#include "analysis/for_each.cuh"
#include "analysis/statistics.hpp"

namespace rngscope {
namespace {

// Nearly every run has no sample in a tail, which vector instructions find out at once.
constexpr std::int64_t run_length = 32;

struct CountTails {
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
      const auto value = std::bit_cast<float>(first[at]);
      for (std::size_t tail = value > tails[1].edge ? 1 : 0; tail < tail_count && tails[tail].holds(value);
           tail += 2)
        add_shared(counts[tail], 1);
    }
  }

  RNGSCOPE_ANYWHERE bool reaches_a_tail(const std::uint32_t* first) const {
    const float low = tails[0].edge;
    const float high = tails[1].edge;
    unsigned beyond = 0;
    for (std::int64_t at = 0; at < run_length; ++at) {
      const auto value = std::bit_cast<float>(first[at]);
      beyond |= (value < low ? 1U : 0U) | (value > high ? 1U : 0U);
    }
    return beyond != 0;
  }
};

}  // namespace

std::vector<Tail> tails_of(Promise promise) {
  constexpr double last_place = 0x1p-23;
  std::vector<Tail> tails;
  if (promise == Promise::uniform) {
    for (const float edge : {0x1p-11F, 0x1p-14F, 0x1p-17F, 0x1p-20F})
      tails.insert(tails.end(), {{edge, false, edge, last_place}, {1 - edge, true, edge, last_place}});
  } else if (promise == Promise::normal) {
    for (const float edge : {3.5F, 4.0F, 4.25F, 4.5F, 4.75F, 5.0F, 6.0F, 8.0F}) {
      const double chance = normal_below(-edge);
      // No uniform of 32 bits, however it is rounded, makes a normal of 7.
      const double slack = chance / 100 + (edge < 7 ? last_place : 0);
      tails.insert(tails.end(), {{-edge, false, chance, slack}, {edge, true, chance, slack}});
    }
  }
  return tails;
}

TailTally::TailTally(Backend backend, Promise promise)
    : tails_(backend, std::span<const Tail>(tails_of(promise))), counts_(backend, tails_.size()) {}

void TailTally::add(const std::uint32_t* words, std::size_t count) const {
  const auto size = static_cast<std::int64_t>(count);
  if (tails_.empty()) return;
  for_each(tails_.backend(), 1, (size + run_length - 1) / run_length,
           CountTails{words, size, tails_.data(), tails_.size(), counts_.data()}, run_length / 8);
}

}  // namespace rngscope
