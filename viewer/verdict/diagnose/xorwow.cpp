#include "verdict/diagnose/xorwow.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <numbers>

#include "verdict/diagnose/rules.hpp"

namespace rngscope {
namespace {

// Dependence along one stream, what it does to single draws when all streams start in step, and the bias that
// it gives a sample made from many words.
bool xorwow_could_cause(const Observation& seen) {
  return seen.symptom == Symptom::wrong_distribution || seen.symptom == Symptom::wrong_tails ||
         seen.symptom == Symptom::draw_dependence || seen.symptom == Symptom::draw_bias ||
         seen.symptom == Symptom::lopsided_bit_in_draw ||
         (seen.symptom == Symptom::launch_dependence && seen.offset.thread == 0);
}

bool uses_xorwow(Investigation& investigation) {
  const auto sets_one_up = [](const ThreadRecord& thread) {
    return thread.deciding_calls().with_xorwow != 0;
  };
  return investigation.audit(investigation.observations().front().shape).count(sets_one_up) != 0;
}

// It is XORWOW's if the same code is free of it with Philox, and the seeds are not to blame.
std::optional<XorwowTrace> trace_in_kernel(Investigation& investigation) {
  const Observation& root = investigation.observations().front();
  if (!uses_xorwow(investigation) || !investigation.goes_with(Control::philox, root.symptom) ||
      comes_from_neighbouring_seeds(root, investigation)) {
    return std::nullopt;
  }
  XorwowTrace trace{
      .note =
          root.seen +
          " That comes from XORWOW, which ties each word to earlier ones, and is no misuse: it goes when the "
          "same code runs with Philox. If it matters to you, make the state a curandStatePhilox4_32_10_t."};
  // The same dependence can upset other statistics too, so each of those gets the same experiment.
  for (const Observation& seen : investigation.observations()) {
    if (seen.log10_p && seen.symptom != Symptom::seed_dependence &&
        investigation.goes_with(Control::philox, seen.symptom))
      trace.observations.push_back(&seen);
  }
  return trace;
}

// Undoes curand_normal's Box-Muller transform, which gives back about the top 20 bits of each word.
std::vector<std::uint32_t> words_behind(std::span<const double> normals) {
  std::vector<std::uint32_t> words;
  for (std::size_t at = 0; at + 1 < normals.size(); at += 2) {
    const double radius = std::hypot(normals[at], normals[at + 1]);
    const double turns = std::atan2(normals[at], normals[at + 1]) / (2 * std::numbers::pi);
    for (const double uniform : {std::exp(-radius * radius / 2), turns})
      words.push_back(static_cast<std::uint32_t>(std::llround(uniform * 0x1p32)));
  }
  return words;
}

// XORWOW's word is a xorshift word plus a counter. For the right start of that counter, the top byte of each
// xorshift word follows from two earlier ones; it fails only where the lost low bits carry.
bool follows_xorwow(std::span<const std::uint32_t> words, const Investigation& investigation) {
  constexpr std::uint32_t counter_step = 362437;
  constexpr std::uint32_t starts = 1 << 16;
  constexpr std::size_t lag = 5;
  if (words.size() <= lag) return false;
  std::size_t most = 0;
  for (std::uint32_t start = 0; start < starts; ++start) {
    const auto xorshift = [&](std::size_t at) {
      return words[at] - (start << 16) - static_cast<std::uint32_t>(at) * counter_step;
    };
    std::size_t held = 0;
    for (std::size_t at = lag; at < words.size(); ++at) {
      const std::uint32_t oldest = xorshift(at - lag) ^ xorshift(at - lag) >> 2;
      const std::uint32_t latest = xorshift(at - 1);
      held += (latest ^ latest << 4 ^ oldest ^ oldest << 1 ^ xorshift(at)) >> 24 == 0 ? 1 : 0;
    }
    most = std::max(most, held);
  }
  const std::size_t trials = words.size() - lag;
  return 2 * most > trials &&
         investigation.beyond_chance(log10_among(
             log10_binomial_at_least(static_cast<double>(most), static_cast<double>(trials), 1.0 / 256),
             starts));
}

// A file cannot be run again, but normals can be shown to be cuRAND's own, untouched.
std::optional<XorwowTrace> trace_in_data(const Investigation& investigation) {
  const Observation& root = investigation.observations().front();
  const Distribution& promised = investigation.expectation().distribution();
  if (root.relation != Relation::values || root.symptom != Symptom::draw_dependence ||
      (promised.family != Family::normal && promised.family != Family::lognormal)) {
    return std::nullopt;
  }
  const SampleMatrix start = investigation.first_samples(root.shape, 8, 64);
  for (std::size_t thread = 0; thread < start.threads; ++thread) {
    std::vector<double> normals;
    for (std::size_t row = 0; row < start.rows(); ++row) {
      const double value = std::bit_cast<float>(start.words.data()[row * start.threads + thread]);
      normals.push_back(
          ((promised.family == Family::lognormal ? std::log(value) : value) - promised.parameters[0]) /
          promised.parameters[1]);
    }
    if (!follows_xorwow(words_behind(normals), investigation)) return std::nullopt;
  }
  return XorwowTrace{
      {&root},
      root.seen +
          " That comes from XORWOW, which ties each word to earlier ones, and is no misuse: the numbers "
          "follow its recurrence, as curand_normal gives them. If it matters to you, make them with Philox."};
}

}  // namespace

bool may_come_from_xorwow(Investigation& investigation) {
  const Observation& root = investigation.observations().front();
  if (!xorwow_could_cause(root)) return false;
  return investigation.is_data() ||
         (uses_xorwow(investigation) && !investigation.stays_at_first_look(Control::philox, root.symptom));
}

std::optional<XorwowTrace> find_xorwow_trace(Investigation& investigation) {
  if (!xorwow_could_cause(investigation.observations().front())) return std::nullopt;
  return investigation.is_data() ? trace_in_data(investigation) : trace_in_kernel(investigation);
}

}  // namespace rngscope
