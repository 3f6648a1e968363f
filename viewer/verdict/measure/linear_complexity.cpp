#include "verdict/measure/linear_complexity.hpp"

#include <vector>

namespace rngscope {

std::size_t linear_complexity(std::span<const std::uint8_t> bits) {
  std::vector<std::uint8_t> recurrence(bits.size() + 1);
  recurrence[0] = 1;
  std::vector<std::uint8_t> before_last_growth = recurrence;
  std::size_t length = 0;
  std::size_t since_growth = 1;
  for (std::size_t at = 0; at < bits.size(); ++at, ++since_growth) {
    unsigned miss = 0;
    for (std::size_t back = 0; back <= length; ++back) miss ^= recurrence[back] & bits[at - back];
    if (miss == 0) continue;
    std::vector<std::uint8_t> before = recurrence;
    for (std::size_t term = since_growth; term < recurrence.size(); ++term)
      recurrence[term] ^= before_last_growth[term - since_growth];
    if (2 * length > at) continue;
    length = at + 1 - length;
    before_last_growth = std::move(before);
    since_growth = 0;
  }
  return length;
}

}  // namespace rngscope
