#pragma once

#include <functional>
#include <vector>

#include "engine/program.hpp"

namespace rngscope {

// A median and its quartiles.
struct Spread {
  double median = 0;
  double low = 0;
  double high = 0;
};

Spread spread_of(std::vector<double> values);

// Seconds that `work` takes, after a warm-up: by CUDA events on a GPU, by the clock on the CPU.
// `finish` waits for it. Repeats for about `budget` seconds.
Spread time_work(Backend backend, const std::function<void()>& work, const std::function<void()>& finish,
                 double budget);

struct Cost {
  Spread setup;   // Seconds; zero for a kernel without `setup`.
  Spread launch;  // Seconds.
  double samples = 0;
  unsigned state_bytes = 0;  // For each thread.
  int registers = 0;         // For each GPU thread; 0 on the CPU.

  Spread samples_per_second() const {
    return {samples / launch.median, samples / launch.high, samples / launch.low};
  }
};

Cost measure_cost(const Program& program, const RunSettings& settings, double budget = 0.4);

}  // namespace rngscope
