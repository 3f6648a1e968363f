#include "cost/measure.hpp"

#include <algorithm>
#include <chrono>

#include "engine/gpu.hpp"

namespace rngscope {
namespace {

using Clock = std::chrono::steady_clock;

double seconds_since(Clock::time_point start) {
  return std::chrono::duration<double>(Clock::now() - start).count();
}

double time_once(Backend backend, const std::function<void()>& work, const std::function<void()>& finish) {
  if (backend == Backend::cpu) {
    const Clock::time_point start = Clock::now();
    work();
    finish();
    return seconds_since(start);
  }
  return gpu_seconds(work, finish);
}

}  // namespace

Spread spread_of(std::vector<double> values) {
  std::ranges::sort(values);
  const std::size_t last = values.size() - 1;
  return {(values[last / 2] + values[(last + 1) / 2]) / 2, values[last / 4], values[last - last / 4]};
}

Spread time_work(Backend backend, const std::function<void()>& work, const std::function<void()>& finish,
                 double budget) {
  constexpr std::size_t fewest = 3;
  constexpr std::size_t most = 41;
  const Clock::time_point start = Clock::now();
  // Work that takes seconds has warmed up within its first run.
  const double warm_up = time_once(backend, work, finish);
  if (warm_up > 2) return spread_of({warm_up});
  std::vector<double> seconds;
  while (seconds.size() < fewest || (seconds.size() < most && seconds_since(start) < budget)) {
    seconds.push_back(time_once(backend, work, finish));
  }
  return spread_of(seconds);
}

Cost measure_cost(const Program& program, const RunSettings& settings, double budget) {
  RunSettings timed = settings;
  timed.timed = true;
  const auto sampler = open_sampler(program, timed, {});
  const auto finish = [&] { sampler->finish(); };
  const Signature signature = program.signature();
  Cost cost{.samples = static_cast<double>(settings.launch_samples()),
            .state_bytes = signature.state_bytes,
            .registers = program.registers()};
  if (signature.has_setup != 0) {
    cost.setup = time_work(program.backend(), [&] { sampler->start(settings.seed); }, finish, budget / 2);
  } else {
    sampler->start(settings.seed);
  }
  cost.launch = time_work(program.backend(), [&] { sampler->advance(); }, finish, budget / 2);
  return cost;
}

}  // namespace rngscope
