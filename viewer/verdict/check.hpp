#pragma once

#include <functional>
#include <optional>
#include <stop_token>

#include "verdict/dependence.hpp"
#include "verdict/distribution.hpp"
#include "verdict/gathering.hpp"
#include "verdict/long_count.hpp"
#include "verdict/plan.hpp"

namespace rngscope {

// The chance that a check of a sound kernel finds a flaw, however long it goes on.
inline constexpr double false_alarm_chance = 1e-6;

struct CheckOptions {
  RunSettings settings;  // Its threads and draws are used only for an array.
  std::optional<GivenShape> shape;
  std::uint64_t array_launches = 0;  // Of an array only so many are read, or all if it is 0.
  bool every_size = false;  // Also the sizes between the first look and the default, for a live verdict.
  bool timed =
      true;  // The long count may stop early for a slow kernel. Without this, verdicts replay exactly.
};

// Judges a source from its samples alone, in rounds of growing size. See docs/method.md.
class Check {
 public:
  Check(const Source& source, CheckOptions options, std::stop_token stop = {});

  // Runs one more round. After the default size each takes a fresh, unrelated seed.
  const Verdict& advance();

  // Whether another round could add anything.
  bool can_go_deeper() const;

 private:
  // What is kept from one round to the next.
  struct Totals {
    DistributionTests distribution;
    DependenceTests dependence;
    std::uint64_t samples = 0;
  };

  void run_round(const Plan& plan);
  std::vector<Block> take(Gathered gathered);
  bool keeps_the_promise(const std::vector<Block>& blocks);
  void compare_seeds(std::vector<Block> blocks);
  void take_counts(CountedValues values, const PlannedRun& run);
  void note_linear_bit(const Block& block);
  void explain_sporadic_matches(bool small_state);

  const Source& source_;
  CheckOptions options_;
  std::stop_token stop_;
  Binning binning_;
  std::uint32_t shrink_;
  std::uint64_t full_rounds_ = 0;
  Ledger ledger_;
  std::optional<Totals> totals_;
  std::vector<std::string> coverage_;
  Verdict verdict_;
};

// The default check.
Verdict check_source(const Source& source, const CheckOptions& options);

}  // namespace rngscope
