#pragma once

#include "verdict/check.hpp"

namespace rngscope {

// Adds what was assumed about a data file to its verdict. Where the verdict hangs on an assumption, it gives
// both readings, or throws a question.
void allow_for_assumptions(Verdict& verdict, const Source& data, const SurveyOptions& options);

}  // namespace rngscope
