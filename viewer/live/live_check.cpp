#include "live/live_check.hpp"

#include <atomic>
#include <utility>

#include "base/parallel.hpp"

namespace rngscope {

LiveCheck::LiveCheck(std::function<void()> on_news)
    : on_news_(std::move(on_news)), thread_([this](const std::stop_token& closing) { serve(closing); }) {}

LiveCheck::~LiveCheck() { stop(); }

void LiveCheck::start(std::shared_ptr<const Source> source, CheckOptions options) {
  std::stop_source earlier;
  {
    const std::scoped_lock lock(mutex_);
    std::swap(earlier, cancel_);
    waiting_ = std::move(source);
    options_ = std::move(options);
  }
  earlier.request_stop();
  const std::scoped_lock lock(mutex_);
  news_.reset();
  wake_.notify_all();
}

std::optional<LiveCheck::News> LiveCheck::take() {
  const std::scoped_lock lock(mutex_);
  return std::exchange(news_, std::nullopt);
}

void LiveCheck::serve(const std::stop_token& closing) {
  yield_to_the_window();
  for (std::unique_lock lock(mutex_); wake_.wait(lock, closing, [&] { return waiting_ != nullptr; });
       lock.lock()) {
    const std::shared_ptr<const Source> source = std::exchange(waiting_, nullptr);
    const CheckOptions options = options_;
    const std::stop_token cancelled = cancel_.get_token();
    lock.unlock();
    try {
      run(*source, options, cancelled);
    } catch (const std::exception& error) {
      post({.failure = error.what()}, cancelled);
    }
  }
}

void LiveCheck::run(const Source& source, CheckOptions options, const std::stop_token& cancelled) {
  // Each piece of news redraws the window, so progress is told in steps.
  constexpr int steps = 10;
  std::atomic<int> told = 0;
  options.on_progress = [&](double done) {
    if (const int step = static_cast<int>(done * steps); told.exchange(step) != step)
      post({.progress = done}, cancelled);
  };
  Check check(source, options, cancelled);
  for (bool complete = false; !complete;) {
    const Verdict& verdict = check.advance();
    complete = verdict.complete;
    post({.verdict = verdict}, cancelled);
  }
}

void LiveCheck::post(News news, const std::stop_token& cancelled) {
  {
    const std::scoped_lock lock(mutex_);
    if (cancelled.stop_requested()) return;
    if (news_ && !news.verdict) news.verdict = std::move(news_->verdict);
    news_ = std::move(news);
  }
  on_news_();
}

}  // namespace rngscope
