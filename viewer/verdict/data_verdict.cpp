#include "verdict/data_verdict.hpp"

#include <fmt/ranges.h>

#include "base/text.hpp"
#include "engine/data/data_source.hpp"

namespace rngscope {
namespace {

std::string axes_text(const std::string& order) {
  return fmt::format("({})", fmt::join(split(order, ','), ", "));
}

Verdict check_in_order(const Source& data, RunSettings settings, const std::string& order) {
  settings.parameters["order"] = order;
  const DataShape shape = data_shape(data.kernel(), settings);
  settings.threads = shape.threads;
  settings.draws = shape.draws;
  settings.block = 0;
  return check_source(*open_data(data.kernel(), settings), {.settings = settings});
}

// A relation between threads and one between draws have different causes, and the file does not say which it
// is.
void give_both_readings(Finding& finding, const Source& data, const RunSettings& settings) {
  const DataAssumptions assumed = data.assumptions();
  const Verdict other = check_in_order(data, settings, assumed.other_order);
  const std::string other_reading =
      other.flawed() ? fmt::format("{} {}", other.findings.front().summary, other.findings.front().cause)
                     : "No flaw is found.";
  finding.cause = fmt::format(
      "That depends on which axis holds the threads, and the file does not say. Read as {}: {} Read as {}: "
      "{}",
      axes_text(assumed.order), finding.cause, axes_text(assumed.other_order), other_reading);
  finding.fix = fmt::format("Check again with --order {} or --order {}, to get the fix for your layout.",
                            assumed.order, assumed.other_order);
}

}  // namespace

void allow_for_assumptions(Verdict& verdict, const Source& data, const SurveyOptions& options) {
  const DataAssumptions assumed = data.assumptions();
  verdict.notes.insert(verdict.notes.begin(), assumed.notes.begin(), assumed.notes.end());
  if (!verdict.flawed()) return;
  Finding& first = verdict.findings.front();
  if (assumed.promise_fitted && first.axis == "none" && first.id == "biased") {
    const std::string guess = to_text(data.promise(options.settings).distribution);
    throw DataQuestion(
        "the promise of {} is ambiguous: the numbers are close to {}, but do not fit it; say --promise "
        "\"{}\" if they should, "
        "and otherwise give the promise that is meant",
        data.kernel().name, guess, guess);
  }
  if (!assumed.other_order.empty() && (first.axis == "thread" || first.axis == "draw"))
    give_both_readings(first, data, options.settings);
}

}  // namespace rngscope
