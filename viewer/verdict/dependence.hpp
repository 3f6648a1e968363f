#pragma once

#include <map>

#include "verdict/ledger.hpp"
#include "verdict/pair_counts.hpp"

namespace rngscope {

// Tests whether samples depend on their partners, against the distribution that was observed.
// The counts add up from round to round.
class DependenceTests {
 public:
  // At lag 1, at powers of two and at the block size, along thread, draw and launch.
  void test(const Block& block, const std::string& name, Ledger& ledger);

  // Returns what was seen, if the two seeds' runs depend on each other.
  static std::optional<Clue> between_seeds(const Block& first, const Block& second, const std::string& name,
                                           Ledger& ledger);

 private:
  struct Outcome;
  std::vector<Outcome> measure(const Block& block, const std::vector<Offset>& offsets,
                               const std::string& name, Ledger& ledger);

  std::map<std::string, PairCounts> pooled_;
};

// Whether near neighbours are exactly equal more or less often than distant samples are. A rare repeat,
// or a rule against repeats, moves too few pairs for a table to show it.
void count_equal_neighbours(const Block& block, const std::string& name, Ledger& ledger);

// Lattices that are too fine for the tests above, in pairs and triples of neighbours.
void look_for_lattices(const Block& block, const std::string& name, Ledger& ledger);

}  // namespace rngscope
