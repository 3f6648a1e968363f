#pragma once

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <string_view>

namespace rngscope {

// Draws on standard error when that is a terminal, and cleans up after itself. Any thread may show it.
class ProgressBar {
 public:
  ProgressBar() = default;
  ProgressBar(const ProgressBar&) = delete;
  ProgressBar& operator=(const ProgressBar&) = delete;
  ~ProgressBar() {
    if (drawn_) std::fputs("\r\x1b[K", stderr);
  }

  void show(double fraction, std::string_view text) {
    constexpr int width = 30;
    if (isatty(STDERR_FILENO) == 0) return;
    const int filled = static_cast<int>(std::clamp(fraction, 0.0, 1.0) * width);
    fmt::print(stderr, "\r[{:#<{}}{:<{}}] {}\x1b[K", "", filled, "", width - filled, text);
    drawn_ = true;
  }

 private:
  std::atomic<bool> drawn_ = false;
};

}  // namespace rngscope
