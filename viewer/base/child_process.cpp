#include "base/child_process.hpp"

#include <fcntl.h>
#include <spawn.h>
#include <sys/socket.h>
#include <sys/wait.h>

#include <array>
#include <csignal>

namespace rngscope {

std::pair<Descriptor, Descriptor> socket_pair(int type) {
  std::array<int, 2> ends{-1, -1};
  socketpair(AF_UNIX, type | SOCK_CLOEXEC, 0, ends.data());
  return {Descriptor(ends[0]), Descriptor(ends[1])};
}

ChildProcess::ChildProcess(const Path& program, std::vector<std::string> arguments,
                           const std::map<int, int>& descriptors, char* const* environment) {
  // Copies above all the child's numbers, so that no move overwrites the source of another.
  std::map<int, Descriptor> copies;
  for (const auto& [childs, own] : descriptors)
    copies[childs] = Descriptor(fcntl(own, F_DUPFD_CLOEXEC, descriptors.rbegin()->first + 1));
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  for (const auto& [childs, copy] : copies) posix_spawn_file_actions_adddup2(&actions, copy.number(), childs);

  std::vector<char*> pointers;
  pointers.reserve(arguments.size() + 1);
  for (std::string& argument : arguments) pointers.push_back(argument.data());
  pointers.push_back(nullptr);
  const int error = posix_spawn(&id_, program.c_str(), &actions, nullptr, pointers.data(), environment);
  posix_spawn_file_actions_destroy(&actions);
  if (error != 0) throw Error("cannot start {}: {}", arguments.front(), std::strerror(error));
}

ChildProcess::~ChildProcess() {
  kill();
  wait();
}

void ChildProcess::kill() const {
  if (id_ != 0) ::kill(id_, SIGKILL);
}

int ChildProcess::wait() {
  int status = 0;
  if (id_ != 0) waitpid(std::exchange(id_, 0), &status, 0);
  return status;
}

}  // namespace rngscope
