#pragma once

#include <functional>
#include <memory>
#include <mutex>

#include "base/disposal.hpp"
#include "live/runner.hpp"

namespace rngscope {

// One row of pictures. Sends built-in kernels to a thread and all others to a worker process, and
// keeps the newest results for the window's thread.
class Lane {
 public:
  explicit Lane(std::function<void()> wake_window) : wake_window_(std::move(wake_window)) {}

  void submit(Request request);
  void clear();
  void forget_results();  // Those of requests so far, including any still to come.

  // Starts the worker ahead of the first edit.
  void warm_up(Backend backend);

  // Takes over results that have arrived. Returns whether there were any.
  bool poll();

  const Results& results() const { return results_; }
  bool answered() const { return results_.revision == revision_ && results_.busy.empty(); }

 private:
  Runner::Listener listener();

  std::function<void()> wake_window_;
  std::mutex mutex_;
  std::optional<Results> arrived_;
  std::uint64_t oldest_wanted_ = 0;

  std::uint64_t revision_ = 0;
  Results results_;
  Backend worker_backend_ = Backend::cpu;
  bool worker_in_use_ = false;
  Disposal disposal_;
  std::unique_ptr<Runner> local_;
  std::unique_ptr<Runner> worker_;
};

}  // namespace rngscope
