#pragma once

#include <oneapi/tbb/task_group.h>

#include <future>
#include <utility>

namespace rngscope {

// Work whose result is wanted later. It starts on another core at once, or else when it is asked for.
template <class Result>
class LazyFuture {
 public:
  template <class Work>
  LazyFuture(bool at_once, Work work) : task_(std::move(work)), at_once_(at_once) {
    if (at_once) group_.run([this] { task_(); });
  }
  LazyFuture(const LazyFuture&) = delete;
  LazyFuture& operator=(const LazyFuture&) = delete;
  ~LazyFuture() { group_.wait(); }

  // Call it once. Throws what the work threw.
  Result result() {
    if (!at_once_) task_();
    group_.wait();
    return task_.get_future().get();
  }

 private:
  std::packaged_task<Result()> task_;
  bool at_once_;
  tbb::task_group group_;
};

}  // namespace rngscope
