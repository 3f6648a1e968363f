// Where the program and the user keep things.
#pragma once

#include <string>
#include <string_view>

#include "base/files.hpp"

namespace rngscope {

std::string environment_or(const char* variable, std::string_view otherwise);

Path own_executable();
Path resource_folder();  // Kernels, modules, fonts and shaders.
bool is_shipped(const Path& file);
Path cache_folder();
Path state_folder();
Path data_folder();

}  // namespace rngscope
