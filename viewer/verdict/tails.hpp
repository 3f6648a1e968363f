#pragma once

#include <vector>

#include "engine/buffer.hpp"
#include "engine/samples.hpp"

namespace rngscope {

// The values beyond an edge, too far out for a histogram's cells to tell apart.
struct Tail {
  float edge;
  bool upper;
  double chance;
  double slack;  // How far a float's resolution alone can move that chance.

  RNGSCOPE_ANYWHERE bool holds(float value) const { return upper ? value > edge : value < edge; }
};

// In pairs of a lower and an upper one, the widest first. Whole numbers have none.
std::vector<Tail> tails_of(Promise promise);

// Counts the samples in each of those tails, where the samples are.
class TailTally {
 public:
  TailTally(Backend backend, Promise promise);

  void add(const std::uint32_t* words, std::size_t count) const;
  std::vector<std::uint64_t> counts() const { return counts_.to_host(); }

 private:
  Buffer<Tail> tails_;
  Buffer<std::uint64_t> counts_;
};

}  // namespace rngscope
