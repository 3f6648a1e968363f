#include <array>

#include "promise/promise.hpp"

namespace rngscope {

std::optional<Distribution> usual_distribution(OutputType output, double range) {
  switch (output) {
    case OutputType::bits: return Distribution{};
    case OutputType::uniform: return unit_uniform();
    case OutputType::integers: return integers_between(0, range - 1);
    case OutputType::normal: return standard_normal();
    default: return std::nullopt;
  }
}

OutputType output_for(const Distribution& distribution) {
  switch (distribution.family) {
    case Family::bits: return OutputType::bits;
    case Family::uniform: return OutputType::uniform;
    case Family::normal: return OutputType::normal;
    default: return distribution.continuous() ? OutputType::reals : OutputType::integers;
  }
}

bool can_hold(OutputType output, const Distribution& distribution) {
  return distribution.continuous() ? holds_floats(output) : output == output_for(distribution);
}

std::string_view name_of(OutputType output) {
  constexpr std::array names{"Bits", "Uniform", "Integers", "Normal", "Reals"};
  return names[std::size_t(output)];
}

}  // namespace rngscope
