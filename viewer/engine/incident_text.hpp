#pragma once

#include "engine/diagnostics.hpp"
#include "engine/guard.hpp"

namespace rngscope {

// Why a guarded process ended without finishing its work. `status` is from waitpid. The line table of
// `module`, if there is one, gives the kernel's line.
Diagnostic explain_ending(const Incident& incident, int status, const Path& module = {});

}  // namespace rngscope
