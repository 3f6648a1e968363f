#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "base/error.hpp"
#include "engine/kernel.hpp"
#include "engine/settings.hpp"

namespace rngscope {

struct Diagnostic {
  int line = 0;  // In the kernel's file; 0 when no line is to blame.
  std::string message;
};

// A failure that can be marked in the kernel's source. what() is its first diagnostic.
class KernelError : public Error {
 public:
  KernelError(std::string_view kernel_name, std::vector<Diagnostic> diagnostics);

  const std::vector<Diagnostic>& diagnostics() const { return diagnostics_; }

 private:
  std::vector<Diagnostic> diagnostics_;
};

// Follows "thread 3 of generate", or "this line".
inline constexpr std::string_view wide_shift_text =
    "shifts by a constant that is negative or at least the type's width, for which CUDA's compiler makes up "
    "any "
    "value; test for that count, or shift a wider type";

// For what first_host_call found.
Diagnostic explain_host_call(const std::string& function, const Kernel& kernel);

// Boils a log from Clang or NVRTC down to what concerns the kernel's author. Never empty.
std::vector<Diagnostic> read_compiler_log(std::string_view log, const Kernel& kernel, Backend backend);

}  // namespace rngscope
