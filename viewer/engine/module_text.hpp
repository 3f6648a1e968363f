#pragma once

#include <string>
#include <string_view>

#include "engine/kernel.hpp"
#include "engine/settings.hpp"

namespace rngscope {

// What compilers call the kernel's file. The real name never reaches a command line.
inline constexpr std::string_view kernel_file_alias = "kernel.cu";

// What a name starts with when a macro has put it in place of one that the kernel wrote.
inline constexpr std::string_view renamed_prefix = "rngscope_";

// Declares `CurandState` and the type of `parameters`.
std::string kernel_declarations(const Kernel& kernel, Generator generator);

// All that comes before the kernel's own text in its module.
std::string module_preamble(const Kernel& kernel, Generator generator);

// The whole translation unit, the same for both back ends.
std::string module_text(const Kernel& kernel, Generator generator);

}  // namespace rngscope
