// All that one round of the check measures. It holds no judgement: the rules in diagnose/ make that.
#pragma once

#include "engine/diagnostics.hpp"
#include "verdict/measure/dependence.hpp"
#include "verdict/measure/distribution.hpp"
#include "verdict/measure/homogeneity.hpp"
#include "verdict/measure/matches.hpp"
#include "verdict/measure/neighbours.hpp"
#include "verdict/measure/profile.hpp"
#include "verdict/measure/repeats.hpp"
#include "verdict/runs/gathering.hpp"

namespace rngscope {

// Samples that are plainly wrong, in any of the round's runs.
struct BadSamples {
  MatrixShape shape;
  Occurrences found;
  std::uint64_t among = 0;
};

struct SharedNumbers {
  MatrixShape shape;
  std::vector<MatchGroup> groups;
};

struct ShapeEvidence {
  MatrixShape shape;
  Homogeneity homogeneity;
  std::vector<DependenceAtOffset> dependence;
  EqualNeighbours equal_neighbours;
  Trend trend;
  std::optional<Lattice> lattice;  // These two are measured in the large matrices only.
  std::optional<RepeatCount> repeats;
};

struct SeedEvidence {
  MatrixShape shape;
  std::vector<MatchGroup> shared;
  DependenceAtOffset next;
  std::vector<DependenceAtOffset> unrelated;
  double log10_p_high_word_ignored = 0;  // 0 unless adding 2^32 to the seed changed nothing.
};

struct Evidence {
  std::optional<BadSamples> unwritten;
  std::optional<BadSamples> invalid;
  ValueProfile profile;
  MatrixShape profiled;

  // The rest is measured only if the samples are whole enough for statistics to mean anything.
  std::vector<SharedNumbers> shared;
  std::optional<SharedNumbers> shared_far_apart;
  std::vector<ShapeEvidence> shapes;
  std::optional<DistributionFit> distribution;
  MatrixShape counted;  // Where the histogram comes from.
  std::optional<SeedEvidence> seeds;
  std::optional<std::size_t> linear_complexity;  // Of bit 0, in linear_complexity_draws draws of one thread.

  // Why a run in an unusual shape could not be made.
  std::optional<Diagnostic> odd_draws_failure;
  std::optional<Diagnostic> folded_grid_failure;

  std::string caveat;
  std::vector<std::string> coverage;

  // Over all rounds so far. The ends are counted for the unit uniform only.
  std::uint64_t samples = 0;
  std::uint64_t zeros = 0;
  std::uint64_t ones = 0;

  // Each statistical test, by name.
  std::vector<TestResult> tests() const;
};

inline constexpr std::size_t linear_complexity_draws = 512;

}  // namespace rngscope
