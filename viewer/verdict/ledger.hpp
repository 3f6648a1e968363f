#pragma once

#include <map>

#include "verdict/verdict.hpp"

namespace rngscope {

// In the order in which they are reported: within a run before across seeds, then by finding id.
enum class Symptom : std::uint8_t {
  unwritten,
  not_a_number,
  outside_promise,
  twins,
  launch_replay,
  thread_overlap,
  launch_overlap,
  stream_repeats,
  thread_dependence,
  draw_dependence,
  launch_dependence,
  constant,
  wrong_distribution,
  wrong_tails,
  draw_bias,
  launch_bias,
  thread_bias,
  periodic_bit,
  lopsided_bit,
  missing_values,
  coarse_values,
  early_lopsided_bit,
  too_many_repeats,
  too_few_repeats,
  too_flat,
  seed_replay,
  seed_overlap,
  seed_dependence,
};

struct Clue {
  std::optional<double> log10_p;
  std::string seen;
  Exhibit exhibit;
  bool sporadic = false;  // A few matches, which a weakness found elsewhere could explain.
};

// Collects what the tests find, and holds them to the budget for false alarms.
class Ledger {
 public:
  // The tests until the next call share `false_alarm_chance`.
  void begin_round(double false_alarm_chance);

  // Enters one test, whose `log10_p` is the smallest of so many comparisons. Returns its p-value
  // with those allowed for, if that is beyond chance.
  std::optional<double> judge(const std::string& name, double log10_p, double comparisons = 1);

  // The same without entering a test, to pick among the comparisons of one that has been judged.
  bool beyond_chance(double log10_p, double comparisons = 1) const;
  double log10_threshold() const { return log10_threshold_; }

  // The first clue for a symptom stands, unless it was sporadic.
  void report(Symptom symptom, Clue clue);
  void withdraw(Symptom symptom) { clues_.erase(symptom); }
  const Clue* clue(Symptom symptom) const;
  const std::map<Symptom, Clue>& clues() const { return clues_; }

  // A later note on the same topic replaces the earlier one.
  void note(const std::string& topic, std::string text) { notes_[topic] = std::move(text); }
  void withdraw_note(const std::string& topic) { notes_.erase(topic); }
  const std::map<std::string, std::string>& notes() const { return notes_; }
  const std::vector<TestResult>& tests() const { return tests_; }

 private:
  double log10_threshold_ = 0;
  std::vector<TestResult> tests_;
  std::map<Symptom, Clue> clues_;
  std::map<std::string, std::string> notes_;
};

}  // namespace rngscope
