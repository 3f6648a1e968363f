#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cmath>

#include "base/text.hpp"
#include "verdict/diagnose/rules.hpp"

namespace rngscope {
namespace {

constexpr Topic ends = Topic::ends_and_precision;

Cause cause_of_unwritten(const BadSamples& bad) {
  const MatrixShape& shape = bad.shape;
  const auto& [count, row, thread, word] = bad.found;
  const std::size_t draw = row % shape.draws;
  if (count == shape.size())
    return {Topic::first_kernel, "The kernel never assigns to `out`.",
            "Write out(id, draw) = value for every draw below launch.draws."};
  if (thread == 0 && count == (shape.draws - draw) * shape.threads * shape.launches) {
    return {Topic::first_kernel,
            fmt::format("Every thread stops after {} of its {}.", with_commas(draw),
                        counted(shape.draws, "draw")),
            "Run the loop up to launch.draws. If it makes several draws at a time, make the ones that are "
            "left over too."};
  }
  if (row == 0 && count == (shape.threads - thread) * shape.rows()) {
    return {
        Topic::first_kernel,
        thread == shape.run.block_size()
            ? "Every block writes to the places of the first one: the index of `out` is threadIdx.x alone."
            : fmt::format("Only the first {} write anything.", counted(thread, "thread")),
        fmt::format("Let every thread write out(id, draw), with {}.", full_thread_id)};
  }
  return {Topic::first_kernel, "Some path through the kernel skips the write to `out`.",
          "Write a sample on every path. Where a number is rejected, draw again until one is accepted."};
}

Cause cause_of_not_a_number(const BadSamples& bad, const Investigation& investigation) {
  const bool infinite = std::isinf(std::bit_cast<float>(bad.found.word));
  // A float uniform lands on one of its ends at most once in 2^23 draws.
  if (!investigation.beyond_chance(log10_binomial_at_least(static_cast<double>(bad.found.count),
                                                           static_cast<double>(bad.among), 0x1p-22))) {
    return {ends,
            "It is as rare as a uniform that is exactly 0 or 1, which is then put into a logarithm or used "
            "as a divisor.",
            "Find out which end your uniform can reach, and keep that one out. curand_uniform can be 1 but "
            "never 0, so logf(u) is safe and logf(1 - u) is not."};
  }
  if (infinite)
    return {ends,
            "A logarithm or a division gets exactly 0, far more often than a fine uniform would give it.",
            "Keep the argument above 0, for example by adding half of its smallest step."};
  return {ends,
          "A root, a logarithm or the like gets an argument outside its domain, such as a negative number.",
          "Work out the range of each such argument, and reject or correct the values that fall outside."};
}

Cause cause_of_outside(const BadSamples& bad, const Investigation& investigation) {
  const Distribution& promised = investigation.expectation().distribution();
  const ValueProfile& profile = investigation.evidence().profile;
  const double value = investigation.expectation().binning().value(bad.found.word);
  const std::string span =
      fmt::format("from {} to {}", value_text(profile.lowest), value_text(profile.highest));
  const bool common = profile.lowest < promised.lowest() || profile.highest > promised.highest();
  if (promised.family == Family::integers) {
    const double shift = profile.lowest - promised.lowest();
    if (shift != 0 && profile.highest - promised.highest() == shift) {
      return {ends,
              fmt::format("The values run {}: they are all {} too {}.", span, value_text(std::abs(shift)),
                          shift > 0 ? "high" : "low"),
              fmt::format("{} {}, or if that range is meant, make the promise \"{}\".",
                          shift > 0 ? "Subtract" : "Add", value_text(std::abs(shift)),
                          to_text(integers_between(profile.lowest, profile.highest)))};
    }
    const bool rare = !investigation.beyond_chance(log10_binomial_at_least(
        static_cast<double>(bad.found.count), static_cast<double>(bad.among), 0x1p-22));
    if (value == promised.highest() + 1 && rare) {
      return {ends, "A uniform of exactly 1, or one that rounds to it, is multiplied by the range.",
              "From a uniform that can be 1 but not 0, as curand_uniform can, take ceilf(u * range) - 1."};
    }
    if (profile.lowest < promised.lowest() - 1 && profile.highest <= promised.highest()) {
      return {ends,
              "A random word is kept in a signed int, so half of the words are negative, and so are their "
              "remainders.",
              "Keep the word and the range unsigned."};
    }
    if (common && profile.highest - profile.lowest == promised.highest() - promised.lowest() + 1)
      return {ends, fmt::format("The values run {}, which is one too many.", span),
              "Check both ends of the conversion for an off-by-one."};
  }
  if (!common) {
    return undecided(ends, "It is rare, so it comes from an extreme value of the generator's",
                     "Follow the smallest and the largest word through the conversion.");
  }
  return {ends, fmt::format("The conversion has the wrong scale or offset: its values run {}.", span),
          "Correct it, or if that range is meant, change the promise."};
}

Cause cause_of_low_precision(const Investigation& investigation) {
  const ValueProfile& profile = investigation.evidence().profile;
  const int promised_bits = investigation.expectation().promise().precision.significant_bits;
  if (profile.significant_bits != 0 && profile.significant_bits < promised_bits) {
    return {
        ends,
        fmt::format("The samples have about {} bits of precision, where a float holds {}.",
                    profile.significant_bits, float_significant_bits),
        "Make each sample from 24 random bits or more, and keep it in a float or a double at every step."};
  }
  for (const ShapeEvidence& one : investigation.evidence().shapes) {
    if (!one.repeats || 2 * one.repeats->recurring <= one.repeats->distinct) continue;
    return {ends,
            fmt::format("Each sample is made from only about {:.0f} random bits.",
                        std::log2(one.repeats->distinct)),
            "Use all 32 bits of each word, with no modulo or rounding on the way."};
  }
  return {ends, "The samples lie on a coarse grid: their lowest bits are lost on the way.",
          "Look for a step that rounds, such as adding a large number and taking it away again."};
}

Cause cause_of_weak_bit(const Investigation& investigation) {
  const Binning& binning = investigation.expectation().binning();
  const BitBalance& bits = investigation.evidence().distribution->bits;
  if (binning.holds_floats()) return cause_of_low_precision(investigation);
  if (!bits.stuck.empty() && bits.stuck.back() == binning.bits() - 1) {
    return {ends,
            fmt::format("The source has only {} bits, as a signed int or a right shift leaves.",
                        bits.stuck.front()),
            "Keep the word in an unsigned int at every step, and use a source of 32 bits."};
  }
  if (bits.stuck.empty() && bits.bit < 8 && bits.share < bits.due &&
      binning.bits() > float_significant_bits) {
    return {ends,
            "The number passes through a float, which keeps only 24 significant bits and leaves zeros below "
            "them.",
            "Make it from the generator's whole word, with no float on the way."};
  }
  if (!bits.stuck.empty() && bits.stuck.front() == 0) {
    return {
        ends,
        fmt::format(
            "The lowest {} never {} any randomness, as after a left shift or in a multiplicative generator.",
            bits.stuck.size() == 1 ? "bit" : "bits", bits.stuck.size() == 1 ? "gets" : "get"),
        "Build the number from the generator's high bits, or from a source with more of them."};
  }
  return undecided(ends, "Some step between the generator and the sample favours one value of that bit",
                   "Look for an &, an | or a multiplication that touches it.");
}

std::string advice_to_reject(const Investigation& investigation) {
  if (investigation.words().contains("while"))
    return "The kernel has a loop that can redraw, so check its limit: the words that it keeps must be a "
           "whole multiple of the range.";
  return "Redraw the words from the last, incomplete round of the range, and take word % range of the "
         "others.";
}

Cause cause_of_uneven_integers(const Observation& seen, const Investigation& investigation) {
  const Distribution& promised = investigation.expectation().distribution();
  const ValueProfile& profile = investigation.evidence().profile;
  const auto& [histogram, fine, bits, tails] = *investigation.evidence().distribution;
  const double step = std::ldexp(1, investigation.expectation().binning().fine_shift);
  const bool values_missing = investigation.beyond_chance(fine.log10_p_empty) ||
                              (seen.symptom == Symptom::wrong_tails && tails->count == 0);
  const double unreached = (profile.lowest - promised.lowest()) + (promised.highest() - profile.highest);
  if (values_missing && unreached > 0 && static_cast<double>(fine.empty_cells) * step <= unreached + step) {
    return {ends,
            fmt::format("The values only run from {} to {}.", value_text(profile.lowest),
                        value_text(profile.highest)),
            unreached <= 2 ? fmt::format("Check both ends of the conversion for an off-by-one, or if that "
                                         "range is meant, make the promise \"{}\".",
                                         to_text(integers_between(profile.lowest, profile.highest)))
                           : "Make each sample from a word that has many more values than the range."};
  }
  if (values_missing || seen.symptom == Symptom::missing_values) {
    return {ends, "The source has fewer values than the range, so stretching it leaves gaps.",
            "Make each sample from a word that has many more values than the range."};
  }
  const bool in_histogram =
      investigation.beyond_chance(std::min(histogram.log10_p, histogram.log10_p_in_parts));
  if ((in_histogram || seen.symptom == Symptom::wrong_tails) &&
      !investigation.beyond_chance(histogram.log10_p_as_rounding) &&
      histogram.log10_p_as_rounding >= histogram.log10_p) {
    return {ends,
            "The values are rounded to the nearest whole number, which gives each end only half a share.",
            "Multiply by the whole range and round one way: from curand_uniform, take ceilf(u * range) - 1."};
  }
  if (in_histogram && promised.highest() - promised.lowest() > 1 &&
      !investigation.beyond_chance(histogram.log10_p_as_modulo)) {
    return {Topic::modulo,
            fmt::format("It has the step that a modulo leaves: the source's words do not divide evenly by "
                        "the range, so the values below {}{} each get one more.",
                        investigation.expectation().binning().width > 1 ? "about " : "",
                        value_text(histogram.favoured_below)),
            advice_to_reject(investigation)};
  }
  return undecided(Topic::modulo, "The conversion gives some values more of the source's words than others",
                   "Count how many words lead to each value. " + advice_to_reject(investigation));
}

Cause cause_of_wrong_shape(const Observation& seen, const Investigation& investigation) {
  const Distribution& promised = investigation.expectation().distribution();
  const ValueProfile& profile = investigation.evidence().profile;
  if (promised.family == Family::integers) return cause_of_uneven_integers(seen, investigation);
  if (promised.continuous() && investigation.beyond_chance(profile.log10_p_as_they_are) &&
      !investigation.beyond_chance(profile.log10_p_rescaled)) {
    return {ends,
            fmt::format("The shape is right, but a scale or an offset is wrong: the mean is {:.3g} and the "
                        "standard deviation {:.3g}, where {:.3g} and {:.3g} are promised.",
                        profile.mean, profile.deviation, promised.mean(), std::sqrt(promised.variance())),
            "Check the constants by which the sample is multiplied, divided and moved."};
  }
  if (const auto& tails = investigation.evidence().distribution->tails;
      seen.symptom == Symptom::wrong_tails) {
    if (tails->count > tails->expected)
      return {ends, "A rare case in the conversion throws values far out.",
              "Follow the smallest and the largest word through the conversion."};
    return {ends, "The conversion cannot reach the far tail, which only the most extreme uniforms lead to.",
            "Start from uniforms of 32 bits, and do not limit them or the result."};
  }
  return undecided(ends, fmt::format("The conversion does not make samples that are {}", describe(promised)),
                   "Compare each of its steps and constants with the formula for that distribution.");
}

Cause cause_of_uneven_parts(const Observation& seen, Investigation& investigation) {
  if (comes_from_neighbouring_seeds(seen, investigation)) return neighbouring_seeds(seen, investigation);
  if (seen.symptom == Symptom::thread_bias)
    return undecided(Topic::neighbouring_seeds, "The thread's id leaks into its values",
                     "Look for where the id is used other than to choose a stream.");
  if (seen.symptom == Symptom::launch_bias)
    return undecided(Topic::state_between_launches, "The distribution drifts as the run goes on",
                     "Look for what changes from launch to launch besides the generator's position.");
  if (!investigation.is_data() && investigation.audit(seen.shape).states_in_equal_steps) {
    return {Topic::neighbouring_seeds,
            "The threads' states start in equal steps, as with seed + id, so their first numbers are not yet "
            "mixed.",
            "Put the seed and the id through a strong hash to make each state."};
  }
  return undecided(Topic::neighbouring_seeds, "That draw is not made like the others",
                   "Look for what treats one draw differently, such as the first number from a fresh seed.");
}

}  // namespace

Cause cause_of_values(const Observation& seen, Investigation& investigation) {
  const Evidence& evidence = investigation.evidence();
  switch (seen.symptom) {
    case Symptom::unwritten: return cause_of_unwritten(*evidence.unwritten);
    case Symptom::not_a_number: return cause_of_not_a_number(*evidence.invalid, investigation);
    case Symptom::outside_promise: return cause_of_outside(*evidence.invalid, investigation);
    case Symptom::constant:
      return undecided(Topic::first_kernel, "No random number reaches the samples",
                       "Follow a sample back to the generator, and look for a cast, a mask or a whole-number "
                       "division that loses it.");
    case Symptom::coarse_values: return cause_of_low_precision(investigation);
    case Symptom::stuck_bit:
    case Symptom::lopsided_bit: return cause_of_weak_bit(investigation);
    case Symptom::pile_up:
      if (evidence.profile.commonest != evidence.profile.lowest &&
          evidence.profile.commonest != evidence.profile.highest)
        return {ends, "Some case in the kernel writes this one value instead of a random one.",
                "Draw again in that case."};
      return {ends,
              fmt::format("Everything {} {} is clamped to it. fminf and fmaxf do that, and so does a cast of "
                          "a float that the whole number cannot hold.",
                          evidence.profile.commonest == evidence.profile.lowest ? "below" : "above",
                          value_text(evidence.profile.commonest)),
              "Remove the clamp, or draw again for such values. Cast a negative float to a signed type, and "
              "not to an unsigned one."};
    case Symptom::missing_values:
      if (investigation.expectation().binning().holds_floats()) return cause_of_low_precision(investigation);
      [[fallthrough]];
    case Symptom::wrong_distribution:
    case Symptom::wrong_tails: return cause_of_wrong_shape(seen, investigation);
    case Symptom::too_many_repeats:
      return {ends,
              "Somewhere the numbers pass through fewer bits than the samples have, so different draws merge "
              "into one value.",
              "Look for a hash that is not one-to-one, or a step that drops bits."};
    case Symptom::too_few_repeats:
      return {
          Topic::hashing,
          "The samples are a one-to-one function of a 32-bit counter or state, so no value can come twice.",
          "Hash a wider counter, as Philox does, and keep only part of the result.",
          "It matters when a result depends on chance repeats, or past about 100,000 samples from one seed "
          "if they must pass for "
          "independent; after 2^32 the numbers come round again. For noise in a picture or a game it does "
          "not."};
    case Symptom::too_flat:
      return {Topic::reading_pictures,
              "The samples work through the values in turn, as a counter or a shuffle does.",
              "Draw each sample without regard to the others.",
              "It matters wherever error bars or fluctuations are taken from the samples. For a plain "
              "average, evenness can even help."};
    default: return cause_of_uneven_parts(seen, investigation);
  }
}

}  // namespace rngscope
