#pragma once

#include <vector>

#include "analysis/expectation.hpp"
#include "engine/buffer.hpp"

namespace rngscope {

// The values beyond an edge, too far out for a histogram's cells to tell apart.
struct Tail {
  std::uint32_t edge;  // A float, or the index of a whole number.
  bool upper;
  double chance;
  double slack;  // How far a sampler's resolution alone can move that chance.
};

// In pairs of a lower and an upper one, the widest first. Bits and small ranges have none. For the unit
// uniform the last pair holds just 0 and just 1.
std::vector<Tail> tails_of(const Expectation& expectation);

// Counts the samples in each of those tails, where the samples are.
class TailTally {
 public:
  TailTally(Backend backend, const Expectation& expectation);

  void add(const std::uint32_t* words, std::size_t count) const;
  std::vector<std::uint64_t> counts() const { return counts_.to_host(); }

 private:
  Binning binning_;
  Buffer<Tail> tails_;
  Buffer<std::uint64_t> counts_;
};

}  // namespace rngscope
