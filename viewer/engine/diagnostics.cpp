#include "engine/diagnostics.hpp"

#include <algorithm>
#include <regex>

#include "base/text.hpp"
#include "engine/kernel_words.hpp"
#include "engine/module_text.hpp"

namespace rngscope {
namespace {

constexpr std::size_t max_diagnostics = 8;

std::string headline(std::string_view kernel_name, const Diagnostic& first) {
  if (first.line == 0) return fmt::format("{}: {}", kernel_name, first.message);
  return fmt::format("{}:{}: {}", kernel_name, first.line, first.message);
}

int line_of(const Kernel& kernel, std::string_view needle) {
  const std::size_t at = kernel.text.find(needle, kernel.code_offset);
  return at == std::string::npos ? 0 : line_at(kernel.text, at);
}

bool uses_standard_library(const Kernel& kernel, int line) {
  const std::vector<std::string_view> lines = split(kernel.text, '\n');
  if (line < 1 || line > std::ssize(lines)) return false;
  const std::string_view text = lines[line - 1];
  return text.find("std::") != std::string_view::npos && text.find("cuda::std::") == std::string_view::npos;
}

constexpr std::string_view no_assembly =
    "the CPU back end cannot run inline PTX (asm); it needs an NVIDIA GPU";

std::string cannot_call(std::string_view function) {
  const bool for_random_numbers = function.find("rand") != std::string_view::npos || function == "time";
  return fmt::format("a kernel cannot call the host's {}(){}", function,
                     for_random_numbers ? "; use cuRAND, launch.seed or launch.seconds" : "");
}

// Rewrites what a beginner could not act on.
Diagnostic explain(Diagnostic found, const Kernel& kernel, Backend backend) {
  static const std::regex contract(R"re(rngscope: (.*?)"?$)re");
  static const std::regex renamed(fmt::format(R"(\b{}(?=\w))", renamed_prefix));
  static const std::regex host_only(fmt::format(
      R"re(undeclared identifier '{}(\w+)'|identifier "(rand|srand|random|drand48|time)" is undefined)re",
      renamed_prefix));
  static const std::regex gpu_only(
      R"((?:undeclared identifier|unknown type name) '(__[a-z]\w+|tex\dD\w*|surf\dD\w*|cooperative_groups|atomic\w+|cub|nvcuda|half2?)')");
  static const std::regex assembly(R"(\basm\b|inline assembly)");
  std::smatch match;
  if (std::regex_search(found.message, match, contract)) {
    found.message = match[1].str();
    if (found.line == 0)
      found.line = line_of(kernel, found.message.starts_with("setup") ? " setup" : " generate");
  } else if (std::regex_search(found.message, match, host_only)) {
    found.message = cannot_call(match.str(1) + match.str(2));
  } else if (uses_standard_library(kernel, found.line)) {
    found.message +=
        "; kernels have no C++ standard library, so drop std:: from min, max and the maths functions";
  } else if (backend == Backend::cpu) {
    if (std::regex_search(found.message, match, gpu_only)) {
      found.message = fmt::format("the CPU back end cannot run {}; it needs an NVIDIA GPU", match[1].str());
    } else if (std::regex_search(found.message, assembly)) {
      found.message = no_assembly;
    } else if (found.message.starts_with("shift count")) {
      found.message = fmt::format("this line {}", wide_shift_text);
    } else if (found.message.starts_with("cannot combine with previous 'extern'")) {
      found.message = "the CPU back end cannot run `extern __shared__`; write `__shared__ T name[SIZE]`";
    }
  }
  found.message = std::regex_replace(found.message, renamed, "");
  return found;
}

}  // namespace

KernelError::KernelError(std::string_view kernel_name, std::vector<Diagnostic> diagnostics)
    : Error("{}", headline(kernel_name, diagnostics.front())), diagnostics_(std::move(diagnostics)) {}

Diagnostic explain_host_call(const std::string& function, const Kernel& kernel) {
  const KernelWords words(kernel);
  if (function == "asm")
    return {std::max(words.line_of("asm"), words.line_of("__asm__")), std::string(no_assembly)};
  const std::string name =
      function.starts_with(renamed_prefix) ? function.substr(renamed_prefix.size()) : function;
  const int line = words.line_of(name.substr(name.rfind(':') + 1));
  if (name.starts_with("std::"))
    return {line, fmt::format("kernels have no C++ standard library, so they cannot call {}", name)};
  return {line, fmt::format(
                    "a kernel cannot call {}(): it is not a CUDA function, and the kernel does not define it",
                    name)};
}

std::vector<Diagnostic> read_compiler_log(std::string_view log, const Kernel& kernel, Backend backend) {
  static const std::regex place(
      fmt::format(R"({}(?::(\d+)|\((\d+)\))|at line (\d+) of {})", kernel_file_alias, kernel_file_alias));
  static const std::regex complaint(R"((?:[Ee]rror|fatal)(?: +| #[\w-]+)?: (.*))");
  std::vector<Diagnostic> found;
  int including_line = 0;
  for (const std::string_view view : split(log, '\n')) {
    const std::string line(view.substr(0, 600));
    std::smatch match;
    int mentioned = 0;
    if (std::regex_search(line, match, place))
      mentioned = std::stoi(match.str(1) + match.str(2) + match.str(3));
    if (line.starts_with("In file included from")) {
      including_line = mentioned != 0 ? mentioned : including_line;
    } else if (std::regex_search(line, match, complaint)) {
      if (found.size() == max_diagnostics) break;
      found.push_back({mentioned != 0 ? mentioned : including_line, match[1]});
      including_line = 0;
    } else if (mentioned != 0 && !found.empty() && found.back().line == 0) {
      // After an error in a template, both compilers say where it was used.
      found.back().line = mentioned;
    }
  }
  if (found.empty()) return {{0, std::string(trim(split(trim(log), '\n').front()))}};

  for (Diagnostic& diagnostic : found) diagnostic = explain(diagnostic, kernel, backend);
  // What follows the first error in a header is its echo.
  found.erase(
      std::remove_if(found.begin() + 1, found.end(), [](const Diagnostic& later) { return later.line == 0; }),
      found.end());
  found.erase(std::ranges::unique(found, {}, &Diagnostic::line).begin(), found.end());
  return found;
}

}  // namespace rngscope
