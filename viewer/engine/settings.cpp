#include "engine/settings.hpp"

#include <cmath>

#include "base/error.hpp"
#include "base/text.hpp"
#include "rngscope/mix.hpp"

namespace rngscope {
namespace {

// The largest divisor of `count` whose square or cube, for 2 or 3 dimensions, does not exceed it.
unsigned short_side(unsigned count, unsigned dimensions) {
  auto side = static_cast<unsigned>(std::pow(count + 0.5, 1.0 / dimensions));
  while (count % side != 0) --side;
  return side;
}

Dimensions folded(unsigned count, unsigned dimensions) {
  const unsigned z = dimensions == 3 ? short_side(count, 3) : 1;
  const unsigned y = dimensions >= 2 ? short_side(count / z, 2) : 1;
  return {count / z / y, y, z};
}

}  // namespace

Grid RunSettings::grid() const {
  return {folded(threads / block_size(), dimensions), folded(block_size(), dimensions)};
}

std::uint32_t RunSettings::block_size() const {
  if (block != 0) return block;
  std::uint32_t size = 256;
  while (threads % size != 0) --size;
  return size;
}

void require_launchable(const RunSettings& settings) {
  if (settings.threads % settings.block_size() != 0) {
    throw Error("a block of {} does not divide {} threads", settings.block, with_commas(settings.threads));
  }
  if (settings.launch_samples() > max_launch_samples) {
    throw Error("threads x draws is {}, over the limit of {} samples a launch; use more launches",
                with_commas(settings.launch_samples()), with_commas(max_launch_samples));
  }
}

std::uint64_t unrelated_seed(std::uint64_t seed, std::uint64_t number) {
  return number == 0 ? seed : mix(mix(seed) + number);
}

}  // namespace rngscope
