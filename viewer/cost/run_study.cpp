#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "base/text.hpp"
#include "cost/native.hpp"
#include "cost/study.hpp"
#include "engine/cuda/launch_slicer.hpp"
#include "engine/gpu.hpp"
#include "scene/scene_file.hpp"
#include "verdict/check.hpp"

namespace rngscope {
namespace {

using Task = std::function<CostRow()>;

constexpr double seconds_for_each = 0.1;

Spread plus(const Spread& a, const Spread& b) {
  return {a.median + b.median, a.low + b.low, a.high + b.high};
}

// One kernel in one shape.
struct Case {
  std::string label;
  Kernel kernel;
  RunSettings settings;
};

class Planner {
 public:
  Planner(Kernel subject, RunSettings settings, Backend backend)
      : subject_(std::move(subject)), settings_(std::move(settings)), backend_(backend) {}

  std::vector<Task> sweep() const {
    std::vector<Task> tasks;
    for (const std::uint32_t threads :
         on_gpu() ? std::array{1U << 10, 1U << 14, 1U << 18} : std::array{1U << 9, 1U << 11, 1U << 13}) {
      for (std::uint32_t draws = 1;
           draws <= 1 << 16 && std::uint64_t{threads} * draws <= (on_gpu() ? 1U << 28 : 1U << 26);
           draws *= 4) {
        tasks.push_back(timed(own(counted(threads, "thread"), threads, draws), [](const Cost& cost) {
          const Spread total = plus(cost.setup, cost.launch);
          return Spread{cost.setup.median / total.median, cost.setup.low / total.high,
                        cost.setup.high / total.low};
        }));
      }
    }
    return tasks;
  }

  std::vector<Task> map() const {
    std::vector<Task> tasks =
        each({built_in("A state for each element", "correct", 1 << 20, 1),
              built_in("16,384 threads, 64 each", "correct", 1 << 14, 64),
              built_in("1,024 threads, a row each", "correct", 1 << 10, 1024),
              built_in("Philox, a thread for each element", "philox-stateless", 1 << 20, 1),
              built_in("Philox, 16,384 threads", "philox-stateless", 1 << 14, 64)},
             1 << 14, 64, [](const Cost& cost) { return plus(cost.setup, cost.launch); });
    // A million set-ups take a CPU seconds, so the other rows come first.
    if (!on_gpu()) std::ranges::reverse(tasks);
    return tasks;
  }

  std::vector<Task> state() const {
    const std::uint32_t threads = busy_threads();
    return each({built_in("A local copy", "correct", threads, 64),
                 built_in("In global memory", "state-in-global", threads, 64),
                 built_in("Set up in each launch", "setup-in-every-launch", threads, 64),
                 built_in("None: Philox", "philox-stateless", threads, 64)},
                threads, 64, &Cost::samples_per_second);
  }

  std::vector<Task> generators() const {
    const std::uint32_t threads = busy_threads();
    const std::uint32_t draws = 256;
    std::vector<Case> cases;
    for (const auto& [label, generator] : {std::pair{"XORWOW", Generator::xorwow},
                                           {"MRG32k3a", Generator::mrg32k3a},
                                           {"Philox", Generator::philox}}) {
      cases.emplace_back(built_in(label, "correct-bits", threads, draws)).settings.generator = generator;
    }
    for (const char* hash : {"wang", "triple32"}) {
      cases.emplace_back(built_in(fmt::format("Hash: {}", hash), "counter-hash", threads, draws))
          .settings.parameters = {{"hash", hash}};
    }
    cases.insert(cases.end(),
                 {built_in("Hash: MD5", "md5-hash", threads, draws),
                  built_in("Hash: SHA-1", "sha1-hash", threads, draws),
                  built_in("Mersenne Twister, one for each thread", "mersenne-twister", threads / 2, draws)});
    std::vector<Task> tasks = each(cases, threads, draws, &Cost::samples_per_second);
    if (on_gpu())
      tasks.emplace_back(
          [] { return row_of("MTGP32, one for each block", time_mtgp32(), &Cost::samples_per_second, 1); });
    return tasks;
  }

  std::vector<Task> verdicts() const {
    std::vector<Case> cases;
    for (const Kernel& kernel : built_in_kernels())
      cases.push_back(built_in(kernel.name, kernel.name,
                               kernel.name == "shared-state" && !on_gpu() ? 1024 : busy_threads(), 64));
    if (!subject_.built_in) cases.insert(cases.begin(), own(subject_.name, busy_threads(), 64));
    std::vector<Task> tasks;
    tasks.reserve(cases.size());
    for (const Case& one : cases) {
      tasks.emplace_back([one, backend = backend_, time = timed(one, [](const Cost& cost) {
                                                     return Cost{.launch = plus(cost.setup, cost.launch),
                                                                 .samples = cost.samples}
                                                         .samples_per_second();
                                                   })] {
        CostRow row = time();
        const Verdict verdict =
            check_source(Program(one.kernel, one.settings.generator, backend), {one.settings});
        row.verdict = verdict.first_id();
        return row;
      });
    }
    return tasks;
  }

  std::vector<Task> fast_init() const {
    std::vector<Task> tasks;
    for (const int power : on_gpu() ? std::vector{16, 20, 24} : std::vector{16}) {
      for (const Generator generator : {Generator::xorwow, Generator::mrg32k3a}) {
        for (const bool fast : {false, true}) {
          const std::string label =
              fmt::format("{}, 2^{} states: {}", generator == Generator::xorwow ? "XORWOW" : "MRG32k3a",
                          power, fast ? "one jump each" : "curand_init");
          tasks.emplace_back([=, backend = backend_] {
            return row_of(label, time_init(backend, generator, 1U << power, fast), &Cost::setup, 1U << power);
          });
        }
      }
    }
    return tasks;
  }

 private:
  using Value = std::function<Spread(const Cost&)>;

  bool on_gpu() const { return backend_ == Backend::cuda; }
  std::uint32_t busy_threads() const { return on_gpu() ? 1 << 18 : 1 << 12; }

  static Case built_in(std::string label, const std::string& name, std::uint32_t threads,
                       std::uint32_t draws) {
    Case one{std::move(label), load_kernel(name), {}};
    one.settings = default_scene(one.kernel).run;
    one.settings.threads = threads;
    one.settings.draws = draws;
    one.settings.automatic = true;
    return one;
  }

  Case own(std::string label, std::uint32_t threads, std::uint32_t draws) const {
    Case one{std::move(label), subject_, settings_};
    const std::uint32_t block = std::max(settings_.block, 1U);
    one.settings.threads = (threads + block - 1) / block * block;
    one.settings.draws = draws;
    one.settings.automatic = true;
    return one;
  }

  static CostRow row_of(std::string label, const Cost& cost, const Value& value, std::uint32_t threads) {
    return {.label = std::move(label),
            .value = value(cost),
            .setup_seconds = cost.setup.median,
            .state_bytes = std::uint64_t{cost.state_bytes} * threads,
            .registers = cost.registers};
  }

  Task timed(Case one, Value value) const {
    return [one = std::move(one), value = std::move(value), backend = backend_] {
      const Cost cost =
          measure_cost(Program(one.kernel, one.settings.generator, backend), one.settings, seconds_for_each);
      CostRow row = row_of(one.label, cost, value, one.settings.threads);
      row.draws = one.settings.draws;
      return row;
    };
  }

  // The user's own kernel joins each comparison, in the given shape.
  std::vector<Task> each(std::vector<Case> cases, std::uint32_t threads, std::uint32_t draws,
                         const Value& value) const {
    if (!subject_.built_in) cases.insert(cases.begin(), own(subject_.name, threads, draws));
    std::vector<Task> tasks;
    std::ranges::transform(cases, std::back_inserter(tasks),
                           [&](const Case& one) { return timed(one, value); });
    return tasks;
  }

  Kernel subject_;
  RunSettings settings_;
  Backend backend_;
};

}  // namespace

void run_study(const StudyInfo& study, const Kernel& subject, const RunSettings& settings, Backend backend,
               const std::function<void(const CostRow&)>& on_row) {
  // In the order of the catalogue.
  constexpr std::array plans{&Planner::sweep,      &Planner::map,      &Planner::state,
                             &Planner::generators, &Planner::verdicts, &Planner::fast_init};
  const std::vector<Task> tasks =
      (Planner(subject, settings, backend).*plans[&study - study_catalogue().data()])();
  double measured = 0;
  std::string left_out;
  for (const Task& task : tasks) {
    try {
      CostRow row = task();
      row.study = study.name;
      row.device = describe(backend);
      row.progress = ++measured / static_cast<double>(tasks.size());
      on_row(row);
    } catch (const LaunchTooLong& error) {
      left_out = error.what();
    }
  }
  if (!left_out.empty()) throw Error("some rows were left out, since {}", left_out);
}

}  // namespace rngscope
