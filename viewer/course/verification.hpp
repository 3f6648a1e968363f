#pragma once

#include <string>
#include <vector>

#include "course/course.hpp"

namespace rngscope {

// Runs every step, and proves its claims, its exercise and its mysteries. Returns what is not true,
// each with its file and line.
std::vector<std::string> verify_lesson(const Course& course, const Lesson& lesson, Backend backend);

}  // namespace rngscope
