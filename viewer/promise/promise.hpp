#pragma once

#include <optional>
#include <rngscope/abi.hpp>
#include <string>
#include <string_view>

#include "promise/distribution.hpp"

namespace rngscope {

inline constexpr int float_significant_bits = 24;

// How finely real numbers were stored. A kernel's are floats; a file's may be coarser.
struct Precision {
  static constexpr int any_digits = 60;

  int significant_bits = float_significant_bits;
  // Both are set for numbers that were rounded in decimal, as printf does. One of them is any_digits.
  int decimals = 0;
  int significant_digits = 0;

  bool operator==(const Precision&) const = default;

  bool decimal() const { return significant_digits != 0; }

  // The distance between neighbouring values around x, in each of the two systems.
  double binary_step(double x) const;
  double decimal_step(double x) const;
};

// What samples should be.
struct Promise {
  Distribution distribution;
  Precision precision;

  bool operator==(const Promise&) const = default;
};

// Reads "normal(5, 2)" and the like. A bare "integers" runs from 0 to range - 1.
Distribution parse_distribution(std::string_view text, double range);

std::string to_text(const Distribution& distribution);   // "normal(5, 2)", which parse_distribution reads.
std::string describe(const Distribution& distribution);  // "normal with mean 5 and standard deviation 2"

constexpr bool holds_floats(OutputType output) {
  return output != OutputType::bits && output != OutputType::integers;
}

// What an output type promises unless told otherwise. Reals has no such promise.
std::optional<Distribution> usual_distribution(OutputType output, double range);

// The output type that says the most about a distribution, and whether another can hold its values too.
OutputType output_for(const Distribution& distribution);
bool can_hold(OutputType output, const Distribution& distribution);

std::string_view name_of(OutputType output);  // "Uniform"

}  // namespace rngscope
