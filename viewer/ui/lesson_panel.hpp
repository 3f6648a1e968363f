#pragma once

#include <functional>

#include "course/tutor.hpp"

namespace rngscope {

// Changes to the tutor wait until the frame is over, since it owns the text being drawn.
using Deferred = std::function<void(std::function<void()>)>;

// A step's text, with its question, exercise or mystery.
class LessonPanel {
 public:
  LessonPanel(Tutor& tutor, Deferred later) : tutor_(tutor), later_(std::move(later)) {}

  // Back, next, and a dot for each step.
  void draw_navigation();
  // Returns the height that it needs.
  float draw_step(float size);

  void draw_question(float size, bool with_reasons);
  void draw_mystery(float size);
  void follow(const std::optional<std::string>& link);

 private:
  void draw_exercise();

  Tutor& tutor_;
  Deferred later_;
  std::string shown_address_;
  std::size_t hints_shown_ = 0;
  bool all_reasons_ = false;
  bool solution_shown_ = false;
  bool was_settled_ = false;
  int reveal_frames_ = 0;
};

}  // namespace rngscope
