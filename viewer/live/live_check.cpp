#include "live/live_check.hpp"

#include <bit>
#include <utility>

#include "base/parallel.hpp"

namespace rngscope {
namespace {

constexpr unsigned most_rounds = 8;

}  // namespace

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

void LiveCheck::allow_deeper(bool allowed) {
  const std::scoped_lock lock(mutex_);
  if (std::exchange(deeper_, allowed) != allowed) wake_.notify_all();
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

void LiveCheck::run(const Source& source, const CheckOptions& options, const std::stop_token& cancelled) {
  Check check(source, options, cancelled);
  for (unsigned rounds = 0; rounds < most_rounds && check.can_go_deeper();) {
    if (std::unique_lock lock(mutex_); rounds > 0 && !wake_.wait(lock, cancelled, [&] { return deeper_; }))
      return;
    const Verdict& verdict = check.advance();
    rounds += verdict.complete ? 1 : 0;
    if (verdict.flawed() || std::popcount(rounds) <= 1) post({verdict, {}}, cancelled);
  }
}

void LiveCheck::post(News news, const std::stop_token& cancelled) {
  {
    const std::scoped_lock lock(mutex_);
    if (cancelled.stop_requested()) return;
    news_ = std::move(news);
  }
  on_news_();
}

}  // namespace rngscope
