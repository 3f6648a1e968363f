#pragma once

#include <optional>
#include <string>
#include <vector>

#include "engine/source.hpp"
#include "verdict/block.hpp"

namespace rngscope {

inline constexpr std::uint32_t awkward_draws = 7;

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
};

// Which runs one round of the check makes.
struct Plan {
  std::vector<PlannedRun> runs;       // With the round's seed.
  std::optional<PlannedRun> seeds;    // Repeated with other seeds.
  std::optional<PlannedRun> awkward;  // A shape that shows loops which skip a remainder.
  PlannedRun counted;                 // Counted by value, where the kernel runs; little or nothing is kept.
};

// `shrink` is a power of two: 1 for the default size, and more for a quick first look.
Plan plan_round(const Source& source, const RunSettings& settings, const std::optional<GivenShape>& given,
                std::uint32_t shrink);

// "131,072 threads × 16 draws × 2 launches"
std::string describe(const Extent& extent);

}  // namespace rngscope
