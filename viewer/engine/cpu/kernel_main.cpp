// rngscope-kernel: runs one user's kernel on the CPU, confined. See confined_protocol.hpp.
#include <sys/socket.h>

#include <cstdio>
#include <optional>

#include "base/parallel.hpp"
#include "base/shared_memory.hpp"
#include "engine/cpu/confined_protocol.hpp"
#include "engine/cpu/loaded_kernel.hpp"
#include "engine/cpu/system_call_filter.hpp"

namespace {

using namespace rngscope;
using confined::Request;

// mmap needs no more than a descriptor, so any that was inherited by accident must go.
void close_other_descriptors() {
  std::vector<int> numbers;
  for (const Path& entry : std::filesystem::directory_iterator("/proc/self/fd"))
    numbers.push_back(std::stoi(entry.filename()));
  for (const int number : numbers) {
    if (number > confined::memory_descriptor) close(number);
  }
}

void serve(confined::Report& report) {
  std::optional<LoadedKernel> kernel;
  Mapping<std::byte> memory;
  for (Request request; TEMP_FAILURE_RETRY(recv(confined::socket_descriptor, &request, sizeof request, 0)) ==
                        sizeof request;) {
    switch (request.kind) {
      case Request::Kind::load:
        close_other_descriptors();
        // The thread pool reads files when it starts.
        if (request.schedule == CpuSchedule::all_cores) start_thread_pool();
        confine_for_loading();
        report.signature = kernel.emplace("/kernel", request.schedule).signature();
        confine_after_loading();
        break;
      case Request::Kind::configure:
        memory = map_shared<std::byte>(confined::memory_descriptor, run_memory_bytes(request.configuration));
        kernel->configure(request.configuration, divide_run_memory(memory.get(), request.configuration));
        break;
      case Request::Kind::launch: kernel->launch(request.phase, request.launch, {});
    }
    std::fflush(stdout);
    send(confined::socket_descriptor, "", 1, MSG_NOSIGNAL);
  }
}

}  // namespace

int main() try {
  std::setvbuf(stdout, nullptr, _IOLBF, 0);  // What a kernel printed before it crashed is the best clue.
  confined::Report& report = *map_shared<confined::Report>(confined::report_descriptor).release();
  guard_process(report.incident);
  serve(report);
  _exit(0);
} catch (const std::exception& error) {
  if (!report_exit_to_parent(error.what())) std::fputs("rngscope starts this program itself\n", stderr);
  _exit(2);
}
