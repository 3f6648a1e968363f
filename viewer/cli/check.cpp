#include "verdict/check.hpp"

#include <algorithm>
#include <chrono>

#include "base/error.hpp"
#include "base/text.hpp"
#include "cli/commands.hpp"
#include "cli/progress_bar.hpp"
#include "cli/verdict_report.hpp"

namespace rngscope {
namespace {

// Only --seconds lets the clock decide how many rounds are run.
Verdict check_to_depth(const Source& source, CheckOptions options, double samples, double seconds) {
  const auto start = std::chrono::steady_clock::now();
  const bool deeper = samples > 0 || seconds > 0;
  ProgressBar bar;
  if (!deeper) options.on_progress = [&](double done) { bar.show(done, "checking"); };
  Check check(source, options);
  for (;;) {
    const Verdict& verdict = check.advance();
    const double elapsed = std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
    const double done = std::max(samples > 0 ? static_cast<double>(verdict.samples) / samples : 0,
                                 seconds > 0 ? elapsed / seconds : 0);
    if (!check.can_go_deeper() || (verdict.complete && (!deeper || done >= 1))) return verdict;
    if (deeper) bar.show(done, counted(verdict.samples, "sample"));
  }
}

}  // namespace

int run_check(const Invocation& invocation) {
  const Subject subject = read_subject(invocation);
  const Scene& scene = subject.scene;
  const auto seconds = parse_real(invocation.value("seconds", "0"));
  if (!seconds || *seconds < 0)
    throw Error("--seconds takes a number, not '{}'", invocation.value("seconds"));
  const auto samples = static_cast<double>(invocation.count("samples").value_or(0));
  if (invocation.has("launches") && scene.launches == 0)
    throw Error("check needs --launches of 1 or more; --seconds goes on for longer");

  CheckOptions options{.settings = scene.run, .data_launches = scene.launches};
  if (invocation.has("threads") || invocation.has("draws") || invocation.has("launches")) {
    options.shape = {scene.run.threads, scene.run.draws, invocation.has("launches") ? scene.launches : 0};
  }
  require_safe_to_run(invocation, subject);
  const auto source =
      open_source(subject.kernel, scene.run,
                  subject.kernel.is_data ? Backend::cpu : choose_backend(invocation.backend()));
  const Verdict verdict = check_to_depth(*source, options, samples, *seconds);
  if (invocation.has("json")) {
    print_json(invocation, verdict_json(verdict));
  } else {
    invocation.print(verdict_text(verdict));
  }
  return verdict.flawed() ? 1 : 0;
}

}  // namespace rngscope
