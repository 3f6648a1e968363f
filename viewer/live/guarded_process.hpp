#pragma once

#include <array>
#include <chrono>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "base/child_process.hpp"
#include "base/shared_memory.hpp"
#include "engine/diagnostics.hpp"
#include "engine/guard.hpp"

namespace rngscope {

// Memory that a guarded process shares with its parent. Pages cost nothing until they are touched.
struct SharedArea {
  Incident incident;
  std::array<std::uint8_t, std::size_t{128} << 20> results;
};

// A copy of this program in which users' kernels may crash, hang or print without end.
class GuardedProcess {
 public:
  explicit GuardedProcess(const std::vector<std::string>& arguments);

  int channel() const { return channel_.number(); }    // A socket to the child.
  int printing() const { return printing_.number(); }  // What its kernels print.
  const SharedArea& shared() const { return *shared_; }

  // Reads what is waiting there, and ends the child if it is a flood. Nothing once the child has gone.
  std::optional<std::string> read_printed();

  struct Ending {
    int status = 0;
    std::optional<Diagnostic> cause;  // Set if a kernel brought it about.
    std::string error;                // The command's own, if it ended with one.
  };
  // Waits for a child that has closed its channel.
  Ending wait();

 private:
  Descriptor channel_;
  Descriptor printing_;
  Mapping<SharedArea> shared_;
  std::optional<ChildProcess> child_;
  std::chrono::steady_clock::time_point flood_clock_;
  std::size_t flood_bytes_ = 0;
  bool flooded_ = false;
  std::optional<std::string> hidden_;  // What has been printed in a HiddenPrinting that is not over.
};

// The child's side. Its standard output goes to the parent; `output` is the parent's own.
struct Guardian {
  SharedArea* shared;
  int channel;
  int output;
};
inline constexpr std::string_view guarded_flag = "--guarded";
const Guardian& join_guardian();

// Whole messages over a socket. Both give up when the other side has gone.
bool send_message(int socket, std::span<const std::uint8_t> bytes);
std::optional<std::vector<std::uint8_t>> receive_message(int socket);

}  // namespace rngscope
