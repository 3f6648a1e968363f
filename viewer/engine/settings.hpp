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

// For each Promise: as flags and files name it, and as a kernel does.
inline constexpr std::array<std::string_view, 4> promise_names{"bits", "uniform", "integers", "normal"};
inline constexpr std::array output_names{"Bits", "Uniform", "Integers", "Normal"};

constexpr bool is_real(Promise promise) { return promise == Promise::uniform || promise == Promise::normal; }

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
  std::uint32_t block = 0;  // 0 picks the largest divisor of `threads` up to 256.
  std::uint32_t draws = 64;
  std::uint32_t range = 10;
  std::map<std::string, std::string> parameters;  // As typed; the rest keep the kernel's defaults.
  bool timed = false;                             // Set-up then costs what cuRAND's own code costs.

  bool operator==(const RunSettings&) const = default;

  std::uint64_t launch_samples() const { return std::uint64_t{threads} * draws; }
  std::uint32_t block_size() const;
};

// Throws if the settings do not describe a grid that can be launched.
void require_launchable(const RunSettings& settings);

// The `number`th seed derived from `seed`, with no relation to its siblings. Number 0 is `seed`.
std::uint64_t unrelated_seed(std::uint64_t seed, std::uint64_t number);

}  // namespace rngscope
