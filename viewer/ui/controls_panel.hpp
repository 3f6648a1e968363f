#pragma once

#include "live/session.hpp"

namespace rngscope {

// Run, step and reset, the few settings that matter, and the rest folded away.
class ControlsPanel {
 public:
  // Returns the backend that the user has just picked, if any.
  // `anonymous` leaves out the settings that only some kernels have.
  std::optional<Backend> draw(Session& session, bool anonymous);

 private:
  bool unfolded_ = false;
  std::string_view just_set_;
};

}  // namespace rngscope
