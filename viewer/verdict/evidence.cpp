#include "verdict/evidence.hpp"

#include <fmt/format.h>

namespace rngscope {

std::vector<TestResult> Evidence::tests() const {
  std::vector<TestResult> results;
  for (std::size_t at = 0; at < shapes.size(); ++at) {
    const ShapeEvidence& one = shapes[at];
    const auto add = [&](std::string_view test, double log10_p) {
      results.push_back({fmt::format("{}, shape {}", test, at + 1), log10_p});
    };
    double dependence = 0;
    for (const DependenceAtOffset& offset : one.dependence)
      dependence = std::min(dependence, offset.log10_p());
    add("draws alike", one.homogeneity.rows.log10_p);
    add("bits of each draw", one.homogeneity.bit_in_row.log10_p);
    add("threads alike", one.homogeneity.threads.log10_p);
    add("dependence", dependence);
    add("equal neighbours", one.equal_neighbours.log10_p);
    add("trend", one.trend.log10_p);
    if (one.lattice) add("lattices", one.lattice->log10_p);
    if (one.repeats) add("repeats", one.repeats->log10_p);
  }
  if (distribution) {
    const auto& [histogram, fine, bits, tails] = *distribution;
    results.insert(results.end(), {{"histogram", histogram.log10_p},
                                   {"histogram, in parts", histogram.log10_p_in_parts},
                                   {"histogram, too even", histogram.log10_p_too_even},
                                   {"fine histogram", fine.log10_p},
                                   {"fine histogram, in parts", fine.log10_p_in_parts},
                                   {"bits", bits.log10_p}});
    if (profile.significant_bits != 0) results.push_back({"pile-ups", profile.log10_p_commonest});
    if (tails) results.push_back({"tails", tails->log10_p});
  }
  if (!seeds) return results;
  for (std::size_t at = 0; at < seeds->unrelated.size(); ++at)
    results.push_back({fmt::format("dependence, unrelated seed {}", at + 1), seeds->unrelated[at].log10_p()});
  results.push_back({"dependence, next seed", seeds->next.log10_p()});
  return results;
}

}  // namespace rngscope
