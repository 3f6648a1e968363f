#pragma once

#include "verdict/diagnose/investigation.hpp"

namespace rngscope {

// The findings of a round, the root cause first, and its notes.
Verdict diagnose(Investigation& investigation, Significance significance);

// The findings that need no further run, for showing while the check goes on. They name no cause.
Verdict preview(Investigation& investigation);

}  // namespace rngscope
