#include "verdict/diagnose/diagnosis.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "verdict/diagnose/notes.hpp"
#include "verdict/diagnose/rules.hpp"
#include "verdict/diagnose/xorwow.hpp"

namespace rngscope {
namespace {

// In the order of Topic.
constexpr std::array lessons{"01-first-numbers", "02-reading-the-pictures", "03-every-thread",
                             "04-every-launch",  "05-seed-plus-thread",     "06-overlap",
                             "07-modulo-bias",   "08-ends-and-holes",       "09-hashing"};

std::string lesson_on(Topic topic) { return lessons[std::size_t(topic)]; }

struct Name {
  const char* id;
  const char* axis;
};

Name name_of(MatchKind kind) {
  switch (kind) {
    case MatchKind::twins: return {"shared-stream", "thread"};
    case MatchKind::thread_overlap: return {"overlap", "thread"};
    case MatchKind::stream_repeats: return {"overlap", "draw"};
    case MatchKind::launch_replay: return {"replay", "launch"};
    case MatchKind::launch_overlap: return {"overlap", "launch"};
    case MatchKind::seed_replay: return {"replay", "seed"};
    default: return {"overlap", "seed"};
  }
}

bool is_match(const Observation& seen) { return seen.match.threads_involved != 0; }

Name name_of(const Observation& seen) {
  // Two streams that happen to meet at their starts are no different from the others that meet.
  if (seen.symptom == Symptom::streams_meet) return {"overlap", "thread"};
  if (is_match(seen)) return name_of(seen.match.kind);
  switch (seen.symptom) {
    case Symptom::unwritten: return {"unwritten", "none"};
    case Symptom::not_a_number:
    case Symptom::outside_promise: return {"out-of-range", "none"};
    case Symptom::thread_dependence: return {"correlated", "thread"};
    case Symptom::draw_dependence: return {"correlated", "draw"};
    case Symptom::launch_dependence: return {"correlated", "launch"};
    case Symptom::seed_dependence: return {"correlated", "seed"};
    case Symptom::draw_bias: return {"biased", "draw"};
    case Symptom::launch_bias: return {"biased", "launch"};
    case Symptom::thread_bias: return {"biased", "thread"};
    case Symptom::periodic_bit:
    case Symptom::lopsided_bit_in_draw: return {"weak-bits", "draw"};
    case Symptom::coarse_values:
    case Symptom::stuck_bit:
    case Symptom::lopsided_bit:
    case Symptom::missing_values: return {"weak-bits", "none"};
    case Symptom::too_many_repeats: return {"duplicates", "none"};
    case Symptom::too_few_repeats:
    case Symptom::too_flat: return {"too-even", "none"};
    default: return {"biased", "none"};
  }
}

bool is_dependence(Symptom symptom) {
  return (symptom >= Symptom::thread_dependence && symptom <= Symptom::launch_dependence) ||
         symptom == Symptom::seed_dependence;
}

Cause cause_of(const Observation& seen, Investigation& investigation) {
  if (std::optional<Cause> clock = cause_in_clock_seeds(seen, investigation)) return std::move(*clock);
  if (is_match(seen)) return cause_of_match(seen, investigation);
  return is_dependence(seen.symptom) ? cause_of_dependence(seen, investigation)
                                     : cause_of_values(seen, investigation);
}

// Whether `seen` probably follows from `root`. Samples that repeat or depend on each other upset every test
// that counts them.
bool is_echo(const Observation& seen, const Observation& root) {
  // A few values out of range disturb nothing else.
  if (&seen == &root || root.symptom <= Symptom::outside_promise) return false;
  const bool root_relates_samples =
      root.symptom <= Symptom::launch_dependence || root.symptom == Symptom::streams_meet;
  if (seen.symptom == Symptom::late_match) return root_relates_samples || root.symptom == Symptom::late_match;
  if (seen.symptom < Symptom::seed_match) return true;
  if (root.symptom >= Symptom::seed_match) return true;
  return root_relates_samples &&
         (seen.match.kind != MatchKind::seed_replay || root.symptom == Symptom::constant);
}

Finding finding_from(const Observation& seen) {
  const auto [id, axis] = name_of(seen);
  return {.id = id, .axis = axis, .log10_p = seen.log10_p, .summary = seen.seen, .exhibit = seen.exhibit};
}

bool has_one_like(const Verdict& verdict, const Finding& finding) {
  return std::ranges::any_of(verdict.findings, [&](const Finding& other) {
    return other.id == finding.id && other.axis == finding.axis;
  });
}

Verdict without_findings(const Evidence& evidence) {
  return {.coverage = evidence.coverage, .tests = evidence.tests(), .samples = evidence.samples};
}

}  // namespace

Cause undecided(Topic topic, std::string_view what_is_known, std::string where_to_look) {
  return {topic, fmt::format("{}. The evidence cannot tell why.", what_is_known), std::move(where_to_look)};
}

Verdict diagnose(Investigation& investigation, Significance significance) {
  Verdict verdict = without_findings(investigation.evidence());
  std::vector<const Observation*> remaining;
  for (const Observation& seen : investigation.observations()) remaining.push_back(&seen);

  bool all_echoes = false;
  std::optional<XorwowTrace> trace;
  if (!remaining.empty()) {
    if (std::optional<Finding> blank = find_uninitialised(investigation)) {
      blank->lesson = lesson_on(Topic::first_kernel);
      verdict.findings.push_back(std::move(*blank));
      all_echoes = true;
    } else {
      trace = find_xorwow_trace(investigation);
      std::erase_if(remaining, [&](const Observation* seen) {
        return trace && std::ranges::count(trace->observations, seen) != 0;
      });
    }
  }
  for (const Observation* const seen : remaining) {
    Finding finding = finding_from(*seen);
    if (has_one_like(verdict, finding)) continue;
    finding.echo = all_echoes || is_echo(*seen, *remaining.front());
    if (finding.echo) {
      finding.cause = "It probably follows from the first finding.";
      finding.fix = "Mend that one, and check again.";
      finding.lesson = verdict.findings.front().lesson;
    } else {
      const Cause cause = cause_of(*seen, investigation);
      finding.cause = cause.text;
      finding.fix = cause.fix;
      finding.matters = cause.matters;
      finding.lesson = lesson_on(cause.topic);
    }
    verdict.findings.push_back(std::move(finding));
  }

  verdict.notes = notes_on(investigation, significance, verdict.flawed());
  if (trace) verdict.notes.push_back(trace->note);
  return verdict;
}

Verdict preview(Investigation& investigation) {
  Verdict verdict = without_findings(investigation.evidence());
  const std::vector<Observation>& all = investigation.observations();
  // Only an experiment can tell whether that is a flaw at all.
  if (all.empty() || may_come_from_xorwow(investigation)) return verdict;
  Finding& first = verdict.findings.emplace_back(finding_from(all.front()));
  first.cause = "The check is still working that out.";
  first.lesson = lesson_on(Topic::reading_pictures);
  return verdict;
}

}  // namespace rngscope
