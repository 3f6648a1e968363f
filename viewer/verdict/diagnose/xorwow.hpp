// XORWOW ties each word to the first and the fifth before it, which shows in some sound samplers.
#pragma once

#include "verdict/diagnose/investigation.hpp"

namespace rngscope {

// False if a quick look rules out that the first observation is XORWOW's.
bool may_come_from_xorwow(Investigation& investigation);

struct XorwowTrace {
  std::vector<const Observation*> observations;
  std::string note;
};

// What an experiment shows to be the generator's own, and no misuse of it. There must be an observation.
std::optional<XorwowTrace> find_xorwow_trace(Investigation& investigation);

}  // namespace rngscope
