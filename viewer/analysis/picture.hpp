#pragma once

#include <cstdint>
#include <memory>
#include <stop_token>

#include "analysis/counting.hpp"
#include "analysis/expectation.hpp"
#include "analysis/figure.hpp"
#include "analysis/tally.hpp"
#include "engine/source.hpp"

namespace rngscope {

class CountTally;

// A tally that can show itself.
class Picture : public Tally {
 public:
  using Tally::Tally;

  // `latest` is the part of the current launch that has been revealed so far.
  virtual Figure figure(const Look& look, const Feed& latest) const = 0;
};

// What a picture is made from.
class Workbench {
 public:
  virtual Backend backend() const = 0;
  virtual const Expectation& expectation() const = 0;
  virtual const Scene& scene() const = 0;

  // A run of the same kernel for a picture alone. Null for a data file, which cannot be run.
  virtual std::unique_ptr<Sampler> own_sampler(const RunSettings& run) const = 0;

  // Counters that pictures share, so that one pass over the samples serves them all.
  virtual const CountTally& counts(Counting what, const Selection& selection) = 0;

 protected:
  ~Workbench() = default;
};

std::unique_ptr<Picture> make_histogram(Workbench& bench, const Selection& selection);
std::unique_ptr<Picture> make_scatter(Workbench& bench, const Selection& selection);
std::unique_ptr<Picture> make_correlation(Workbench& bench, const Selection& selection);
std::unique_ptr<Picture> make_image(Workbench& bench, const Selection& selection);
std::unique_ptr<Picture> make_bits(Workbench& bench, const Selection& selection);
std::unique_ptr<Picture> make_duplicates(Workbench& bench, const Selection& selection);
std::unique_ptr<Picture> make_avalanche(Workbench& bench, const Selection& selection);
std::unique_ptr<Picture> make_pi(Workbench& bench, const Selection& selection);
std::unique_ptr<Picture> make_diffusion(Workbench& bench, const Selection& selection);

}  // namespace rngscope
