#pragma once

#include <condition_variable>
#include <functional>
#include <memory>
#include <mutex>
#include <thread>

#include "verdict/check.hpp"

namespace rngscope {

// Runs the default check on a thread of its own, beside the pictures.
class LiveCheck {
 public:
  explicit LiveCheck(std::function<void()> on_news);
  LiveCheck(const LiveCheck&) = delete;
  LiveCheck& operator=(const LiveCheck&) = delete;
  ~LiveCheck();

  void start(std::shared_ptr<const Source> source, CheckOptions options);
  void stop() { start(nullptr, {}); }

  struct News {
    std::optional<Verdict> verdict;
    std::string failure;
    double progress = 0;
  };
  std::optional<News> take();

 private:
  void serve(const std::stop_token& closing);
  void run(const Source& source, CheckOptions options, const std::stop_token& cancelled);
  void post(News news, const std::stop_token& cancelled);

  std::function<void()> on_news_;
  std::mutex mutex_;
  std::condition_variable_any wake_;
  std::shared_ptr<const Source> waiting_;
  CheckOptions options_;
  std::stop_source cancel_;
  std::optional<News> news_;
  std::jthread thread_;
};

}  // namespace rngscope
