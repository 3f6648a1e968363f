// Numbers as fwrite and numpy's tofile write them: little-endian, with nothing to say what they are.
#pragma once

#include <string_view>

#include "engine/data/number_array.hpp"

namespace rngscope {

const std::vector<std::string>& raw_type_names();

// With `type_name` "auto", the type is the one under which the numbers look ordinary.
NumberArray read_raw_words(std::string_view file, std::string_view type_name);

}  // namespace rngscope
