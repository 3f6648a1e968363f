#include <fmt/format.h>

#include <future>

#include "base/parallel.hpp"
#include "base/text.hpp"
#include "cli/commands.hpp"
#include "cli/json.hpp"
#include "cost/study.hpp"
#include "engine/program.hpp"
#include "live/runner.hpp"
#include "scene/scene_file.hpp"
#include "scene/setting_table.hpp"

namespace rngscope {
namespace {

// The viewer's own runner, on a histogram, a scatter of neighbours and a thread by thread correlation.
Spread live_rate(Subject subject, Backend backend) {
  constexpr std::size_t windows = 7;
  constexpr double window_seconds = 0.08;
  Scene& scene = subject.scene;
  scene.launches = scene.speed = 0;
  scene.streams = Streams::continued;
  scene.pictures = {default_picture("histogram"), default_picture("scatter"), default_picture("correlation")};
  scene.pictures[0].look.bins = scene.pictures[1].look.bins = 256;
  scene.pictures[2].selection.axes = CorrelationAxes::threads;

  std::promise<void> measured;
  std::vector<double> rates;
  std::optional<std::pair<std::chrono::steady_clock::time_point, std::uint64_t>> mark;
  bool over = false;
  const auto runner = make_local_runner([&](const Results& results) {
    if (over) return;
    if (results.failure) {
      over = true;
      return measured.set_exception(std::make_exception_ptr(Error("{}", results.failure->message)));
    }
    if (results.launches < 2) return;
    const auto now = std::chrono::steady_clock::now();
    const double seconds = mark ? std::chrono::duration<double>(now - mark->first).count() : 0;
    if (mark && seconds < window_seconds) return;
    if (mark) rates.push_back(static_cast<double>(results.samples - mark->second) / seconds);
    mark = {now, results.samples};
    over = rates.size() == windows;
    if (over) measured.set_value();
  });
  runner->submit({1, subject.kernel, scene, backend, true});
  measured.get_future().get();
  return spread_of(rates);
}

std::string with_spread(const Spread& spread, std::string (*show)(double)) {
  return fmt::format("{} ({} to {})", show(spread.median), show(spread.low), show(spread.high));
}

// Each row is printed as it is measured, so the window can show it at once.
int run_studies(const Invocation& invocation) {
  const std::string wanted = invocation.value("study");
  if (wanted != "all") study_info(wanted);
  const Subject subject = read_subject(invocation);
  require_safe_to_run(invocation, subject);
  const Backend backend = choose_backend(invocation.backend());
  for (const StudyInfo& study : study_catalogue()) {
    if (wanted != "all" && wanted != study.name) continue;
    if (!invocation.has("json"))
      invocation.print(fmt::format("{}, on {}\n{}\n", study.title, describe(backend), study.method));
    run_study(study, subject.kernel, subject.scene.run, backend, [&](const CostRow& row) {
      if (invocation.has("json")) {
        invocation.print(to_json_line(row));
        return;
      }
      const std::string label =
          study.unit == CostUnit::share ? row.label + " × " + counted(row.draws, "draw") : row.label;
      const std::string spread = fmt::format("({} to {})", describe(row.value.low, study.unit),
                                             describe(row.value.high, study.unit));
      invocation.print(fmt::format("  {:40}{:>11} {:26}{:>10} of state  {}\n", label,
                                   describe(row.value.median, study.unit), spread,
                                   rounded_bytes(static_cast<double>(row.state_bytes)), row.verdict));
    });
  }
  return 0;
}

}  // namespace

int run_bench(const Invocation& invocation) {
  Invocation framed = invocation;
  if (framed.target.empty()) framed.target = "correct";
  if (invocation.has("study")) return run_studies(framed);
  const Backend backend = choose_backend(invocation.backend());
  if (!is_scene_file(framed.target)) {
    framed.flags.try_emplace("threads", 1, backend == Backend::cuda ? "2^18" : "2^14");
    framed.flags.try_emplace("draws", 1, backend == Backend::cuda ? "1024" : "64");
  }
  const Subject subject = read_subject(framed);
  require_safe_to_run(framed, subject);
  const RunSettings& run = subject.scene.run;
  if (invocation.has("live")) {
    const double rate = live_rate(subject, backend).median;
    if (invocation.has("json")) {
      print_json(invocation, {{"live_samples_per_second", rate}});
    } else {
      invocation.print(rounded_count(rate) + " samples/s\n");
    }
    return 0;
  }
  const Cost cost = measure_cost(Program(subject.kernel, run.generator, backend), run);
  const Spread live = live_rate(subject, backend);
  const Spread generated = cost.samples_per_second();

  if (invocation.has("json")) {
    const auto range = [](const Spread& spread) { return Json{spread.low, spread.high}; };
    print_json(invocation, {{"kernel", subject.kernel.name},
                            {"generator", generator_names[std::size_t(run.generator)]},
                            {"backend", flag_name(backend)},
                            {"device", describe(backend)},
                            {"cpu_cores", cpu_cores()},
                            {"threads", run.threads},
                            {"draws", run.draws},
                            {"setup_seconds", cost.setup.median},
                            {"state_bytes_per_thread", cost.state_bytes},
                            {"state_bytes", std::uint64_t{cost.state_bytes} * run.threads},
                            {"registers", cost.registers == 0 ? Json() : Json(cost.registers)},
                            {"generate_samples_per_second", generated.median},
                            {"live_samples_per_second", live.median},
                            {"quartiles",
                             {{"setup_seconds", range(cost.setup)},
                              {"generate_samples_per_second", range(generated)},
                              {"live_samples_per_second", range(live)}}}});
    return 0;
  }
  invocation.print(fmt::format("{} on {}: {} × {}; medians, with quartiles\n", subject.kernel.name,
                               describe(backend), counted(run.threads, "thread"),
                               counted(run.draws, "draw")));
  invocation.print(fmt::format("Set-up     {}\n",
                               cost.setup.median == 0 ? "none" : with_spread(cost.setup, rounded_seconds)));
  invocation.print(fmt::format("State      {} a thread, {} in all\n", rounded_bytes(cost.state_bytes),
                               rounded_bytes(1.0 * cost.state_bytes * run.threads)));
  if (cost.registers != 0) invocation.print(fmt::format("Registers  {} a thread\n", cost.registers));
  invocation.print(fmt::format("Generate   {} samples/s\n", with_spread(generated, rounded_count)));
  invocation.print(fmt::format("Live       {} samples/s, with histogram, scatter and correlation\n",
                               with_spread(live, rounded_count)));
  return 0;
}

}  // namespace rngscope
