#pragma once

#include <functional>
#include <optional>
#include <stop_token>

#include "verdict/survey.hpp"

namespace rngscope {

// With fewer, a 16-bin histogram cannot expect the 30 samples in each bin that its test needs.
inline constexpr std::uint64_t fewest_samples_to_pass = 480;

struct CheckOptions {
  RunSettings settings;  // Its threads and draws are used only for a data file.
  std::optional<GivenShape> shape;
  std::uint64_t data_launches = 0;  // Of a data file only so many are read, or all if it is 0.

  bool with_preview = false;  // Whether the first look gives a verdict of its own, at some cost.

  // Told the share of the current round that is done, on any thread.
  std::function<void(double)> on_progress = [](double) {};
};

// Judges a source in rounds. The verdicts depend on the source and the options alone. See docs/method.md.
class Check {
 public:
  Check(const Source& source, CheckOptions options, std::stop_token stop = {});

  // Runs one more round. The verdict is complete after the second, or sooner if a flaw is certain.
  const Verdict& advance();

  // Whether another round could add anything.
  bool can_go_deeper() const;

 private:
  const Source& source() const { return on_the_cpu_ ? *on_the_cpu_ : given_source_; }
  void judge_next_round();

  const Source& given_source_;
  std::unique_ptr<Source> on_the_cpu_;  // Takes over from a GPU that is too slow for the check's shapes.
  bool with_preview_;
  SurveyOptions options_;
  std::stop_token stop_;
  Expectation expectation_;
  std::optional<Survey> survey_;
  std::uint64_t rounds_ = 0;
  Verdict verdict_;
};

// The default check.
Verdict check_source(const Source& source, const CheckOptions& options);

}  // namespace rngscope
