#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "display/display_path.hpp"
#include "engine/gpu.hpp"
#include "engine/kernel.hpp"
#include "scene/scene.hpp"

namespace rngscope {

// A command line, as typed.
struct Invocation {
  std::vector<std::string> words;
  std::string command;
  std::string target;
  std::string second_target;
  std::map<std::string, std::vector<std::string>> flags;  // By name, without the dashes.
  bool guarded = false;                                   // This process may run users' kernels.
  int output = 1;                                         // The descriptor of the user's standard output.

  bool has(const std::string& flag) const { return flags.contains(flag); }
  std::string value(const std::string& flag, const std::string& otherwise = {}) const {
    return has(flag) ? flags.at(flag).back() : otherwise;
  }
  std::optional<std::uint64_t> count(const std::string& flag) const;
  BackendChoice backend() const;
  DisplayChoice display() const;

  // Returns false if nobody reads any more, which must not change a command's exit code.
  bool print(std::string_view text) const;
};

// Returns nothing after it has shown help or the version.
std::optional<Invocation> parse_command_line(const std::vector<std::string>& words);

struct Subject {
  Kernel kernel;
  Scene scene;
};

// The kernel or scene file that the command names, with the flags laid over it. Runs no code.
Subject read_subject(const Invocation& invocation);

// Thrown to have the command run again in a guarded process.
struct NeedsGuard {
  std::string kernel_name;
};

// Shows code from someone else and asks, or without a terminal insists on --trust.
void require_consent(const Invocation& invocation, const std::string& origin,
                     const std::map<Path, std::string>& files);

// Call it before running the subject's kernel.
void require_safe_to_run(const Invocation& invocation, const Subject& subject);

}  // namespace rngscope
