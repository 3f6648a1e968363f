#pragma once

#include <map>
#include <memory>

#include "base/disposal.hpp"
#include "cost/study.hpp"
#include "live/background_command.hpp"
#include "live/session.hpp"

namespace rngscope {

// Runs cost studies in a process of their own, so that they can be cancelled at any moment and may
// include a kernel that crashes. Keeps their rows.
class CostMeter {
 public:
  explicit CostMeter(std::function<void()> wake_window) : wake_window_(std::move(wake_window)) {}

  struct Reading {
    std::vector<CostRow> rows;
    std::string failure;
    bool measuring = false;
    bool started = false;
  };
  // For the session's kernel and settings as they are now.
  const Reading& reading(const Session& session, const std::string& study) {
    return readings_[key(session, study)];
  }

  void start(const Session& session, const std::string& study);
  void cancel();

  // Returns whether there is anything new to draw.
  bool update();

 private:
  static std::string key(const Session& session, const std::string& study);

  std::function<void()> wake_window_;
  std::map<std::string, Reading> readings_;
  Reading* current_ = nullptr;
  std::optional<TemporaryFolder> edited_copy_;
  Disposal disposal_;
  std::unique_ptr<BackgroundCommand> command_;
};

}  // namespace rngscope
