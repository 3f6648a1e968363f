#pragma once

#include <chrono>
#include <future>
#include <memory>
#include <utility>
#include <vector>

namespace rngscope {

// Destroys things that wait for a thread or a process to end, so that the window need not.
class Disposal {
 public:
  template <class T>
  void take(std::unique_ptr<T>& owner) {
    std::erase_if(pending_, [](const std::future<void>& one) {
      return one.wait_for(std::chrono::seconds(0)) == std::future_status::ready;
    });
    if (owner)
      pending_.push_back(
          std::async(std::launch::async, [doomed = std::move(owner)]() mutable { doomed.reset(); }));
  }

  void finish() { pending_.clear(); }

 private:
  std::vector<std::future<void>> pending_;  // Each waits for its thread when it is destroyed.
};

}  // namespace rngscope
