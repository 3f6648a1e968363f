#pragma once

#include <optional>
#include <string>
#include <vector>

#include "engine/source.hpp"
#include "verdict/runs/sample_matrix.hpp"

namespace rngscope {

inline constexpr std::uint32_t odd_draw_count = 7;

struct GivenShape {
  std::uint32_t threads = 0;
  std::uint32_t draws = 0;
  std::uint64_t launches = 0;  // 0 picks enough to compare.
};

// One run of the kernel, and the parts of it that are kept for the tests.
struct PlannedRun {
  RunSettings settings;
  std::uint64_t launches = 0;
  std::vector<Extent> kept;
  std::vector<std::uint64_t> launch_numbers;  // Empty for 0, 1, 2 and so on.
};

// Which runs one round of the check makes.
struct Plan {
  std::vector<PlannedRun> runs;            // With the round's seed.
  std::optional<PlannedRun> seeds;         // Repeated with other seeds.
  std::optional<PlannedRun> odd_draws;     // Shows loops that skip a remainder.
  std::optional<PlannedRun> far_launches;  // Shows counters that wrap round.
  std::optional<PlannedRun> folded_grid;   // In two or three dimensions, for a kernel that reads y or z.
  std::optional<PlannedRun> counted;  // Counted by value, where the kernel runs; little or nothing is kept.
};

// It depends on the kernel and its settings alone, and never on the machine. `shrink` is a power of two:
// 1 for the default size, and more for a quick first look.
Plan plan_round(const Source& source, const Expectation& expectation, const RunSettings& settings,
                const std::optional<GivenShape>& given, std::uint32_t shrink);

// Enough draws that two streams cannot agree in all of them by chance.
std::uint32_t draws_that_identify(const Expectation& expectation);

// "131,072 threads × 16 draws × 2 launches"
std::string describe(const Extent& extent);

}  // namespace rngscope
