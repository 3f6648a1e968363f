#pragma once

#include <sys/types.h>

#include <map>
#include <string>
#include <utility>
#include <vector>

#include "base/descriptor.hpp"
#include "base/files.hpp"

namespace rngscope {

std::pair<Descriptor, Descriptor> socket_pair(int type);

// One of rngscope's own programs, started with chosen descriptors. It is killed if it is still running
// when this is destroyed.
class ChildProcess {
 public:
  // `descriptors` gives this process's descriptor for each of the child's.
  ChildProcess(const Path& program, std::vector<std::string> arguments, const std::map<int, int>& descriptors,
               char* const* environment);
  ChildProcess(const ChildProcess&) = delete;
  ChildProcess& operator=(const ChildProcess&) = delete;
  ~ChildProcess();

  void kill() const;
  int wait();  // Gives the status, as waitpid does.

 private:
  pid_t id_ = 0;
};

}  // namespace rngscope
