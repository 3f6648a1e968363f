#include "live/guarded_process.hpp"

#include <fcntl.h>
#include <sys/socket.h>
#include <sys/wait.h>

#include <algorithm>
#include <array>
#include <cstdio>
#include <cstring>
#include <utility>

#include "base/folders.hpp"
#include "engine/incident_text.hpp"

namespace rngscope {
namespace {

// Where the child finds its descriptors.
constexpr int shared_descriptor = 3;
constexpr int channel_descriptor = 4;
constexpr int output_descriptor = 5;

constexpr std::size_t flood_bytes_a_second = std::size_t{512} * 1024;

}  // namespace

GuardedProcess::GuardedProcess(const std::vector<std::string>& arguments) {
  const Descriptor memory = memory_file(sizeof(SharedArea));
  shared_ = map_shared<SharedArea>(memory.number());
  Descriptor childs_channel;
  Descriptor childs_printing;
  std::tie(channel_, childs_channel) = socket_pair(SOCK_STREAM);
  std::tie(printing_, childs_printing) = socket_pair(SOCK_STREAM);

  std::vector<std::string> words{own_executable(), std::string(guarded_flag)};
  words.insert(words.end(), arguments.begin(), arguments.end());
  // This name still leads to the running program after a rebuild has replaced its file.
  child_.emplace("/proc/self/exe", words,
                 std::map<int, int>{{STDOUT_FILENO, childs_printing.number()},
                                    {shared_descriptor, memory.number()},
                                    {channel_descriptor, childs_channel.number()},
                                    {output_descriptor, STDOUT_FILENO}},
                 environ);
}

std::optional<std::string> GuardedProcess::read_printed() {
  std::string text(1 << 16, '\0');
  text.resize(std::max<ssize_t>(read(printing(), text.data(), text.size()), 0));
  if (text.empty()) return std::exchange(hidden_, std::nullopt);
  if (const auto now = std::chrono::steady_clock::now(); now - flood_clock_ > std::chrono::seconds(1)) {
    flood_clock_ = now;
    flood_bytes_ = 0;
  }
  flood_bytes_ += text.size();
  if (flood_bytes_ > flood_bytes_a_second && !std::exchange(flooded_, true)) child_->kill();

  std::string shown;
  for (const char letter : text) {
    if (letter == HiddenPrinting::start_mark) {
      hidden_.emplace();
    } else if (letter == HiddenPrinting::success_mark) {
      hidden_.reset();
    } else if (letter == HiddenPrinting::failure_mark) {
      shown += std::exchange(hidden_, std::nullopt).value_or("");
    } else if (!hidden_) {
      shown += letter;
    } else if (hidden_->size() < flood_bytes_a_second) {
      *hidden_ += letter;
    }
  }
  return shown;
}

GuardedProcess::Ending GuardedProcess::wait() {
  const int status = child_->wait();
  if (flooded_) {
    return {2, Diagnostic{
                   0, "the kernel was stopped for a flood of printf; print from one thread of one launch"}};
  }
  const Incident& incident = shared_->incident;
  if (incident.kind == Incident::Kind::none && WIFEXITED(status) && incident.orderly_exit)
    return {WEXITSTATUS(status), std::nullopt, incident.error.data()};
  return {2, explain_ending(incident, status)};
}

const Guardian& join_guardian() {
  static const Guardian guardian = [] {
    for (const int descriptor : {shared_descriptor, channel_descriptor, output_descriptor})
      fcntl(descriptor, F_SETFD, FD_CLOEXEC);
    std::setvbuf(stdout, nullptr, _IOLBF, 0);  // What a kernel printed before it crashed is the best clue.
    const Guardian joined{map_shared<SharedArea>(shared_descriptor).release(), channel_descriptor,
                          output_descriptor};
    guard_process(joined.shared->incident);
    return joined;
  }();
  return guardian;
}

bool send_message(int socket, std::span<const std::uint8_t> bytes) {
  const std::uint64_t size = bytes.size();
  return send(socket, &size, sizeof size, MSG_NOSIGNAL) == sizeof size &&
         (bytes.empty() || send(socket, bytes.data(), bytes.size(), MSG_NOSIGNAL) == std::ssize(bytes));
}

std::optional<std::vector<std::uint8_t>> receive_message(int socket) {
  std::uint64_t size = 0;
  if (recv(socket, &size, sizeof size, MSG_WAITALL) != sizeof size || size > sizeof(SharedArea)) return {};
  std::vector<std::uint8_t> bytes(size);
  if (size != 0 && recv(socket, bytes.data(), size, MSG_WAITALL) != std::ssize(bytes)) return {};
  return bytes;
}

}  // namespace rngscope
