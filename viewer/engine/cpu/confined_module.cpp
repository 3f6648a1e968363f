// Runs a user's kernel in rngscope-kernel. The samples come back through shared memory, and are judged
// here, where the kernel cannot reach.
#include <fcntl.h>
#include <sys/socket.h>
#include <sys/wait.h>

#include <array>

#include "base/child_process.hpp"
#include "base/folders.hpp"
#include "base/shared_memory.hpp"
#include "engine/cpu/confined_protocol.hpp"
#include "engine/cpu/loaded_kernel.hpp"
#include "engine/incident_text.hpp"

namespace rngscope {
namespace {

using confined::Request;

class ConfinedModule final : public Module {
 public:
  ConfinedModule(Path file, CpuSchedule schedule, std::string kernel_name)
      : file_(std::move(file)), kernel_name_(std::move(kernel_name)) {
    const Descriptor library(open(file_.c_str(), O_RDONLY | O_CLOEXEC));
    const Descriptor report = memory_file(sizeof(confined::Report));
    report_ = map_shared<confined::Report>(report.number());
    Descriptor childs_socket;
    std::tie(socket_, childs_socket) = socket_pair(SOCK_SEQPACKET);

    // The environment may hold secrets, so only what the loader needs is passed on.
    std::string library_path = "LD_LIBRARY_PATH=" + environment_or("LD_LIBRARY_PATH", "");
    const std::array<char*, 2> environment{library_path.data(), nullptr};
    const Path program = own_executable().replace_filename("rngscope-kernel");
    process_.emplace(program, std::vector<std::string>{program},
                     std::map<int, int>{{confined::library_descriptor, library.number()},
                                        {STDERR_FILENO, STDOUT_FILENO},
                                        {confined::socket_descriptor, childs_socket.number()},
                                        {confined::report_descriptor, report.number()},
                                        {confined::memory_descriptor, memory_file_.number()}},
                     environment.data());
    childs_socket = {};
    ask({.kind = Request::Kind::load, .schedule = schedule}, {});
    signature_ = report_->signature;
    if (signature_.output > OutputType::reals) throw Error("the kernel damaged memory that is not its own");
  }

  Signature signature() const override { return signature_; }

  KernelMemory configure(const RunConfiguration& configuration) override {
    resize_memory_file(memory_file_, run_memory_bytes(configuration));
    memory_ = map_shared<std::byte>(memory_file_.number(), run_memory_bytes(configuration));
    ask({.kind = Request::Kind::configure, .configuration = configuration}, {});
    return divide_run_memory(memory_.get(), configuration);
  }

  void launch(Phase phase, const Launch& launch, const std::stop_token& stop) override {
    ask({.kind = Request::Kind::launch, .phase = phase, .launch = launch}, stop);
  }

 private:
  void ask(const Request& request, const std::stop_token& stop) {
    {
      const std::stop_callback end_it(stop, [this] { process_->kill(); });
      char done = 0;
      const bool answered =
          send(socket_.number(), &request, sizeof request, MSG_NOSIGNAL) == sizeof request &&
          TEMP_FAILURE_RETRY(recv(socket_.number(), &done, 1, 0)) == 1;
      if (stop.stop_requested()) throw Cancelled();
      if (answered) return;
    }
    const int status = process_->wait();
    Incident incident = report_->incident;
    incident.error.back() = '\0';
    if (incident.orderly_exit) throw Error("{}", incident.error.data());
    throw KernelError(kernel_name_, {explain_ending(incident, status, file_)});
  }

  Path file_;
  std::string kernel_name_;
  Descriptor socket_;
  Descriptor memory_file_ = memory_file(0);
  Mapping<confined::Report> report_;
  Mapping<std::byte> memory_;
  std::optional<ChildProcess> process_;
  Signature signature_{};
};

}  // namespace

std::unique_ptr<Module> load_confined_module(const Path& file, CpuSchedule schedule,
                                             std::string kernel_name) {
  return std::make_unique<ConfinedModule>(file, schedule, std::move(kernel_name));
}

}  // namespace rngscope
