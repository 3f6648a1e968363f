// Runs the default check on sound kernels with many seeds, and prints a table of what it found.
//
//   rngscope-calibration [SEEDS [KERNEL]]
#include <fmt/format.h>

#include <algorithm>
#include <atomic>
#include <cmath>
#include <map>
#include <mutex>
#include <set>
#include <thread>

#include "base/folders.hpp"
#include "base/parallel.hpp"
#include "base/text.hpp"
#include "engine/gpu.hpp"
#include "engine/program.hpp"
#include "scene/scene_file.hpp"
#include "verdict/check.hpp"

namespace {

using namespace rngscope;

struct Tallied {
  int alarms = 0;
  int xorwow_notes = 0;
  std::map<std::string, std::vector<double>> p_values;
};

// Kolmogorov and Smirnov's statistic, scaled so that uniform p-values pass 1.63 one time in a hundred.
// One-sided, it counts only p-values that are too small.
double distance_from_uniform(std::vector<double> p_values, bool one_sided) {
  std::ranges::sort(p_values);
  const auto count = static_cast<double>(p_values.size());
  double distance = 0;
  for (std::size_t at = 0; at < p_values.size(); ++at) {
    const double excess = static_cast<double>(at + 1) / count - p_values[at];
    distance = std::max({distance, excess, one_sided ? 0 : 1 / count - excess});
  }
  return distance * std::sqrt(count);
}

Tallied check_seeds(const std::string& name, Generator generator, Backend backend, std::uint64_t seeds) {
  const Kernel kernel = load_kernel(name);
  const Program program(kernel, generator, backend);
  Tallied tallied;
  std::mutex tallying;
  std::atomic<std::uint64_t> next = 0;
  const auto work = [&] {
    for (RunSettings settings = default_scene(kernel).run; (settings.seed = next++) < seeds;) {
      const Verdict verdict = check_source(program, {settings});
      const std::scoped_lock lock(tallying);
      tallied.alarms += verdict.flawed() ? 1 : 0;
      tallied.xorwow_notes += std::ranges::any_of(verdict.notes,
                                                  [](const std::string& note) {
                                                    return note.find("comes from XORWOW") != note.npos;
                                                  })
                                  ? 1
                                  : 0;
      if (verdict.flawed())
        fmt::print(stderr, "{}, seed {}: {}\n", name, settings.seed, verdict.findings.front().summary);
      for (const TestResult& test : verdict.tests)
        tallied.p_values[test.name].push_back(std::pow(10, test.log10_p));
    }
  };
  std::vector<std::jthread> workers(std::max(cpu_cores() / 2, 1));
  for (std::jthread& worker : workers) worker = std::jthread(work);
  workers.clear();
  return tallied;
}

}  // namespace

int main(int count, char** words) try {
  prepare_gpu_environment();
  const std::uint64_t seeds = parse_count(count > 1 ? words[1] : "1000").value_or(1000);
  const Backend backend = choose_backend(BackendChoice::automatic);
  fmt::print(
      "Seeds 0 to {}, on {}.\n\n| Kernel | Alarms | XORWOW notes | Smallest p | p-values under 0.01 | "
      "Histogram test, KS | "
      "Worst test, one-sided KS |\n|---|---|---|---|---|---|---|\n",
      seeds - 1, describe(backend));
  int alarms = 0;
  std::vector<std::pair<std::string, Generator>> cases{
      {"correct", Generator::xorwow},         {"correct", Generator::mrg32k3a},
      {"correct", Generator::philox},         {"correct-normal", Generator::xorwow},
      {"rejection", Generator::xorwow},       {"philox-stateless", Generator::philox},
      {"mersenne-twister", Generator::xorwow}};
  const std::filesystem::directory_iterator samplers(Path(environment_or("RNGSCOPE_CHECKOUT", CHECKOUT)) /
                                                     "tests/data/sound");
  for (const Path& file : std::set<Path>(begin(samplers), end(samplers))) {
    cases.emplace_back(file, Generator::xorwow);
    if (load_kernel(file).follows_generator()) cases.emplace_back(file, Generator::philox);
  }
  for (const auto& [name, generator] : cases) {
    if (count > 2 && Path(words[2]).stem() != Path(name).stem()) continue;
    const Tallied tallied = check_seeds(name, generator, backend, seeds);
    std::vector<double> all;
    double worst = 0;
    for (const auto& [test, p_values] : tallied.p_values) {
      all.insert(all.end(), p_values.begin(), p_values.end());
      worst = std::max(worst, distance_from_uniform(p_values, true));
    }
    const auto small = static_cast<double>(std::ranges::count_if(all, [](double p) { return p < 0.01; }));
    fmt::print(
        "| `{}`{} | {} | {} | {:.0e} | {:.2f}% of {} | {:.2f} | {:.2f} |\n", Path(name).filename().string(),
        load_kernel(name).follows_generator() ? fmt::format(", {}", generator_names[std::size_t(generator)])
                                              : "",
        tallied.alarms, tallied.xorwow_notes, std::ranges::min(all),
        100 * small / static_cast<double>(all.size()), with_commas(all.size()),
        distance_from_uniform(tallied.p_values.at("histogram"), false), worst);
    std::fflush(stdout);
    alarms += tallied.alarms;
  }
  return alarms == 0 ? 0 : 1;
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 2;
}
