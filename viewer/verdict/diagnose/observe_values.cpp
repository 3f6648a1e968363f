#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "base/text.hpp"
#include "verdict/diagnose/symptoms.hpp"

namespace rngscope {
namespace {

class ValueReader {
 public:
  ValueReader(const Evidence& evidence, const Expectation& expectation, Significance significance)
      : evidence_(evidence),
        distribution_(expectation.distribution()),
        binning_(expectation.binning()),
        significance_(significance) {}

  std::vector<Observation> read() && {
    if (evidence_.unwritten) {
      read_unwritten(*evidence_.unwritten);
      return std::move(found_);
    }
    if (evidence_.invalid) read_invalid(*evidence_.invalid);
    read_profile(evidence_.profile);
    for (const ShapeEvidence& one : evidence_.shapes) {
      read_homogeneity(one.homogeneity, one.shape);
      if (one.repeats) read_repeats(*one.repeats, one.shape);
    }
    if (const auto& fit = evidence_.distribution) {
      read_histogram(fit->histogram);
      read_fine_cells(fit->fine);
      read_bits(fit->bits);
      if (fit->tails) read_tails(*fit->tails, fit->histogram.samples);
    }
    return std::move(found_);
  }

 private:
  bool beyond_chance(double log10_p) const { return significance_.beyond_chance(log10_p); }

  void add(Symptom symptom, std::optional<double> log10_p, std::string seen, const MatrixShape& shape,
           std::vector<PictureSpec> pictures, std::uint64_t launches, std::size_t thread = 0) {
    found_.push_back(
        {symptom, log10_p, std::move(seen), shape.exhibit(std::move(pictures), launches), shape, {}, thread});
  }

  void add_with_histograms(Symptom symptom, double log10_p, std::string seen) {
    add(symptom, log10_p, std::move(seen), evidence_.counted,
        {{PictureKind::histogram, {}, {.bins = max_cells}},
         {PictureKind::histogram, {}, {.show = HistogramShow::residuals, .bins = max_cells}}},
        evidence_.counted.launches);
  }

  std::string values_between(double from, double to) const {
    if (binning_.holds_floats()) {
      if (!binning_.flat && (std::isinf(from) || std::isinf(to)))
        return std::isinf(from) ? fmt::format("Values below {:.6g}", to)
                                : fmt::format("Values above {:.6g}", from);
      return fmt::format("Values from {:.6g} to {:.6g}", std::max(from, distribution_.lowest()),
                         std::min(to, distribution_.highest()));
    }
    const double first = std::max(from, distribution_.lowest());
    const double last = std::min(to - 1, distribution_.highest());
    if (binning_.kind == Reading::bits)
      return fmt::format("Words from {:#010x} to {:#010x}", static_cast<std::uint32_t>(first),
                         static_cast<std::uint32_t>(last));
    if (std::isinf(last)) return fmt::format("Values from {} up", value_text(first));
    // The ends are those of bins, which for a large range are far coarser than single values.
    if (binning_.width > 1000 && first >= 0 && last - first >= binning_.width - 1)
      return fmt::format("Values from {} to {}", rounded_count(first), rounded_count(last));
    return first == last ? "The value " + value_text(first)
                         : fmt::format("Values from {} to {}", value_text(first), value_text(last));
  }

  std::string how_often(const ValueCount& some) const {
    const std::string values = values_between(some.from, some.to);
    const char* const verb = values.starts_with("The") ? "comes" : "come";
    const double ratio = some.count / some.expected;
    if (some.count == 0) return fmt::format("{} never {}.", values, verb);
    if (ratio > 1e6)
      return fmt::format("{} {} {} times, and should never.", values, verb, rounded_count(some.count));
    if (ratio > 1.995) return fmt::format("{} {} {:.3g} times as often as promised.", values, verb, ratio);
    return fmt::format("{} {} {:.2g}% {} often than promised.", values, verb,
                       std::min(std::abs(ratio - 1) * 100, 99.0), ratio > 1 ? "more" : "less");
  }

  void read_unwritten(const BadSamples& bad) {
    const auto& [count, row, thread, word] = bad.found;
    const PictureSpec image{
        PictureKind::image,
        {.offset = {.thread = static_cast<std::int64_t>(std::max<std::size_t>(thread, 16) - 16)},
         .window = {static_cast<std::uint32_t>(std::max<std::size_t>(row % bad.shape.draws, 16) - 16)}},
        {.size = 32}};
    add(Symptom::unwritten, {},
        fmt::format("Thread {} never wrote {}. With {}, {} of the samples stayed unwritten.",
                    with_commas(thread), bad.shape.row_name(row), describe(bad.shape), with_commas(count)),
        bad.shape, {image, {PictureKind::histogram}}, bad.shape.launch_of(row) + 1, thread);
  }

  void read_invalid(const BadSamples& bad) {
    const auto& [count, row, thread, word] = bad.found;
    const double value = binning_.value(word);
    const std::string promise = !std::isfinite(value) ? ""
                                : std::isfinite(distribution_.highest())
                                    ? fmt::format(", outside {} to {}", value_text(distribution_.lowest()),
                                                  value_text(distribution_.highest()))
                                    : ", below " + value_text(distribution_.lowest());
    // A number that does not fit is stored as the word just below the lowest.
    const bool may_be_too_wide = !binning_.holds_floats() && binning_.index(word) == ~0U;
    const std::string given =
        std::isnan(value) ? "NaN"
        : may_be_too_wide ? value_text(distribution_.lowest() - 1) + ", or a number that 32 bits cannot hold,"
        : binning_.holds_floats() ? fmt::format("{}", static_cast<float>(value))
                                  : value_text(value);
    add(std::isfinite(value) ? Symptom::outside_promise : Symptom::not_a_number, {},
        fmt::format("Thread {} gave {} in {}{}. That happened to {} of {}.", with_commas(thread), given,
                    bad.shape.row_name(row), promise, with_commas(count), counted(bad.among, "sample")),
        bad.shape, {{PictureKind::histogram}}, bad.shape.launch_of(row) + 1, thread);
  }

  void read_profile(const ValueProfile& profile) {
    const MatrixShape& shape = evidence_.profiled;
    if (beyond_chance(profile.log10_p_all_equal)) {
      add(Symptom::constant, {}, fmt::format("Every sample is {}.", value_text(profile.lowest)), shape,
          {{PictureKind::histogram}, {PictureKind::image}}, 1);
    } else if (evidence_.distribution && beyond_chance(profile.log10_p_commonest)) {
      add_with_histograms(
          Symptom::pile_up, profile.log10_p_commonest,
          fmt::format("The single value {} comes {} times in {}.", value_text(profile.commonest),
                      rounded_count(profile.commonest_count), counted(shape.size(), "sample")));
    }
  }

  void read_homogeneity(const Homogeneity& parts, const MatrixShape& shape) {
    if (const auto [row, end, log10_p] = parts.rows; beyond_chance(log10_p)) {
      const bool single = end - row == 1;
      add(single ? Symptom::draw_bias : Symptom::launch_bias, log10_p,
          fmt::format("The values {} {} are spread differently from the rest.", single ? "in" : "from around",
                      shape.row_name(row)),
          shape,
          {{PictureKind::histogram, {.window = single ? only_draw(row % shape.draws) : DrawWindow{}}},
           {PictureKind::image}},
          row / shape.draws + 1);
    }
    if (const auto [row, bit, share, log10_p] = parts.bit_in_row; beyond_chance(log10_p)) {
      add(Symptom::lopsided_bit_in_draw, log10_p,
          fmt::format("In {}, bit {} is set in {:.3g}% of the threads.", shape.row_name(row), bit,
                      100 * share),
          shape, {{PictureKind::bits}, {PictureKind::image, {.bit = bit}, {.size = 64}}},
          row / shape.draws + 1);
    }
    if (const auto [first, end, log10_p] = parts.threads; beyond_chance(log10_p)) {
      const std::string who = end - first == 1
                                  ? "thread " + with_commas(first)
                                  : fmt::format("threads {} to {}", with_commas(first), with_commas(end - 1));
      const PictureSpec image{
          PictureKind::image,
          {.offset = {.thread = static_cast<std::int64_t>(std::max<std::size_t>(first, 16) - 16)}}};
      add(Symptom::thread_bias, log10_p,
          fmt::format("The values of {} are spread differently from the rest.", who), shape,
          {image, {PictureKind::histogram}}, 1, first);
    }
  }

  void read_repeats(const RepeatCount& count, const MatrixShape& shape) {
    if (!beyond_chance(count.log10_p)) return;
    const std::vector<PictureSpec> pictures{{PictureKind::duplicates}, {PictureKind::bits}};
    const bool too_many = count.repeats > count.due;
    add(too_many ? Symptom::too_many_repeats : Symptom::too_few_repeats, count.log10_p,
        fmt::format("Of {}, {} repeat an earlier one{}, where chance gives {} {}.",
                    counted(static_cast<std::uint64_t>(count.samples), "sample"),
                    rounded_count(count.repeats),
                    binning_.kind == Reading::uniform ? " to 23 binary places" : "",
                    !binning_.holds_floats() ? "about"
                    : too_many               ? "at most"
                                             : "at least",
                    rounded_count(count.due)),
        shape, pictures, shape.launches);
    // When most of the values that came at all came again, there are few others left to come.
    if (too_many && 2 * count.recurring > count.distinct) {
      add(binning_.kind == Reading::integers ? Symptom::missing_values : Symptom::coarse_values,
          count.log10_p, fmt::format("Only about {} different values occur.", rounded_count(count.distinct)),
          shape, pictures, shape.launches);
    }
  }

  void read_histogram(const HistogramFit& fit) {
    if (const double log10_p = std::min(fit.log10_p, fit.log10_p_in_parts); beyond_chance(log10_p))
      add_with_histograms(Symptom::wrong_distribution, log10_p, how_often(fit.worst));
    if (beyond_chance(fit.log10_p_too_even)) {
      add_with_histograms(
          Symptom::too_flat, fit.log10_p_too_even,
          fmt::format("The histogram is flatter than chance allows: χ² is {:.3g}, where about {} is due.",
                      fit.evenness.statistic, fit.evenness.degrees));
    }
  }

  void read_fine_cells(const FineFit& fit) {
    const double log10_p = std::min(fit.log10_p, fit.log10_p_in_parts);
    if (!beyond_chance(log10_p)) return;
    if (!beyond_chance(fit.log10_p_empty))
      return add_with_histograms(Symptom::wrong_distribution, log10_p, how_often(fit.worst));
    add_with_histograms(
        Symptom::missing_values, log10_p,
        how_often(fit.first_empty) +
            (fit.empty_cells == 1 ? ""
                                  : fmt::format(" Nor do {} others.", with_commas(fit.empty_cells - 1))));
  }

  void read_bits(const BitBalance& bits) {
    if (!beyond_chance(bits.log10_p)) return;
    const std::string seen =
        bits.stuck.size() > 1
            ? fmt::format("{} of the bits never change, from bit {} up.", bits.stuck.size(), bits.bit)
        : bits.stuck.empty()
            ? fmt::format("Bit {} is set in {:.4g}% of the samples, where {:.4g}% is due.", bits.bit,
                          100 * bits.share, 100 * bits.due)
            : fmt::format("Bit {} is {} set.", bits.bit, bits.share == 0 ? "never" : "always");
    // The high bits of a whole number stay clear when its range is too small, which is a bias.
    const bool explains_histogram =
        !bits.stuck.empty() && (binning_.kind != Reading::integers || bits.bit == 0);
    add(explains_histogram ? Symptom::stuck_bit : Symptom::lopsided_bit, bits.log10_p, seen,
        evidence_.counted, {{PictureKind::bits}, {PictureKind::histogram, {.bit = bits.bit}}},
        evidence_.counted.launches);
  }

  void read_tails(const TailFit& tail, double samples) {
    if (!beyond_chance(tail.log10_p)) return;
    add_with_histograms(
        Symptom::wrong_tails, tail.log10_p,
        fmt::format(
            "Of {}, {} lie {} {}, where about {} should.",
            counted(static_cast<std::uint64_t>(samples), "sample"), rounded_count(tail.count),
            tail.upper ? "above" : "below", value_text(tail.edge),
            tail.expected < 100 ? fmt::format("{:.2g}", tail.expected) : rounded_count(tail.expected)));
  }

  const Evidence& evidence_;
  const Distribution& distribution_;
  const Binning& binning_;
  Significance significance_;
  std::vector<Observation> found_;
};

}  // namespace

std::vector<Observation> observe_values(const Evidence& evidence, const Expectation& expectation,
                                        Significance significance) {
  return ValueReader(evidence, expectation, significance).read();
}

}  // namespace rngscope
