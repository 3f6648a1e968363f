#pragma once

#include <string_view>

#include "engine/data/number_array.hpp"

namespace rngscope {

// The samples in a text file. Columns that only number the rows give the array its shape. `column` is a
// name, a number from 1, "all" or "auto".
NumberArray read_text_array(std::string_view text, std::string_view column);

}  // namespace rngscope
