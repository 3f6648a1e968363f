#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <rngscope/abi.hpp>
#include <string>
#include <string_view>

namespace rngscope {

enum class Backend : std::uint8_t { cpu, cuda };
enum class Generator : std::uint8_t { xorwow, mrg32k3a, philox };

inline constexpr std::array<std::string_view, 3> generator_names{"xorwow", "mrg32k3a", "philox"};

inline constexpr std::uint32_t max_threads = 1U << 28;
inline constexpr std::uint32_t max_draws = 1U << 28;
inline constexpr std::uint32_t max_block = 1024;
inline constexpr std::uint64_t max_launch_samples = 1ULL << 32;

// Launch::seconds starts at the first second of 2025.
inline constexpr std::uint64_t first_second = 1735689600;
inline constexpr std::uint64_t launches_a_second = 60;

// Everything besides its source that decides which numbers a kernel makes.
struct RunSettings {
  Generator generator = Generator::xorwow;
  std::uint64_t seed = 1234;
  std::uint32_t threads = 16384;
  std::uint32_t block = 0;       // 0 picks the largest divisor of `threads` up to 256.
  std::uint32_t dimensions = 1;  // Of the grid and of each block.
  std::uint32_t draws = 64;
  std::uint32_t range = 10;
  std::string promise;                            // As typed. If it is empty, the kernel or the data say.
  std::map<std::string, std::string> parameters;  // As typed; the rest keep the kernel's defaults.

  // These are rngscope's own, and are never saved.
  bool timed = false;      // Set-up then costs what cuRAND's own code costs.
  bool automatic = false;  // The user did not choose this shape, so it must not hold a GPU for long.
  bool log_init = false;   // See InitProbe.
  bool scramble_seeds = false;

  bool operator==(const RunSettings&) const = default;

  std::uint64_t launch_samples() const { return std::uint64_t{threads} * draws; }
  std::uint32_t block_size() const;
  Grid grid() const;  // As nearly square, or cubic, as the counts allow.
};

// Throws if the settings do not describe a grid that can be launched.
void require_launchable(const RunSettings& settings);

// The `number`th seed derived from `seed`, with no relation to its siblings. Number 0 is `seed`.
std::uint64_t unrelated_seed(std::uint64_t seed, std::uint64_t number);

}  // namespace rngscope
