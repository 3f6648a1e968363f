#include "live/lane.hpp"

#include <utility>

namespace rngscope {

Runner::Listener Lane::listener() {
  return [this](const Results& results) {
    {
      const std::scoped_lock lock(mutex_);
      // A runner that has been replaced may still answer.
      if (results.revision < oldest_wanted_) return;
      oldest_wanted_ = results.revision;
      arrived_ = results;
    }
    wake_window_();
  };
}

void Lane::warm_up(Backend backend) {
  if (worker_ && worker_backend_ == backend) return;
  disposal_.take(worker_);
  worker_ = make_worker_runner(backend, listener());
  worker_backend_ = backend;
}

void Lane::submit(Request request) {
  request.revision = ++revision_;
  const bool in_worker = request.kernel.runs_foreign_code();
  if (in_worker != worker_in_use_) {
    {
      const std::scoped_lock lock(mutex_);
      oldest_wanted_ = revision_;
    }
    disposal_.take(in_worker ? local_ : worker_);
    // A large scene may not fit on the GPU twice.
    if (request.backend == Backend::cuda &&
        request.scene.run.launch_samples() + request.scene.run.threads * 16ULL > 1 << 26)
      disposal_.finish();
    // Someone who has just undone an edit is likely to make another.
    if (!in_worker) warm_up(request.backend);
  }
  worker_in_use_ = in_worker;
  if (in_worker) warm_up(request.backend);
  if (!in_worker && !local_) local_ = make_local_runner(listener());
  (in_worker ? worker_ : local_)->submit(request);
}

void Lane::clear() {
  disposal_.take(local_);
  disposal_.take(worker_);
  worker_in_use_ = false;
  forget_results();
}

void Lane::forget_results() {
  const std::scoped_lock lock(mutex_);
  oldest_wanted_ = revision_ + 1;
  arrived_.reset();
  results_ = {};
}

bool Lane::poll() {
  const std::scoped_lock lock(mutex_);
  if (!arrived_) return false;
  // The last good pictures stay until there are new ones.
  if (arrived_->figures.empty()) {
    arrived_->figures = std::move(results_.figures);
    arrived_->signature = results_.signature;
    arrived_->promised = results_.promised;
  }
  results_ = *std::exchange(arrived_, std::nullopt);
  return true;
}

}  // namespace rngscope
