#include "verdict/diagnose/investigation.hpp"

#include <algorithm>

#include "engine/guard.hpp"

namespace rngscope {
namespace {

// A control with a p-value under one in a hundred gets another round, in which a real fault grows and a
// chance result fades. After four it has had twice the sensitivity of the check itself.
constexpr Significance trace{-2};
constexpr std::size_t most_control_rounds = 4;

bool needs_long_count(Symptom symptom) {
  return symptom == Symptom::wrong_distribution || symptom == Symptom::wrong_tails ||
         symptom == Symptom::too_flat;
}

std::vector<Symptom> symptoms_in(const std::vector<Observation>& observations) {
  std::vector<Symptom> symptoms;
  std::ranges::transform(observations, std::back_inserter(symptoms), &Observation::symptom);
  return symptoms;
}

}  // namespace

Investigation::Investigation(const Source& source, const Expectation& expectation, SurveyOptions options,
                             const Evidence& evidence, Significance significance, std::stop_token stop)
    : source_(source),
      expectation_(expectation),
      options_(std::move(options)),
      evidence_(evidence),
      significance_(significance),
      stop_(std::move(stop)),
      words_(source.kernel()),
      observations_(observe(evidence, expectation, significance)) {}

bool Investigation::saw(Symptom symptom) const {
  return std::ranges::count(observations_, symptom, &Observation::symptom) != 0;
}

bool Investigation::saw(MatchKind kind) const {
  return std::ranges::any_of(observations_, [&](const Observation& one) {
    return one.match.threads_involved != 0 && one.match.kind == kind;
  });
}

RunSettings Investigation::small_run(const MatrixShape& shape, std::uint32_t most_threads) const {
  RunSettings run = shape.run;
  run.block = run.block_size();
  run.threads = std::min(run.threads, std::max(most_threads / run.block, 1U) * run.block);
  run.draws = std::min(run.draws, std::max(draws_that_identify(expectation_), 16U));
  return run;
}

const ThreadAudit& Investigation::audit(const MatrixShape& shape) {
  const RunSettings run = small_run(shape, 1 << 18);
  const auto [entry, is_new] = audits_.try_emplace({run.threads, run.draws, run.dimensions});
  const HiddenPrinting hidden;
  if (is_new) entry->second = audit_threads(source_, run, stop_);
  return entry->second;
}

std::optional<ThreadAudit> Investigation::audit_with_block(const MatrixShape& shape, std::uint32_t block) {
  if (is_data() || shape.run.block != 0) return std::nullopt;
  RunSettings run = small_run(shape, 1);
  run.block = block;
  run.threads = 4 * block;
  const HiddenPrinting hidden;
  try {
    return audit_threads(source_, run, stop_);
  } catch (const KernelError&) {
    return std::nullopt;
  }
}

SampleMatrix Investigation::first_samples(const MatrixShape& shape, std::uint32_t threads,
                                          std::uint32_t rows) const {
  const std::uint32_t draws = std::min(shape.draws, rows);
  const Extent kept{std::min(shape.launches, rows / draws), draws, std::min(shape.threads, threads)};
  const auto sampler = open_sampler(source_, shape.run, stop_);
  return std::move(
      gather(*sampler, {shape.run, kept.launches, {kept}}, {&shape.run.seed, 1}).matrices.front().samples);
}

bool Investigation::launch_repeats_the_first(const MatrixShape& shape, std::uint64_t launch) const {
  const RunSettings run = small_run(shape, 1);
  const HiddenPrinting hidden;
  const auto sampler = open_sampler(source_, run, stop_);
  const Gathered gathered =
      gather(*sampler, {run, 2, {{2, run.draws, run.threads}}, {0, launch}}, {&run.seed, 1});
  const std::uint32_t* const words = gathered.matrices.front().samples.words.data();
  return std::equal(words, words + run.launch_samples(), words + run.launch_samples());
}

void Investigation::add_round(ControlRun& run, Control control, bool with_long_count) {
  if (!run.survey) {
    SurveyOptions options = options_;
    options.with_long_count = with_long_count || options.shape;
    options.with_other_seeds = false;
    options.on_progress = [](double) {};
    options.settings.scramble_seeds = control == Control::scrambled_seeds;
    if (control == Control::philox) {
      Kernel kernel = source_.kernel();
      kernel.philox_for_xorwow = true;
      if (options.settings.generator == Generator::xorwow) options.settings.generator = Generator::philox;
      run.own_source = open_source(kernel, options.settings, source_.backend());
    }
    run.survey.emplace(run.own_source ? *run.own_source : source_, expectation_, options, stop_);
  }
  const HiddenPrinting hidden;
  const Evidence evidence = run.survey->next_round();
  run.rounds.emplace_back(symptoms_in(observe(evidence, expectation_, run.survey->significance())),
                          symptoms_in(observe(evidence, expectation_, trace)));
}

bool Investigation::stays_at_first_look(Control control, Symptom symptom) try {
  ControlRun& run = controls_[{control, needs_long_count(symptom)}];
  if (run.rounds.empty()) add_round(run, control, needs_long_count(symptom));
  return std::ranges::count(run.rounds.front().first, symptom) != 0;
} catch (const KernelError&) {
  return true;
}

bool Investigation::goes_with(Control control, Symptom symptom) try {
  ControlRun& run = controls_[{control, needs_long_count(symptom)}];
  const std::size_t first_full = options_.shape ? 0 : 1;
  for (std::size_t round = 0; round < first_full + most_control_rounds; ++round) {
    if (round == run.rounds.size()) add_round(run, control, needs_long_count(symptom));
    const auto& [beyond_chance, traces] = run.rounds[round];
    // A control whose samples are broken measures nothing.
    if (std::ranges::count(beyond_chance, symptom) != 0 ||
        (!beyond_chance.empty() && beyond_chance.front() <= Symptom::constant))
      return false;
    if (round >= first_full && std::ranges::count(traces, symptom) == 0) break;
  }
  return true;
} catch (const KernelError&) {
  return false;
}

}  // namespace rngscope
