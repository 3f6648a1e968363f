#include "verdict/diagnose/notes.hpp"

#include <fmt/format.h>

#include "base/text.hpp"

namespace rngscope {

std::vector<std::string> notes_on(const Investigation& investigation, Significance significance,
                                  bool flawed) {
  const Evidence& evidence = investigation.evidence();
  std::vector<std::string> notes;
  if (!evidence.caveat.empty()) notes.push_back(evidence.caveat);
  if (evidence.odd_draws_failure)
    notes.push_back(fmt::format("With {} draws, {}.", odd_draw_count, evidence.odd_draws_failure->message));
  if (evidence.distribution && investigation.expectation().binning().kind == Reading::uniform) {
    notes.push_back(fmt::format(
        "Of {}, {} were exactly 0 and {} exactly 1. Uniform allows both, so take care with log(u), log(1 - "
        "u) and u * n.",
        counted(evidence.samples, "sample"), with_commas(evidence.zeros), with_commas(evidence.ones)));
  }
  // Samples that have a flaw would raise these two for no reason of their own.
  if (!flawed && evidence.linear_complexity) {
    // Each step by which random bits fall short of half their number is four times less likely.
    constexpr std::size_t due = linear_complexity_draws / 2;
    if (significance.beyond_chance((static_cast<double>(*evidence.linear_complexity) - due) *
                                   std::log10(4))) {
      notes.push_back(
          fmt::format("Bit 0 follows a linear recurrence of length {}, where about {} is due from {} draws. "
                      "That belongs to the "
                      "generator, as it does to XORWOW, and is no misuse. It matters only to work on single "
                      "bits modulo 2.",
                      *evidence.linear_complexity, due, linear_complexity_draws));
    }
  }
  if (!evidence.seeds || investigation.saw(Symptom::seed_match)) return notes;
  if (const auto next =
          flawed ? std::nullopt : observe_seed_dependence(evidence, evidence.seeds->next, significance))
    notes.push_back(next->seen +
                    " That is common for neighbouring seeds; pool only runs with unrelated ones.");
  if (significance.beyond_chance(evidence.seeds->log10_p_high_word_ignored))
    notes.emplace_back(
        "Adding 2^32 to the seed changes nothing: the kernel uses no more than its low 32 bits.");
  return notes;
}

}  // namespace rngscope
