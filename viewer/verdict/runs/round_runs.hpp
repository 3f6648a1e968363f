#pragma once

#include <deque>
#include <functional>
#include <map>
#include <stop_token>

#include "base/lazy_future.hpp"
#include "verdict/runs/gathering.hpp"
#include "verdict/runs/long_count.hpp"

namespace rngscope {

// The runs of one round of the check. Those whose results are never asked for are cancelled.
class RoundRuns {
 public:
  // `together` starts them all at once; otherwise each is made when its result is asked for.
  RoundRuns(const Source& source, const Expectation& expectation, const Plan& plan, bool together,
            const std::stop_token& stop, const std::function<void(double)>& on_count_progress);
  RoundRuns(const RoundRuns&) = delete;
  RoundRuns& operator=(const RoundRuns&) = delete;
  ~RoundRuns() { cancel_.request_stop(); }

 private:
  using Samplers = std::map<const PlannedRun*, std::shared_ptr<Sampler>>;

  Samplers open_all(const Plan& plan) const;
  std::shared_ptr<Sampler> sampler_for(const PlannedRun& run) const;
  Gathered gather_with_own_seed(const PlannedRun& run) const;
  LazyFuture<Gathered> start(const std::optional<PlannedRun>& run, bool together) const;

  const Source& source_;
  std::stop_source cancel_;
  std::stop_callback<std::function<void()>> pass_on_;
  Samplers opened_;

 public:
  LazyFuture<CountedValues> counted;
  LazyFuture<Gathered> odd_draws;
  LazyFuture<Gathered> far_launches;
  LazyFuture<Gathered> folded_grid;
  LazyFuture<Gathered> seeds;  // The round's seed, the next two, two unrelated ones, and the seed plus 2^32.
  std::deque<LazyFuture<Gathered>> shapes;
};

}  // namespace rngscope
