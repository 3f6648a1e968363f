#pragma once

#include <functional>
#include <string>

#include "course/lesson.hpp"
#include "engine/kernel.hpp"

namespace rngscope {

struct Grade {
  std::string failed_on;  // A finding's id, or promise, state or shape. Empty for a pass.
  std::string seen;
  std::string advice;

  bool passed() const { return failed_on.empty(); }
};

// Runs the kernel, which may include nothing from outside its own folder. Nothing here depends on a timing.
Grade grade_kernel(
    const Exercise& exercise, Kernel kernel, Backend backend,
    const std::function<void(double)>& on_progress = [](double) {});

// The learner's own copy of a lesson's exercise, which is made on first use.
Path exercise_copy(const Lesson& lesson);

}  // namespace rngscope
