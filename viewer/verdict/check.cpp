#include "verdict/check.hpp"

#include <utility>

#include "base/text.hpp"
#include "engine/cuda/launch_slicer.hpp"
#include "verdict/data_verdict.hpp"
#include "verdict/diagnose/diagnosis.hpp"

namespace rngscope {
namespace {

// A data file can be checked only in its own shape.
SurveyOptions survey_options(CheckOptions options, const Source& source) {
  if (const auto stored = source.stored_launches())
    options.shape = {options.settings.threads, options.settings.draws,
                     options.data_launches != 0 ? options.data_launches : *stored};
  return {
      .settings = options.settings, .shape = options.shape, .on_progress = std::move(options.on_progress)};
}

// Exact matches and broken samples need no larger run to confirm them, and would upset its statistics.
bool is_settled(const Investigation& investigation) {
  return !investigation.observations().empty() &&
         investigation.observations().front().symptom <= Symptom::regular_match;
}

// Throws where finding no flaw would mean nothing.
void require_enough_evidence(const Source& source, const Evidence& evidence) {
  if (evidence.samples < fewest_samples_to_pass) {
    throw Error("{} too few to judge; the check needs at least {}",
                counted(evidence.samples, "sample") + (evidence.samples == 1 ? " is" : " are"),
                fewest_samples_to_pass);
  }
  if (!evidence.folded_grid_failure) return;
  const GridUse use = grid_use(KernelWords(source.kernel()));
  throw KernelError(
      source.kernel().name,
      {{use.line,
        fmt::format(
            "this reads {}, which is always 0 in a one-dimensional grid, and in a grid of {} dimensions {}; "
            "number the threads from 0 to launch.threads - 1 with gridDim and blockDim, so that it can be "
            "judged",
            use.name, use.dimensions, evidence.folded_grid_failure->message)}});
}

}  // namespace

Check::Check(const Source& source, CheckOptions options, std::stop_token stop)
    : given_source_(source),
      with_preview_(options.with_preview),
      options_(survey_options(std::move(options), source)),
      stop_(std::move(stop)),
      expectation_(source.promise(options_.settings)),
      survey_(std::in_place, source, expectation_, options_, stop_) {}

bool Check::can_go_deeper() const {
  return !verdict_.complete || (!verdict_.flawed() && !source().stored_launches());
}

const Verdict& Check::advance() {
  ++rounds_;
  try {
    judge_next_round();
  } catch (const LaunchTooLong&) {
    // The CPU computes the same, so the verdict does not change.
    on_the_cpu_ = open_source(given_source_.kernel(), options_.settings, Backend::cpu);
    survey_.emplace(*on_the_cpu_, expectation_, options_, stop_);
    for (std::uint64_t round = 0; round < rounds_; ++round) judge_next_round();
  }
  return verdict_;
}

void Check::judge_next_round() {
  const Evidence evidence = survey_->next_round();
  Investigation investigation(source(), expectation_, options_, evidence, survey_->significance(), stop_);
  if (survey_->full_rounds() == 0 && !is_settled(investigation)) {
    if (with_preview_) verdict_ = preview(investigation);
    return;
  }
  verdict_ = diagnose(investigation, survey_->significance());
  verdict_.complete = true;
  if (source().kernel().is_data) allow_for_assumptions(verdict_, source(), options_);
  if (!verdict_.flawed()) require_enough_evidence(source(), evidence);
}

Verdict check_source(const Source& source, const CheckOptions& options) {
  Check check(source, options);
  for (;;) {
    if (const Verdict& verdict = check.advance(); verdict.complete) return verdict;
  }
}

}  // namespace rngscope
