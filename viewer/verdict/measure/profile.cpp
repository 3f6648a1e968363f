#include "verdict/measure/profile.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <numbers>
#include <numeric>

#include "verdict/measure/tables.hpp"
#include "verdict/runs/gathering.hpp"

namespace rngscope {
namespace {

constexpr std::size_t sampled_values = 1 << 14;

// The bound of Dvoretzky, Kiefer and Wolfowitz, for sorted values x taken as shift + scale * x.
double log10_p_of_distance(const std::vector<double>& sorted, const Distribution& distribution, double shift,
                           double scale) {
  const auto count = static_cast<double>(sorted.size());
  double distance = 0;
  for (std::size_t at = 0; at < sorted.size(); ++at)
    distance = std::max(distance, std::abs(distribution.below(shift + scale * sorted[at]) -
                                           (static_cast<double>(at) + 0.5) / count));
  return std::min(std::log10(2) - 2 * count * distance * distance / std::numbers::ln10, 0.0);
}

void add_shape(ValueProfile& profile, const std::vector<std::uint32_t>& words,
               const Distribution& distribution) {
  std::vector<double> values;
  for (const std::uint32_t word : words) {
    if (std::isfinite(std::bit_cast<float>(word))) values.push_back(std::bit_cast<float>(word));
  }
  if (values.empty()) return;
  std::ranges::sort(values);
  const auto count = static_cast<double>(values.size());
  profile.mean = std::accumulate(values.begin(), values.end(), 0.0) / count;
  for (const double value : values) profile.deviation += std::pow(value - profile.mean, 2) / count;
  profile.deviation = std::sqrt(profile.deviation);
  const double scale = profile.deviation > 0 ? std::sqrt(distribution.variance()) / profile.deviation : 1;
  profile.log10_p_as_they_are = log10_p_of_distance(values, distribution, 0, 1);
  profile.log10_p_rescaled =
      log10_p_of_distance(values, distribution, distribution.mean() - scale * profile.mean, scale);
}

std::uint32_t commonest_of(const std::vector<std::uint32_t>& sorted) {
  std::pair<std::ptrdiff_t, std::uint32_t> commonest{0, 0};
  for (auto run = sorted.begin(); run != sorted.end();) {
    const auto end = std::upper_bound(run, sorted.end(), *run);
    commonest = std::max(commonest, {end - run, *run});
    run = end;
  }
  return commonest.second;
}

// A heavy pile shows in a sample of the values, and a light one from clamping lies among the most extreme.
void add_commonest(ValueProfile& profile, const SampleMatrix& matrix,
                   const std::vector<std::uint32_t>& sampled, const Expectation& expectation) {
  constexpr std::size_t most_extremes = 1 << 16;
  const auto low = static_cast<float>(expectation.distribution().lower_quantile(0x1p-11));
  const auto high = static_cast<float>(expectation.distribution().upper_quantile(0x1p-11));
  std::vector<std::uint32_t> extremes;
  for (const std::uint32_t word : std::span(matrix.words.data(), matrix.size())) {
    if (const auto value = std::bit_cast<float>(word);
        (value < low || value > high) && extremes.size() < most_extremes)
      extremes.push_back(word);
  }
  std::ranges::sort(extremes);
  for (const std::uint32_t word : {commonest_of(sampled), commonest_of(extremes)}) {
    if (const auto count = static_cast<double>(find_equal_to(matrix, word).count);
        count > profile.commonest_count) {
      profile.commonest = std::bit_cast<float>(word);
      profile.commonest_count = count;
    }
  }
  const double chance = expectation.match_chance();
  profile.log10_p_commonest =
      log10_among(log10_binomial_at_least(profile.commonest_count, profile.samples, chance), 1 / chance);
}

}  // namespace

ValueProfile profile_values(const SampleMatrix& matrix, const Expectation& expectation) {
  const Binning binning = expectation.binning();
  const std::span words(matrix.words.data(), matrix.size());
  ValueProfile profile{
      .samples = static_cast<double>(words.size()), .lowest = HUGE_VAL, .highest = -HUGE_VAL};
  std::uint32_t ever_set = 0;
  std::uint32_t ever_changed = 0;
  for (const std::uint32_t word : words) {
    ever_set |= word;
    ever_changed |= word ^ words.front();
    const double value = binning.value(word);
    if (value < profile.lowest && value != -HUGE_VAL) profile.lowest = value;
    if (value > profile.highest && value != HUGE_VAL) profile.highest = value;
  }
  if (ever_changed == 0) {
    // The likeliest value has no more than the root of the chance that two samples are equal.
    const double likeliest = binning.flat || binning.holds_floats() ? expectation.match_chance()
                                                                    : std::sqrt(expectation.match_chance());
    profile.log10_p_all_equal = (profile.samples - 1) * std::log10(likeliest);
  }
  if (!binning.holds_floats()) return profile;
  profile.significant_bits = float_significant_bits - std::countr_zero(ever_set | 1U << 23);
  const std::vector<std::uint32_t> sampled = matrix.spread_words(sampled_values);
  add_commonest(profile, matrix, sampled, expectation);
  add_shape(profile, sampled, expectation.distribution());
  return profile;
}

}  // namespace rngscope
