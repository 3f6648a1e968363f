#pragma once

#include "verdict/ledger.hpp"

namespace rngscope {

// Turns clues into findings: the root cause first, with its usual cause, its fix and its lesson.
Verdict diagnose(const Ledger& ledger, Promise promise);

}  // namespace rngscope
