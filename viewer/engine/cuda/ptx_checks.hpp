#pragma once

#include <string>
#include <string_view>

namespace rngscope {

// Makes a kernel report its own wild pointers, failed assertions and integer divisions by zero, each
// with its line and thread. The first two would otherwise fault the GPU, which can take OpenGL down
// with it in every program; the last would pass silently.
std::string add_checks(std::string_view ptx);

}  // namespace rngscope
