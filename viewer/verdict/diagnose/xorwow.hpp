// XORWOW ties each word to the first and the fifth before it, which shows in some sound samplers.
#pragma once

#include "verdict/diagnose/investigation.hpp"

namespace rngscope {

// Dependence along one stream, what it does to single draws when all streams start in step, and the bias that
// it gives a sample made from many words.
bool xorwow_could_cause(const Observation& seen);

struct XorwowTrace {
  std::vector<const Observation*> observations;
  std::string note;
};

// What an experiment shows to be the generator's own, and no misuse of it. There must be an observation.
std::optional<XorwowTrace> find_xorwow_trace(Investigation& investigation);

}  // namespace rngscope
