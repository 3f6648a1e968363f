#pragma once

#include <string>
#include <vector>

#include "cli/invocation.hpp"

namespace rngscope {

struct Flag {
  std::string name;
  std::string value;  // How help shows its value; empty for a switch.
  std::string help;
  bool required = false;
};

// Which of the shared flags a command has. Each includes those before it.
enum class Takes : std::uint8_t { nothing, backend, settings, pictures };

struct Command {
  std::string name;
  std::string help;
  int (*run)(const Invocation&);  // Returns the exit code.
  Takes takes = Takes::nothing;
  std::vector<Flag> operands;
  std::vector<Flag> flags;
};

const std::vector<Command>& commands();

// How a data file is read. Each sets the parameter of its name.
const std::vector<Flag>& data_flags();

int run_view(const Invocation& invocation);
int run_list(const Invocation& invocation);
int run_render(const Invocation& invocation);
int run_dump(const Invocation& invocation);
int run_check(const Invocation& invocation);
int run_export(const Invocation& invocation);
int run_grade(const Invocation& invocation);
int run_handout(const Invocation& invocation);
int run_verify(const Invocation& invocation);
int run_bench(const Invocation& invocation);
int run_doctor(const Invocation& invocation);

}  // namespace rngscope
