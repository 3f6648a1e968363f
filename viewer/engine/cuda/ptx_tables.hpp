#pragma once

#include <string>
#include <string_view>

namespace rngscope {

// Shrinks cuRAND's tables, which are most of the PTX and of the time that the driver takes over it.
std::string shrink_tables(std::string_view ptx);

}  // namespace rngscope
