#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace rngscope {

// The first thing in a kernel's optimised IR that reaches outside it in a way that no GPU kernel can: the
// name of a library function that CUDA does not have, or "asm".
std::optional<std::string> first_host_call(std::string_view ir);

}  // namespace rngscope
