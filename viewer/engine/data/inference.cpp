#include "engine/data/inference.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <charconv>
#include <cmath>
#include <numeric>

namespace rngscope {
namespace {

constexpr std::uint64_t sampled_items = 1 << 16;

constexpr std::string_view how_to_promise =
    "say what they should be with --promise, such as \"integers(1,6)\", \"uniform(-1,1)\", \"normal(5,2)\", "
    "\"exponential(2)\", \"poisson(3)\", \"weights(1,2,1)\" or bits";

struct Moments {
  double mean = 0;
  double deviation = 0;
};

Moments moments_of(const std::vector<double>& values, double (*transform)(double)) {
  const auto count = static_cast<double>(values.size());
  const double mean =
      std::transform_reduce(values.begin(), values.end(), 0.0, std::plus(), transform) / count;
  double squares = 0;
  for (const double value : values) squares += std::pow(transform(value) - mean, 2);
  return {mean, std::sqrt(squares / count)};
}

// The number with the fewest digits from `low` to `high`.
double roundest(double low, double high) {
  if (low <= 0 && high >= 0) return 0;
  const double middle = (low + high) / 2;
  for (int digits = 1; digits < 17; ++digits) {
    const double rounded = std::stod(fmt::format("{:.{}g}", middle, digits));
    if (rounded >= low && rounded <= high) return rounded;
  }
  return middle;
}

// People choose parameters with two digits at most, at the size of the distribution's spread.
bool is_round(double value, double spread) {
  const double units = value / std::pow(10, std::floor(std::log10(spread)) - 1);
  return std::abs(units - std::round(units)) < 1e-6;
}

struct Candidate {
  Distribution distribution;
  bool round = true;
  double distance = 1;  // Kolmogorov and Smirnov's, from the sample.
};

class Inference {
 public:
  explicit Inference(const NumberArray& array) : array_(array) {
    for (const std::uint64_t item : array.spread_items(sampled_items)) {
      if (std::isfinite(array.real(item))) sample_.push_back(array.real(item));
    }
    std::ranges::sort(sample_);
    for (std::uint64_t item = 0; item < array.items; ++item) {
      const double value = array.real(item);
      if (!std::isfinite(value)) continue;
      lowest_ = std::min(lowest_, value);
      highest_ = std::max(highest_, value);
      whole_ = whole_ && value == std::floor(value);
    }
  }

  InferredDistribution result() const {
    if (sample_.empty()) return {unit_uniform()};
    if (lowest_ == highest_ && whole_ && array_.type.kind != 'f')
      return {integers_between(lowest_, lowest_ + 1)};
    return whole_ && lowest_ != highest_ ? for_whole_numbers() : for_real_numbers();
  }

 private:
  double count() const { return static_cast<double>(sample_.size()); }

  // Sound samples pass this about once in a thousand times. The rest is room for samples with a flaw.
  bool within(const Candidate& candidate, double room) const {
    return candidate.distance <= room + 2 / std::sqrt(count());
  }

  Candidate measured(Distribution distribution, bool round = true) const {
    // Equal values may have been rounded from anywhere between their neighbours.
    double distance = 0;
    for (auto run = sample_.begin(); run != sample_.end();) {
      const auto end = std::upper_bound(run, sample_.end(), *run);
      const double before = static_cast<double>(run - sample_.begin()) / count();
      const double through = static_cast<double>(end - sample_.begin()) / count();
      const double below = distribution.below(*run);
      distance = std::max({distance, before - below, below - (distribution.continuous() ? through : before)});
      run = end;
    }
    return {std::move(distribution), round, distance};
  }

  // The roundest value that the sample allows, for an estimate whose standard error is spread / sqrt(n).
  double rounded_estimate(double estimate, double spread) const {
    const double room = spread * std::max(4 / std::sqrt(count()), 0.01);
    return roundest(estimate - room, estimate + room);
  }

  Candidate normal_family(Family family, Moments moments) const {
    const double mean = rounded_estimate(moments.mean, moments.deviation);
    const double deviation = rounded_estimate(moments.deviation, moments.deviation);
    if (deviation <= 0) return {};
    return measured({family, {mean, deviation}}, is_round(mean, deviation) && is_round(deviation, deviation));
  }

  // The gap from the last sample to an end is longer than this once in a million times.
  double end_gap() const { return 14 * (highest_ - lowest_) / static_cast<double>(array_.items); }

  std::vector<Candidate> real_candidates() const {
    if (sample_.front() == sample_.back()) return {};
    const Moments moments = moments_of(sample_, [](double value) { return value; });
    const double span = highest_ - lowest_;
    const double rounding = 1e-6 * span;
    const double from = roundest(lowest_ - end_gap(), lowest_ + rounding);
    const double to = roundest(highest_ - rounding, highest_ + end_gap());
    std::vector candidates{
        measured({Family::uniform, {from, to}}, is_round(from, span) && is_round(to, span)),
        normal_family(Family::normal, moments)};
    if (lowest_ >= 0) {
      const double mean = rounded_estimate(moments.mean, moments.mean);
      const double rate = rounded_estimate(1 / moments.mean, 1 / moments.mean);
      const bool by_mean = fmt::to_string(mean).size() < fmt::to_string(rate).size();
      if (mean > 0 && rate > 0)
        candidates.push_back(measured({Family::exponential, {by_mean ? 1 / mean : rate}},
                                      is_round(mean, mean) || is_round(rate, rate)));
    }
    if (sample_.front() > 0)
      candidates.push_back(normal_family(Family::lognormal,
                                         moments_of(sample_, [](double value) { return std::log(value); })));
    return candidates;
  }

  std::vector<Candidate> count_candidates() const {
    const auto [mean, deviation] = moments_of(sample_, [](double value) { return value; });
    if (lowest_ < 0 || mean <= 0 || mean > 1e6) return {};
    const double rate = rounded_estimate(mean, deviation);
    std::vector<Candidate> candidates;
    if (rate > 0) candidates.push_back(measured({Family::poisson, {rate}}, is_round(rate, deviation)));
    // A binomial's variance is its mean times 1 - p, which gives its number of trials only roughly.
    const double rough_trials = mean / (1 - deviation * deviation / mean);
    if (rough_trials < 0.5 || rough_trials > 1e6) return candidates;
    const double room = rough_trials * (rough_trials / mean - 1) * 6 / std::sqrt(count());
    const double fewest = std::max(highest_, std::round(rough_trials - room));
    const double trials =
        highest_ == 1 ? 1 : std::round(roundest(fewest, std::max(fewest, std::round(rough_trials + room))));
    const double chance = rounded_estimate(mean / trials, deviation / trials);
    if (chance > 0 && chance < 1 && room < rough_trials / 2)
      candidates.push_back(measured({Family::binomial, {trials, chance}}, is_round(chance, chance)));
    return candidates;
  }

  std::optional<Candidate> best_fit(const std::vector<Candidate>& candidates) const {
    const auto best = std::ranges::min_element(candidates, {}, &Candidate::distance);
    return best != candidates.end() && within(*best, 0.02) ? std::optional(*best) : std::nullopt;
  }

  static InferredDistribution accept(const std::optional<Candidate>& best) {
    if (!best) throw DataQuestion("the numbers fit no usual distribution; {}", how_to_promise);
    if (best->round) return {best->distribution, true};
    throw DataQuestion(
        "the numbers look like {0}, whose parameters are not round numbers; if that is meant, say --promise "
        "\"{0}\", "
        "and otherwise give the right promise",
        to_text(best->distribution));
  }

  double share_between(double low, double high) const {
    return static_cast<double>(std::ranges::upper_bound(sample_, high) -
                               std::ranges::lower_bound(sample_, low)) /
           count();
  }

  // The unit uniform and the standard normal are so common that numbers near them are taken to be them.
  InferredDistribution for_real_numbers() const {
    const bool in_unit_interval = share_between(0, 1) > 0.99;
    const Candidate usual = measured(in_unit_interval ? unit_uniform() : standard_normal());
    if (within(usual, 0.04)) return {usual.distribution};
    const std::optional<Candidate> best = best_fit(real_candidates());
    const bool could_be_usual = in_unit_interval || within(usual, 0.1);
    if (!could_be_usual) return accept(best);
    if (!best) return {usual.distribution};
    if (best->round && best->distribution.family != usual.distribution.family) return accept(best);
    throw DataQuestion(
        "the numbers could be {0} or a faulty {1}; say which with --promise \"{0}\" or --promise \"{1}\"",
        to_text(best->distribution), to_text(usual.distribution));
  }

  // Small negative numbers have their top bits set too, so the middle must be reached as well.
  bool fills_words() const {
    const int shift = holds_wide_words(array_) ? 61 : 29;
    const std::vector<std::uint64_t> items = array_.spread_items(4096);
    return std::ranges::all_of(std::array{3U, 4U, 7U}, [&](std::uint64_t top_three_bits) {
      return std::ranges::any_of(items, [&](std::uint64_t item) {
        const std::uint64_t word =
            array_.type.kind == 'f'
                ? static_cast<std::int64_t>(std::clamp(array_.real(item), -0x1p62, 0x1p62))
                : array_.raw(item);
        return (word >> shift & 7) == top_three_bits;
      });
    });
  }

  // Where too few numbers were drawn to reach an end, it is a power of two or a round number, or next to one.
  Distribution flat_range() const {
    const double gap = std::floor(end_gap());
    const auto end_near = [&](double size) {
      const auto power = static_cast<double>(std::bit_ceil(static_cast<std::uint64_t>(std::max(size, 1.0))));
      return size > 0 && power <= size + gap ? power : std::round(roundest(size, size + gap));
    };
    const double from = lowest_ > 0 ? std::round(roundest(lowest_ - gap, lowest_)) : 0 - end_near(-lowest_);
    return integers_between(from, gap == 0 || highest_ < 0 ? highest_ : end_near(highest_ + 1) - 1);
  }

  InferredDistribution for_whole_numbers() const {
    const double span = highest_ - lowest_;
    if (span > 0x1p30 && fills_words()) return {};
    if (span >= 0x1p32 - 1 || std::max(-lowest_, highest_) >= 0x1p53)
      throw DataQuestion(
          "the whole numbers span more than 32 bits, but do not fill 64; if they should, say --promise bits");
    const Candidate flat = measured(flat_range());
    const auto values =
        static_cast<std::uint64_t>(flat.distribution.highest() - flat.distribution.lowest() + 1);
    if (values >= 1 << 24 && std::has_single_bit(values)) {
      throw DataQuestion(
          "the numbers use {} bits; say --promise \"{}\" if that is meant, or --promise bits if they should "
          "use 32",
          std::countr_zero(values), to_text(flat.distribution));
    }
    if (within(flat, 0.05)) return {flat.distribution};
    const std::optional<Candidate> best = best_fit(count_candidates());
    return accept(!best && within(flat, 0.2) ? flat : best);
  }

  const NumberArray& array_;
  std::vector<double> sample_;  // Sorted.
  double lowest_ = HUGE_VAL;
  double highest_ = -HUGE_VAL;
  bool whole_ = true;
};

}  // namespace

bool holds_wide_words(const NumberArray& array) {
  return array.type.bytes == 8 && array.type.kind != 'f' &&
         std::ranges::any_of(array.spread_items(4096),
                             [&](std::uint64_t item) { return (array.raw(item) + (1ULL << 31)) >> 33 != 0; });
}

InferredDistribution infer_distribution(const NumberArray& array) {
  InferredDistribution inferred = Inference(array).result();
  // Parsing applies the limits that a stated promise has.
  inferred.distribution = parse_distribution(to_text(inferred.distribution), 0);
  return inferred;
}

Precision infer_precision(const NumberArray& array) {
  constexpr int half_significant_bits = 11;
  if (array.type.bytes == 2) return {.significant_bits = half_significant_bits};
  // The shortest decimal that reads back as each number shows how it was rounded.
  std::vector<int> decimals;
  int digits = 0;
  for (const std::uint64_t item : array.spread_items(4096)) {
    const double value = std::abs(array.real(item));
    if (value == 0 || !std::isfinite(value)) continue;
    std::array<char, 32> text{};
    char* const last = &text.back();
    array.type.bytes == 4
        ? std::to_chars(text.data(), last, static_cast<float>(value), std::chars_format::scientific)
        : std::to_chars(text.data(), last, value, std::chars_format::scientific);
    const std::size_t mark = std::string_view(text.data()).find('e');
    const int after_point = std::max(static_cast<int>(mark) - 2, 0);
    digits = std::max(digits, after_point + 1);
    decimals.push_back(after_point - std::stoi(text.data() + mark + 1));
  }
  // A float needs up to nine digits to be read back, so that many are no rounding.
  if (decimals.empty() || digits >= (array.type.bytes == 4 ? 8 : 10)) return {};
  // With %f most numbers have all the decimals; with %g only the smallest do.
  const int most = std::ranges::max(decimals);
  if (2 * std::ranges::count(decimals, most) > std::ssize(decimals) || array.printed_decimals > most)
    return {.decimals = std::max(most, array.printed_decimals), .significant_digits = Precision::any_digits};
  return {.decimals = Precision::any_digits, .significant_digits = digits};
}

}  // namespace rngscope
