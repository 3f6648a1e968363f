#include "verdict/survey.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <utility>

#include "base/text.hpp"
#include "engine/module.hpp"
#include "verdict/measure/linear_complexity.hpp"
#include "verdict/runs/round_runs.hpp"

namespace rngscope {
namespace {

constexpr std::uint32_t first_look_shrink = 8;
constexpr double most_tests = 64;
// Allows for p-values whose far tails are approximate.
constexpr double safety_factor = 4;

std::size_t linear_complexity_of_bit_0(const SampleMatrix& matrix) {
  std::vector<std::uint8_t> bits(linear_complexity_draws);
  for (std::size_t draw = 0; draw < bits.size(); ++draw)
    bits[draw] = matrix.words.data()[draw * matrix.threads] & 1;
  return linear_complexity(bits);
}

// Gives nothing, and the reason, if the kernel fails in that run.
Gathered attempt(LazyFuture<Gathered>& run, std::optional<Diagnostic>& failure) {
  try {
    return run.result();
  } catch (const KernelError& error) {
    failure = error.diagnostics().front();
    return {};
  }
}

}  // namespace

Survey::Survey(const Source& source, const Expectation& expectation, SurveyOptions options,
               std::stop_token stop)
    : source_(source),
      expectation_(expectation),
      options_(std::move(options)),
      stop_(std::move(stop)),
      looked_(options_.shape) {}

Evidence Survey::next_round() {
  const bool first_look = !std::exchange(looked_, true);
  if (full_rounds_ == 0) totals_.emplace(DistributionTest(expectation_));
  // The first look takes half of the chance of a false alarm, and round r the share 1 / 2(r + 1)(r + 2).
  const auto round = static_cast<double>(full_rounds_);
  const double share = first_look ? 0.5 : 1 / (2 * (round + 1) * (round + 2));
  significance_ = {std::log10(false_alarm_chance * share / most_tests / safety_factor)};

  RunSettings settings = options_.settings;
  settings.seed = unrelated_seed(settings.seed, full_rounds_);
  Plan plan = plan_round(source_, expectation_, settings, options_.shape, first_look ? first_look_shrink : 1);
  if (!options_.with_long_count) plan.counted.reset();
  if (!options_.with_other_seeds) plan.seeds = plan.far_launches = plan.odd_draws = std::nullopt;
  Evidence evidence;
  measure_round(plan, evidence);
  full_rounds_ += first_look ? 0 : 1;
  evidence.samples = totals_->samples;
  evidence.zeros = totals_->zeros;
  evidence.ones = totals_->ones;
  if (full_rounds_ > 1)
    evidence.coverage.push_back(
        fmt::format("all of that {} times, with unrelated seeds", with_commas(full_rounds_)));
  return evidence;
}

void Survey::measure_round(const Plan& plan, Evidence& evidence) {
  // The long count is most of a slow kernel's work. The check's own runs are small and leave a GPU mostly
  // idle, so there they all start together.
  const auto count_progress = [&](double done) { options_.on_progress(0.1 + 0.9 * done); };
  RoundRuns runs(source_, expectation_, plan, source_.backend() == Backend::cuda && !options_.shape, stop_,
                 count_progress);

  std::vector<SampleMatrix> matrices;
  for (LazyFuture<Gathered>& run : runs.shapes)
    std::ranges::move(take(run.result(), evidence), std::back_inserter(matrices));
  evidence.profiled = matrices.front();
  evidence.profile = profile_values(matrices.front(), expectation_);
  // A few stray values leave the statistics whole, and many would swamp them.
  const bool swamped = evidence.invalid && evidence.invalid->found.count > evidence.invalid->among / 100000;
  if (!evidence.unwritten) take(attempt(runs.odd_draws, evidence.odd_draws_failure), evidence);
  if (evidence.unwritten || swamped) {
    for (const SampleMatrix& matrix : matrices) evidence.coverage.push_back(describe(matrix));
    if (options_.shape) totals_->samples += matrices.front().size();
    return;
  }

  if (Gathered folded = attempt(runs.folded_grid, evidence.folded_grid_failure); !folded.matrices.empty()) {
    if (const std::uint64_t missed = folded.matrices.front().unwritten.count; missed != 0) {
      evidence.folded_grid_failure = {0,
                                      fmt::format("the kernel left {} unwritten", counted(missed, "sample"))};
    } else {
      matrices.push_back(std::move(take(std::move(folded), evidence).front()));
    }
  }
  for (SampleMatrix& matrix : matrices) {
    if (stop_.stop_requested()) throw Cancelled();
    matrix.classify(expectation_);
    evidence.shared.push_back(shared_in(matrix));
    evidence.shapes.push_back(
        measure_shape(matrix, evidence.shapes.size(), options_.shape && plan.runs.front().kept.size() == 1));
    evidence.coverage.push_back(
        describe(matrix) +
        (matrix.run.dimensions > 1 ? fmt::format(", in {} dimensions", matrix.run.dimensions) : ""));
  }
  const SampleMatrix& longest = *std::ranges::max_element(matrices, {}, &SampleMatrix::draws);
  if (expectation_.binning().kind == Reading::bits && longest.draws >= linear_complexity_draws)
    evidence.linear_complexity = linear_complexity_of_bit_0(longest);

  // The shapes share their first samples, which must not be counted twice.
  totals_->distribution.add(matrices.front());
  if (plan.counted) {
    take_counts(runs.counted.result(), *plan.counted, evidence);
  } else {
    totals_->distribution.add(count_values(matrices.front(), expectation_));
    evidence.counted = matrices.front();
  }
  evidence.distribution = totals_->distribution.fit();

  if (plan.far_launches) {
    SampleMatrix far = std::move(take(runs.far_launches.result(), evidence).front());
    far.classify(expectation_);
    evidence.shared_far_apart = shared_in(far);
    evidence.coverage.push_back(fmt::format("{} as far out as number {}, for counters that wrap round",
                                            counted(far.launches, "launch"),
                                            with_commas(far.launch_numbers.back())));
  }
  if (plan.seeds) {
    evidence.seeds = compare_seeds(take(runs.seeds.result(), evidence));
    evidence.coverage.push_back(fmt::format("{}, for seed {}, the next two and two unrelated seeds",
                                            describe(evidence.seeds->shape), evidence.seeds->shape.run.seed));
  }
}

// Notes what needs no statistics, in every sample that is kept.
std::vector<SampleMatrix> Survey::take(Gathered gathered, Evidence& evidence) {
  if (!gathered.caveat.empty()) evidence.caveat = gathered.caveat;
  std::vector<SampleMatrix> matrices;
  for (auto& [matrix, unwritten] : gathered.matrices) {
    if (unwritten.count != 0 && !evidence.unwritten) evidence.unwritten = {matrix, unwritten, matrix.size()};
    if (!evidence.invalid && unwritten.count == 0) {
      if (const Occurrences invalid = find_invalid(matrix, expectation_.binning()); invalid.count != 0)
        evidence.invalid = {matrix, invalid, matrix.size()};
    }
    // In a given shape the long count sees these same samples, and they count there.
    if (!options_.shape) {
      totals_->samples += matrix.size();
      if (expectation_.binning().kind == Reading::uniform) {
        totals_->zeros += find_equal_to(matrix, 0, 0x7fffffff).count;
        totals_->ones += find_equal_to(matrix, std::bit_cast<std::uint32_t>(1.0F)).count;
      }
    }
    matrices.push_back(std::move(matrix));
  }
  return matrices;
}

SharedNumbers Survey::shared_in(const SampleMatrix& matrix) const {
  return {matrix, find_shared_numbers({&matrix, 1}, significance_.log10_level)};
}

ShapeEvidence Survey::measure_shape(const SampleMatrix& matrix, std::size_t index, bool only_one) {
  ShapeEvidence found{matrix, compare_parts(matrix), totals_->dependence[index].within(matrix),
                      count_equal_neighbours(matrix), measure_trend(matrix)};
  if (matrix.size() >= 1 << 20 || only_one) {
    found.lattice = look_for_lattices(matrix);
    found.repeats = count_repeats(matrix, expectation_);
  }
  return found;
}

void Survey::take_counts(CountedValues values, const PlannedRun& run, Evidence& evidence) {
  const std::uint64_t samples = run.launches * run.settings.launch_samples();
  if (values.first_invalid && !evidence.invalid) {
    evidence.invalid = {*values.first_invalid, find_invalid(*values.first_invalid, expectation_.binning()),
                        samples};
    evidence.invalid->found.count =
        values.cells[cell_below] + values.cells[cell_above] + values.cells[cell_not_a_number];
  }
  totals_->distribution.add(values);
  totals_->samples += samples;
  if (expectation_.binning().kind == Reading::uniform) {
    totals_->zeros += values.tails.end()[-2];
    totals_->ones += values.tails.back();
  }
  evidence.counted = {{static_cast<std::uint32_t>(std::min<std::uint64_t>(run.launches, ~0U)),
                       run.settings.draws, run.settings.threads},
                      run.settings};
  if (values.kept) {
    values.kept->classify(expectation_);
    evidence.shared.push_back(shared_in(*values.kept));
    evidence.coverage.push_back(describe(*values.kept) + ", for shared numbers");
  }
  evidence.coverage.push_back(fmt::format("the histogram and the range over {}", counted(samples, "sample")));
}

// The matrices are in the order of RoundRuns::seeds.
SeedEvidence Survey::compare_seeds(std::vector<SampleMatrix> matrices) const {
  for (SampleMatrix& matrix : std::span(matrices).first(5)) matrix.classify(expectation_);
  const SampleMatrix& first = matrices.front();
  const auto dependence_on = [&](std::size_t other) {
    return DependenceTest().between(first, matrices[other]);
  };
  const bool same =
      std::equal(first.words.data(), first.words.data() + first.size(), matrices.back().words.data());
  return {first,
          find_shared_numbers(std::span(matrices).first(5), significance_.log10_level),
          dependence_on(1),
          {dependence_on(3), dependence_on(4)},
          same ? static_cast<double>(first.size()) * std::log10(first.match_chance) : 0};
}

}  // namespace rngscope
