#include "live/guarded_process.hpp"

#include <fcntl.h>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/wait.h>

#include <algorithm>
#include <array>
#include <csignal>
#include <cstdio>
#include <cstring>
#include <utility>

#include "base/folders.hpp"

namespace rngscope {
namespace {

// Where the child finds its descriptors.
constexpr int shared_descriptor = 3;
constexpr int channel_descriptor = 4;
constexpr int output_descriptor = 5;

constexpr std::size_t flood_bytes_a_second = std::size_t{512} * 1024;

SharedArea* map_shared(int descriptor) {
  void* const address = mmap(nullptr, sizeof(SharedArea), PROT_READ | PROT_WRITE, MAP_SHARED, descriptor, 0);
  if (address == MAP_FAILED) throw Error("cannot share memory with the worker: {}", std::strerror(errno));
  return static_cast<SharedArea*>(address);
}

// Above the numbers that the child's descriptors are moved to, so that no move overwrites another.
Descriptor out_of_the_way(int number) { return Descriptor(fcntl(number, F_DUPFD_CLOEXEC, 16)); }

std::pair<Descriptor, Descriptor> socket_pair() {
  std::array<int, 2> ends{-1, -1};
  socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data());
  return {Descriptor(ends[0]), out_of_the_way(Descriptor(ends[1]).number())};
}

}  // namespace

GuardedProcess::GuardedProcess(const std::vector<std::string>& arguments) {
  const Descriptor memory = out_of_the_way(Descriptor(memfd_create("results", MFD_CLOEXEC)).number());
  if (ftruncate(memory.number(), sizeof(SharedArea)) != 0)
    throw Error("cannot start a worker: {}", std::strerror(errno));
  Descriptor childs_channel;
  Descriptor childs_printing;
  std::tie(channel_, childs_channel) = socket_pair();
  std::tie(printing_, childs_printing) = socket_pair();
  shared_ = map_shared(memory.number());

  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, memory.number(), shared_descriptor);
  posix_spawn_file_actions_adddup2(&actions, childs_channel.number(), channel_descriptor);
  posix_spawn_file_actions_adddup2(&actions, STDOUT_FILENO, output_descriptor);
  posix_spawn_file_actions_adddup2(&actions, childs_printing.number(), STDOUT_FILENO);

  std::vector<std::string> words{own_executable(), std::string(guarded_flag)};
  words.insert(words.end(), arguments.begin(), arguments.end());
  std::vector<char*> pointers;
  pointers.reserve(words.size() + 1);
  for (std::string& word : words) pointers.push_back(word.data());
  pointers.push_back(nullptr);
  // This name still leads to the running program after a rebuild has replaced its file.
  const int error = posix_spawn(&child_, "/proc/self/exe", &actions, nullptr, pointers.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  if (error == 0) return;
  munmap(shared_, sizeof(SharedArea));
  throw Error("cannot start a worker: {}", std::strerror(error));
}

GuardedProcess::~GuardedProcess() {
  if (child_ != 0) {
    kill(child_, SIGKILL);
    waitpid(child_, nullptr, 0);
  }
  munmap(shared_, sizeof(SharedArea));
}

std::optional<std::string> GuardedProcess::read_printed() {
  std::string text(1 << 16, '\0');
  text.resize(std::max<ssize_t>(read(printing(), text.data(), text.size()), 0));
  if (text.empty()) return std::exchange(rehearsed_, std::nullopt);
  if (const auto now = std::chrono::steady_clock::now(); now - flood_clock_ > std::chrono::seconds(1)) {
    flood_clock_ = now;
    flood_bytes_ = 0;
  }
  flood_bytes_ += text.size();
  if (flood_bytes_ > flood_bytes_a_second && !std::exchange(flooded_, true)) kill(child_, SIGKILL);

  std::string shown;
  for (const char letter : text) {
    if (letter == Rehearsal::start_mark) {
      rehearsed_.emplace();
    } else if (letter == Rehearsal::success_mark) {
      rehearsed_.reset();
    } else if (letter == Rehearsal::failure_mark) {
      shown += std::exchange(rehearsed_, std::nullopt).value_or("");
    } else if (!rehearsed_) {
      shown += letter;
    } else if (rehearsed_->size() < flood_bytes_a_second) {
      *rehearsed_ += letter;
    }
  }
  return shown;
}

GuardedProcess::Ending GuardedProcess::wait() {
  int status = 0;
  waitpid(std::exchange(child_, 0), &status, 0);
  if (flooded_) {
    return {2, Diagnostic{
                   0, "the kernel was stopped for a flood of printf; print from one thread of one launch"}};
  }
  if (shared_->incident.kind != Incident::Kind::none) return {2, explain(shared_->incident)};
  if (WIFEXITED(status) && shared_->incident.orderly_exit)
    return {WEXITSTATUS(status), std::nullopt, shared_->incident.error.data()};
  if (WIFEXITED(status)) return {2, Diagnostic{0, "the kernel ended its own process"}};
  if (WTERMSIG(status) == SIGPIPE) return {0, std::nullopt};
  return {2, Diagnostic{0, fmt::format("the kernel's process was ended ({})", strsignal(WTERMSIG(status)))}};
}

const Guardian& join_guardian() {
  static const Guardian guardian = [] {
    for (const int descriptor : {shared_descriptor, channel_descriptor, output_descriptor})
      fcntl(descriptor, F_SETFD, FD_CLOEXEC);
    std::setvbuf(stdout, nullptr, _IOLBF, 0);  // What a kernel printed before it crashed is the best clue.
    const Guardian joined{map_shared(shared_descriptor), channel_descriptor, output_descriptor};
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
