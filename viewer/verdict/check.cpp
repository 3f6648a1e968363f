#include "verdict/check.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <bit>
#include <chrono>
#include <cmath>
#include <utility>

#include "base/text.hpp"
#include "engine/diagnostics.hpp"
#include "engine/module.hpp"
#include "verdict/diagnosis.hpp"
#include "verdict/homogeneity.hpp"
#include "verdict/linear_complexity.hpp"
#include "verdict/matches.hpp"
#include "verdict/repeats.hpp"
#include "verdict/round_runs.hpp"

namespace rngscope {
namespace {

constexpr std::uint32_t first_look = 8;
constexpr std::chrono::milliseconds time_for_long_count(600);

constexpr std::array matching_symptoms{
    Symptom::twins,          Symptom::launch_replay, Symptom::thread_overlap, Symptom::launch_overlap,
    Symptom::stream_repeats, Symptom::seed_replay,   Symptom::seed_overlap};

// An array can be checked only in its own shape.
CheckOptions fitted(CheckOptions options, const Source& source) {
  const auto stored = source.stored_launches();
  if (!stored) return options;
  options.shape = {options.settings.threads, options.settings.draws,
                   options.array_launches != 0 ? options.array_launches : *stored};
  return options;
}

}  // namespace

Check::Check(const Source& source, CheckOptions options, std::stop_token stop)
    : source_(source),
      options_(fitted(std::move(options), source)),
      stop_(std::move(stop)),
      binning_(source.signature().promise, options_.settings.range, -1),
      // On a GPU a first look would cost nearly as much as the check.
      shrink_(options_.shape || (source.backend() == Backend::cuda && !options_.every_size) ? 1
                                                                                            : first_look) {}

bool Check::can_go_deeper() const {
  return !verdict_.complete || (!verdict_.flawed() && !source_.stored_launches());
}

const Verdict& Check::advance() {
  // The three early sizes take an eighth of the budget each, and round r the share 1 / 2(r + 1)(r + 2).
  const auto round = static_cast<double>(full_rounds_);
  if (full_rounds_ == 0) {
    ledger_ = {};
    totals_.emplace(DistributionTests(binning_));
  }
  ledger_.begin_round(false_alarm_chance / (shrink_ > 1 ? 8 : 2 * (round + 1) * (round + 2)));
  RunSettings settings = options_.settings;
  settings.seed = unrelated_seed(settings.seed, full_rounds_);
  coverage_.clear();
  run_round(plan_round(source_, settings, options_.shape, shrink_));

  // No later finding could come before these, so a larger run would only take longer.
  const bool settled = !ledger_.clues().empty() && ledger_.clues().begin()->first <= Symptom::twins &&
                       !ledger_.clues().begin()->second.sporadic;
  full_rounds_ += shrink_ == 1 ? 1 : 0;
  if (full_rounds_ > 1 || !ledger_.clues().empty()) ledger_.withdraw_note("short count");
  verdict_ = diagnose(ledger_, binning_.promise);
  verdict_.samples = totals_->samples;
  verdict_.complete = shrink_ == 1 || settled;
  verdict_.coverage = coverage_;
  if (full_rounds_ > 1)
    verdict_.coverage.push_back(
        fmt::format("all of that {} times, with unrelated seeds", with_commas(full_rounds_)));
  shrink_ = options_.every_size ? std::max(shrink_ / 2, 1U) : 1;
  return verdict_;
}

void Check::run_round(const Plan& plan) {
  const bool timed = options_.timed && !options_.shape;
  // The check's own runs are small and leave a GPU mostly idle, so there they all start together.
  RoundRuns runs(source_, plan,
                 {.together = source_.backend() == Backend::cuda && !options_.shape,
                  .patience = timed ? std::optional(time_for_long_count) : std::nullopt},
                 stop_);
  std::vector<Block> blocks;
  for (Errand<Gathered>& run : runs.shapes) std::ranges::move(take(run.result()), std::back_inserter(blocks));
  try {
    if (ledger_.clue(Symptom::unwritten) == nullptr) take(runs.awkward.result());
  } catch (const KernelError& error) {
    ledger_.note("awkward",
                 fmt::format("With {} draws, {}.", awkward_draws, error.diagnostics().front().message));
  }
  for (const Block& block : blocks) {
    coverage_.push_back(describe(block));
    if (!options_.shape) totals_->samples += block.size();
  }
  if (!keeps_the_promise(blocks)) {
    if (options_.shape) totals_->samples += blocks.front().size();
    return;
  }

  const auto for_each_block = [&](const auto& test) {
    for (std::size_t at = 0; at < blocks.size(); ++at) {
      if (stop_.stop_requested()) throw Cancelled();
      test(blocks[at], fmt::format("shape {}", at + 1));
    }
  };
  const Block& widest = blocks.front();
  if (const std::span words(widest.words.data(), widest.size());
      std::ranges::adjacent_find(words, std::not_equal_to()) == words.end()) {
    if (const auto judged = ledger_.judge("constant", static_cast<double>(words.size() - 1) *
                                                          std::log10(promised_match_chance(binning_)))) {
      ledger_.report(Symptom::constant,
                     {judged, fmt::format("Every sample is {:.10g}.", binning_.value(words.front())),
                      widest.exhibit({{PictureKind::histogram}, {PictureKind::image}})});
    }
  }
  bool small_state = false;
  for_each_block([&](Block& block, const std::string& name) {
    block.read_cells(binning_);
    small_state |= look_for_matches({&block, 1}, name, ledger_);
    compare_parts(block, binning_, name, ledger_);
  });
  for_each_block([&](const Block& block, const std::string& name) {
    totals_->dependence.test(block, name, ledger_);
    count_equal_neighbours(block, name, ledger_);
    if (block.size() >= 1 << 20 || blocks.size() == 1) {
      look_for_lattices(block, name, ledger_);
      test_repeats(block, binning_, name, ledger_);
    }
  });
  // The shapes share their first samples, which must not be counted twice.
  totals_->distribution.add(blocks.front());
  note_linear_bit(*std::ranges::max_element(blocks, {}, &Block::draws));
  const std::uint64_t launches = std::max<std::uint64_t>(plan.counted.launches, 1);
  if (plan.counted.launches != 0) {
    take_counts(runs.counted.result(), plan.counted);
  } else {
    totals_->distribution.add(count_values(blocks.front(), binning_));
  }
  const RunSettings& shown = plan.counted.settings;
  totals_->distribution.test({shown.seed, shown.threads, shown.block, shown.draws, launches}, ledger_);
  if (plan.seeds) compare_seeds(take(runs.seeds.result()));
  explain_sporadic_matches(small_state);
  // Samples that repeat or depend on each other would raise these for no reason of their own.
  if (!ledger_.clues().empty() && ledger_.clues().begin()->first <= Symptom::launch_dependence) {
    for (const char* topic : {"short recurrence", "next seed"}) ledger_.withdraw_note(topic);
  }
}

std::vector<Block> Check::take(Gathered gathered) {
  if (!gathered.caveat.empty()) ledger_.note("caveat", gathered.caveat);
  if (gathered.unwritten) ledger_.report(Symptom::unwritten, std::move(*gathered.unwritten));
  return std::move(gathered.blocks);
}

// Whether the samples are whole enough for statistics to mean anything.
bool Check::keeps_the_promise(const std::vector<Block>& blocks) {
  if (ledger_.clue(Symptom::unwritten) != nullptr) return false;
  return std::ranges::all_of(blocks, [&](const Block& block) {
    return look_for_invalid(block, binning_, ledger_) <= block.size() / 100000;
  });
}

void Check::take_counts(CountedValues values, const PlannedRun& run) {
  if (values.culprit) look_for_invalid(*values.culprit, binning_, ledger_, values.culprit_launch);
  totals_->distribution.add(values);
  if (values.kept) {
    values.kept->read_cells(binning_);
    look_for_matches({&*values.kept, 1}, "long run", ledger_);
    coverage_.push_back(describe(*values.kept) + ", for shared numbers");
  }
  const std::uint64_t samples = values.launches * run.settings.launch_samples();
  if (const std::uint64_t planned = run.launches * run.settings.launch_samples(); samples < planned) {
    ledger_.note("short count",
                 fmt::format("To save time, the count of values stopped at {} of {}, so a very rare fault "
                             "could be missed. --samples 2^{} finishes it.",
                             rounded_count(static_cast<double>(samples)), counted(planned, "sample"),
                             std::bit_width(planned) - 1));
  }
  totals_->samples += samples;
  coverage_.push_back(fmt::format("the histogram and the range over {}", counted(samples, "sample")));
}

// The blocks are in the order of RoundRuns::seeds.
void Check::compare_seeds(std::vector<Block> blocks) {
  const std::uint64_t seed = blocks.front().run.seed;
  for (Block& block : blocks) block.read_cells(binning_);
  totals_->samples += options_.shape ? 0 : blocks.size() * blocks.front().size();
  coverage_.push_back(
      fmt::format("{}, for seed {}, the next two and two unrelated seeds", describe(blocks.front()), seed));

  look_for_matches(std::span(blocks).first(5), "seeds", ledger_);
  if (ledger_.clue(Symptom::seed_replay) != nullptr) return;
  if (std::equal(blocks.front().words.data(), blocks.front().words.data() + blocks.front().size(),
                 blocks.back().words.data()) &&
      blocks.front().size() >= 64 && blocks.front().match_chance < 0.6) {
    ledger_.note("seed width",
                 "Adding 2^32 to the seed changes nothing: the kernel uses no more than its low 32 bits.");
  }
  for (const std::size_t other : {3, 4}) {
    if (auto clue = DependenceTests::between_seeds(blocks.front(), blocks[other],
                                                   fmt::format("unrelated seed {}", other - 2), ledger_)) {
      ledger_.report(Symptom::seed_dependence, std::move(*clue));
    }
  }
  if (const auto clue = DependenceTests::between_seeds(blocks[0], blocks[1], "next seed", ledger_)) {
    ledger_.note("next seed",
                 clue->seen + " That is common for neighbouring seeds; pool only runs with unrelated ones.");
  }
}

void Check::note_linear_bit(const Block& block) {
  constexpr std::size_t wanted = 512;
  if (binning_.promise != Promise::bits || block.draws < wanted || !ledger_.clues().empty()) return;
  std::vector<std::uint8_t> bits(wanted);
  for (std::size_t draw = 0; draw < wanted; ++draw) bits[draw] = block.words.data()[draw * block.threads] & 1;
  if (const std::size_t complexity = linear_complexity(bits); complexity < wanted / 2 - 24) {
    ledger_.note(
        "linear",
        fmt::format("Bit 0 follows a linear recurrence of length {}, where about {} is due from {} draws. "
                    "That belongs to the generator, as it "
                    "does to XORWOW, and is no misuse. It matters only to work on single bits modulo 2.",
                    complexity, wanted / 2, wanted));
  }
}

// Streams that hold little information meet now and then. Those meetings are not the root cause.
void Check::explain_sporadic_matches(bool small_state) {
  const auto systematic = [&](Symptom symptom) {
    return ledger_.clue(symptom) != nullptr && !ledger_.clue(symptom)->sporadic;
  };
  const bool stuck = systematic(Symptom::stream_repeats) ||
                     (!small_state && ledger_.clue(Symptom::stream_repeats) != nullptr);
  const bool repetitive = systematic(Symptom::launch_replay) || stuck || systematic(Symptom::periodic_bit);
  const bool otherwise_flawed = std::ranges::any_of(ledger_.clues(), [](const auto& entry) {
    return !entry.second.sporadic && entry.first < Symptom::too_many_repeats;
  });
  if (!repetitive && !(small_state && otherwise_flawed)) return;
  for (const Symptom symptom : matching_symptoms) {
    if (ledger_.clue(symptom) == nullptr || systematic(symptom) ||
        (stuck && symptom == Symptom::stream_repeats))
      continue;
    ledger_.withdraw(symptom);
    if (!small_state) continue;
    ledger_.note("small state",
                 "Here and there two streams also run into each other, as they must when a generator's state "
                 "is small.");
  }
}

Verdict check_source(const Source& source, const CheckOptions& options) {
  Check check(source, options);
  for (;;) {
    if (const Verdict& verdict = check.advance(); verdict.complete) return verdict;
  }
}

}  // namespace rngscope
