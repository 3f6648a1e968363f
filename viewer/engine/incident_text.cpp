#include "engine/incident_text.hpp"

#include <sys/wait.h>

#include <csignal>
#include <cstring>

#include "base/process.hpp"
#include "base/text.hpp"
#include "engine/module_text.hpp"
#include "engine/toolchain.hpp"

namespace rngscope {
namespace {

int kernel_line(const Incident& incident, const Path& module) {
  if (module.empty()) return 0;
  std::vector<std::string> command{toolchain().addr2line, "--inlines", "--basenames", "--exe", module};
  for (const std::uintptr_t frame : incident.frames) command.push_back(fmt::format("{:#x}", frame));
  const std::string places = run_program(command).output;
  for (std::string_view place : split(places, '\n')) {
    if (!place.starts_with(kernel_file_alias)) continue;
    place.remove_prefix(kernel_file_alias.size() + 1);
    if (const auto line = parse_count(place.substr(0, place.find(' ')))) return static_cast<int>(*line);
  }
  return 0;
}

std::string what_happened(const Incident& incident) {
  if (incident.kind == Incident::Kind::cpu_timeout) {
    return fmt::format("was still running after {:.1f} s; look for a loop that never ends", incident.seconds);
  }
  switch (incident.signal) {
    case SIGFPE: return "divided by zero";
    case SIGSEGV:
    case SIGBUS: return "crashed: it used a wild pointer, an index outside an array or too much stack";
    case SIGTRAP: return std::string(wide_shift_text);
    case SIGABRT: return "failed an assertion";
    default: return fmt::format("crashed ({})", strsignal(incident.signal));
  }
}

}  // namespace

Diagnostic explain_ending(const Incident& incident, int status, const Path& module) {
  if (incident.kind == Incident::Kind::none) {
    if (WIFEXITED(status)) return {0, "the kernel ended its own process"};
    return {0, fmt::format("the kernel's process was ended ({})", strsignal(WTERMSIG(status)))};
  }
  if (incident.kind == Incident::Kind::gpu_timeout) {
    return {0,
            fmt::format("the kernel was still running on the GPU after {:.1f} s; look for a loop that never "
                        "ends, or use fewer draws",
                        incident.seconds)};
  }
  if (!incident.in_kernel) {
    return {0,
            "the kernel damaged memory that is not its own; look for a wild pointer or an index outside an "
            "array"};
  }
  return {kernel_line(incident, module),
          fmt::format("thread {} of {} {}", incident.thread,
                      incident.phase == Phase::setup ? "setup" : "generate", what_happened(incident))};
}

}  // namespace rngscope
