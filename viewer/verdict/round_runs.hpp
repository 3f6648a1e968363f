#pragma once

#include <deque>
#include <functional>
#include <map>
#include <stop_token>

#include "base/errand.hpp"
#include "verdict/gathering.hpp"
#include "verdict/long_count.hpp"

namespace rngscope {

// The runs of one round of the check. Those whose results are never asked for are cancelled.
class RoundRuns {
 public:
  struct Manner {
    bool together = false;  // Otherwise each is made when its result is asked for.
    std::optional<std::chrono::milliseconds> patience;  // For the long count.
  };

  RoundRuns(const Source& source, const Plan& plan, Manner manner, const std::stop_token& stop);
  RoundRuns(const RoundRuns&) = delete;
  RoundRuns& operator=(const RoundRuns&) = delete;
  ~RoundRuns() { cancel_.request_stop(); }

 private:
  using Samplers = std::map<const PlannedRun*, std::shared_ptr<Sampler>>;

  Samplers open_all(const Plan& plan) const;
  std::shared_ptr<Sampler> sampler_for(const PlannedRun& run) const;
  Gathered gather_with_own_seed(const PlannedRun& run) const;

  const Source& source_;
  std::stop_source cancel_;
  std::stop_callback<std::function<void()>> pass_on_;
  Samplers opened_;

 public:
  Errand<CountedValues> counted;
  Errand<Gathered> awkward;
  Errand<Gathered> seeds;  // The round's seed, the next two, two unrelated ones, and the seed plus 2^32.
  std::deque<Errand<Gathered>> shapes;
};

}  // namespace rngscope
