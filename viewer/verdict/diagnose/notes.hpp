#pragma once

#include "verdict/diagnose/investigation.hpp"

namespace rngscope {

// What is worth knowing about the samples, and is no flaw.
std::vector<std::string> notes_on(const Investigation& investigation, Significance significance, bool flawed);

}  // namespace rngscope
