#pragma once

#include <cstdint>
#include <span>

namespace rngscope {

// The length of the shortest linear recurrence that gives `bits`, by Berlekamp and Massey's
// algorithm. Random bits need about half their number.
std::size_t linear_complexity(std::span<const std::uint8_t> bits);

}  // namespace rngscope
