#include "verdict/diagnose/symptoms.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "base/text.hpp"

namespace rngscope {

std::vector<Observation> observe(const Evidence& evidence, const Expectation& expectation,
                                 Significance significance) {
  std::vector<Observation> all = observe_values(evidence, expectation, significance);
  std::ranges::move(observe_matches(evidence, significance), std::back_inserter(all));
  std::ranges::move(observe_dependence(evidence, significance), std::back_inserter(all));
  const auto kind = [](const Observation& one) { return std::pair(one.symptom, one.match.kind); };
  std::ranges::stable_sort(all, {}, kind);
  all.erase(std::ranges::unique(all, {}, kind).begin(), all.end());
  // A single stream that is stuck also gives the same numbers in every launch.
  const auto stuck =
      std::ranges::find(all, std::pair(Symptom::scattered_match, MatchKind::stream_repeats), kind);
  const auto replay =
      std::ranges::find(all, std::pair(Symptom::scattered_match, MatchKind::launch_replay), kind);
  if (stuck != all.end() && replay != all.end() && stuck->thread == replay->thread)
    std::iter_swap(stuck, replay);
  return all;
}

std::string value_text(double value) {
  if (value != std::floor(value) || std::abs(value) > 1e15) return fmt::format("{:.7g}", value);
  return (value < 0 ? "-" : "") + with_commas(static_cast<std::uint64_t>(std::abs(value)));
}

}  // namespace rngscope
