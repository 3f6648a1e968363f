#include <poll.h>

#include <algorithm>
#include <array>
#include <csignal>
#include <cstdio>

#include "cli/commands.hpp"
#include "live/guarded_process.hpp"
#include "live/runner.hpp"

namespace {

using namespace rngscope;

// Runs the command again in a process that the user's kernel may bring down.
int run_guarded(const Invocation& invocation, const std::string& kernel_name) {
  constexpr std::size_t printed_shown = 4000;
  GuardedProcess child(invocation.words);
  std::size_t printed = 0;
  std::array<pollfd, 1> source{{{child.printing(), POLLIN, 0}}};
  while (poll(source.data(), 1, -1) != 0) {
    const std::optional<std::string> text = child.read_printed();
    if (!text) break;
    if (printed < printed_shown)
      write_all(STDERR_FILENO, std::string_view(*text).substr(0, printed_shown - printed));
    if (printed < printed_shown && printed + text->size() >= printed_shown)
      write_all(STDERR_FILENO, "\n(the rest of the kernel's output is not shown)\n");
    printed += text->size();
  }
  const GuardedProcess::Ending ending = child.wait();
  if (ending.cause) throw KernelError(kernel_name, {*ending.cause});
  if (!ending.error.empty()) throw Error("{}", ending.error);
  return ending.status;
}

int run(std::vector<std::string> words) {
  std::signal(SIGPIPE, SIG_IGN);  // See Invocation::print.
  prepare_gpu_environment();
  const bool guarded = !words.empty() && words.front() == guarded_flag;
  if (guarded) words.erase(words.begin());
  if (guarded && words.at(0) == "worker")
    serve_as_worker(words.at(1) == "cuda" ? Backend::cuda : Backend::cpu);

  std::optional<Invocation> invocation = parse_command_line(words);
  if (!invocation) return 0;
  invocation->guarded = guarded;
  if (guarded) invocation->output = join_guardian().output;
  try {
    return std::ranges::find(commands(), invocation->command, &Command::name)->run(*invocation);
  } catch (const NeedsGuard& needed) {
    return run_guarded(*invocation, needed.kernel_name);
  }
}

}  // namespace

int main(int count, char** words) {
  int status = 2;
  std::string line;
  try {
    status = run({words + 1, words + count});
  } catch (const std::exception& error) {
    line = error.what();
    std::ranges::replace_if(line, [](unsigned char letter) { return letter < ' '; }, ' ');
  }
  if (!report_exit_to_parent(line) && !line.empty()) std::fprintf(stderr, "rngscope: %s\n", line.c_str());
  return status;
}
