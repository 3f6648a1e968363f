#pragma once

#include <functional>
#include <stop_token>

#include "verdict/evidence.hpp"

namespace rngscope {

// The chance that a check of a sound kernel finds a flaw, however long it goes on.
inline constexpr double false_alarm_chance = 1e-6;

// What one test of one round may spend of that chance.
struct Significance {
  double log10_level = 0;

  bool beyond_chance(double log10_p) const { return log10_p < log10_level; }
};

struct SurveyOptions {
  RunSettings settings;
  std::optional<GivenShape> shape;
  bool with_long_count = true;
  bool with_other_seeds = true;
  std::function<void(double)> on_progress = [](double) {};  // The share of the round that is done.
};

// Runs a source in rounds, and measures its samples. The first round is a quick look at an eighth of the
// size, unless a shape is given. Each after the first full one takes a fresh, unrelated seed, and adds to
// the counts.
class Survey {
 public:
  Survey(const Source& source, const Expectation& expectation, SurveyOptions options, std::stop_token stop);

  Evidence next_round();

  std::uint64_t full_rounds() const { return full_rounds_; }
  Significance significance() const { return significance_; }  // For the latest round.

 private:
  // What is kept from one full round to the next.
  struct Totals {
    DistributionTest distribution;
    std::map<std::size_t, DependenceTest> dependence;  // For each shape.
    std::uint64_t samples = 0;
    std::uint64_t zeros = 0;
    std::uint64_t ones = 0;
  };

  void measure_round(const Plan& plan, Evidence& evidence);
  std::vector<SampleMatrix> take(Gathered gathered, Evidence& evidence);
  ShapeEvidence measure_shape(const SampleMatrix& matrix, std::size_t index, bool only_one);
  void take_counts(CountedValues counted, const PlannedRun& run, Evidence& evidence);
  SeedEvidence compare_seeds(std::vector<SampleMatrix> matrices) const;
  SharedNumbers shared_in(const SampleMatrix& matrix) const;

  const Source& source_;
  const Expectation& expectation_;
  SurveyOptions options_;
  std::stop_token stop_;
  bool looked_;
  std::uint64_t full_rounds_ = 0;
  Significance significance_;
  std::optional<Totals> totals_;
};

}  // namespace rngscope
