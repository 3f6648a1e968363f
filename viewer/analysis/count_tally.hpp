#pragma once

#include <vector>

#include "analysis/counting.hpp"
#include "analysis/region.hpp"
#include "analysis/tally.hpp"
#include "engine/buffer.hpp"

namespace rngscope {

// Counts values, differences or pairs by cell. See CountJob for the layout.
class CountTally final : public Tally {
 public:
  CountTally(Backend backend, const Binning& binning, const RunSettings& run, Counting what,
             const Selection& selection);

  void add(const Feed& feed) override;

  // The two parts of `add`. The samples with no partner are a thin edge, or none.
  void add_paired(const Feed& feed) const;
  void add_unpaired(const Feed& feed) const;

  Counting what() const { return job_.what; }
  const Binning& binning() const { return job_.binning; }

  // The counts of the first sample or of the difference, with the guard cells.
  std::vector<std::uint64_t> histogram() const;
  const std::uint64_t* grid() const { return counts_.data() + single_cells; }

 private:
  void count(Counting what, const Region& region, const Feed& feed) const;

  CountJob job_;
  Buffer<std::uint64_t> counts_;
  Buffer<std::uint16_t> partial_counts_;
  Region window_;
  Region paired_;
};

}  // namespace rngscope
