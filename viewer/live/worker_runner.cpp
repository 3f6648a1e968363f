// The viewer sends requests over a socket. The worker writes results into shared memory, sends their
// size, and writes no more until an empty message says that they have been read.
#include <poll.h>
#include <sys/eventfd.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <bit>
#include <cstring>
#include <mutex>
#include <semaphore>
#include <thread>
#include <utility>

#include "engine/compiler.hpp"
#include "engine/gpu.hpp"
#include "live/guarded_process.hpp"
#include "live/runner.hpp"
#include "live/wire.hpp"

namespace rngscope {
namespace {

using SizeBytes = std::array<std::uint8_t, sizeof(std::uint64_t)>;

constexpr std::size_t printed_shown = 2000;

class WorkerRunner final : public Runner {
 public:
  WorkerRunner(Backend backend, Listener listener)
      : backend_(backend),
        listener_(std::move(listener)),
        doorbell_(eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK)),
        thread_([this] { supervise(); }) {}

  ~WorkerRunner() override {
    closing_ = true;
    eventfd_write(doorbell_.number(), 1);
    thread_.join();
  }

  void submit(const Request& request) override {
    const std::scoped_lock lock(mutex_);
    pending_ = request;
    eventfd_write(doorbell_.number(), 1);
  }

 private:
  void supervise() {
    while (!closing_) {
      const std::uint64_t answered = results_.revision;
      std::optional<Diagnostic> cause;
      try {
        GuardedProcess worker({"worker", flag_name(backend_)});
        cause = converse(worker);
      } catch (const std::exception& error) {
        take_request();
        cause = {0, error.what()};
      }
      if (closing_) return;
      // A kernel that hangs may already have been replaced by one that the worker never got to.
      const bool superseded = sent_.revision > results_.revision && results_.revision > answered;
      if (superseded) {
        const std::scoped_lock lock(mutex_);
        if (!pending_) pending_ = sent_;
        eventfd_write(doorbell_.number(), 1);
      } else if (cause) {
        report(*cause);
      }
      // A worker that cannot even start is tried again only for the next request.
      if (results_.revision == answered) poll_for({{{doorbell_.number(), POLLIN, 0}}});
    }
  }

  static std::vector<pollfd> poll_for(std::vector<pollfd> sources) {
    while (poll(sources.data(), sources.size(), -1) < 0 && errno == EINTR) {
    }
    return sources;
  }

  // Returns when the worker must be replaced, with the cause unless the worker has reported it.
  std::optional<Diagnostic> converse(GuardedProcess& worker) {
    while (!closing_) {
      const auto ready = poll_for(
          {{doorbell_.number(), POLLIN, 0}, {worker.printing(), POLLIN, 0}, {worker.channel(), POLLIN, 0}});
      if (ready[0].revents != 0 && take_request()) send_message(worker.channel(), encode(sent_));
      if (ready[1].revents != 0) show_printed(worker);
      if (ready[2].revents == 0) continue;
      const auto message = receive_message(worker.channel());
      if (!message || message->size() != sizeof(SizeBytes)) {
        while (show_printed(worker)) {
        }
        const GuardedProcess::Ending ending = worker.wait();
        return ending.cause.value_or(
            Diagnostic{0, ending.error.empty() ? "the worker process could not start" : ending.error});
      }
      std::uint64_t size = 0;
      std::memcpy(&size, message->data(), sizeof size);
      take_results(std::span(worker.shared().results).first(std::min(size, worker.shared().results.size())));
      if (results_.failure && results_.failure->lost_gpu) break;
      send_message(worker.channel(), {});
    }
    return std::nullopt;
  }

  // False once the worker has gone and all that it printed has been read.
  bool show_printed(GuardedProcess& worker) {
    const std::optional<std::string> text = worker.read_printed();
    if (text && !text->empty() && printed_.size() < printed_shown) {
      results_.printed = printed_ += text->substr(0, printed_shown - printed_.size());
      listener_(results_);
    }
    return text.has_value();
  }

  // Answers the doorbell. Returns whether `sent_` is now a new request.
  bool take_request() {
    eventfd_t rings = 0;
    eventfd_read(doorbell_.number(), &rings);
    const std::scoped_lock lock(mutex_);
    if (!pending_) return false;
    if (pending_->kernel.text != sent_.kernel.text || pending_->resets != sent_.resets) printed_.clear();
    sent_ = *std::exchange(pending_, std::nullopt);
    return true;
  }

  void take_results(std::span<const std::uint8_t> bytes) {
    results_ = decode_results(bytes);
    results_.printed = printed_;
    listener_(results_);
  }

  void report(const Diagnostic& cause) {
    results_.revision = sent_.revision;
    results_.busy.clear();
    results_.failure = {KernelError(sent_.kernel.name, {cause}).what(), {cause}};
    listener_(results_);
  }

  Backend backend_;
  Listener listener_;
  Descriptor doorbell_;
  std::atomic<bool> closing_ = false;
  std::mutex mutex_;
  std::optional<Request> pending_;

  Request sent_;
  Results results_;
  std::string printed_;

  std::thread thread_;
};

}  // namespace

std::unique_ptr<Runner> make_worker_runner(Backend backend, Runner::Listener listener) {
  return std::make_unique<WorkerRunner>(backend, std::move(listener));
}

void serve_as_worker(Backend backend) {
  const Guardian& parent = join_guardian();
  std::thread([backend] {
    try {
      warm_up_compiler(backend);
    } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch): the first real compilation reports it.
    }
  }).detach();
  if (backend == Backend::cuda) std::thread(warm_up_driver).detach();

  std::counting_semaphore<> area_free(1);
  const auto runner = make_local_runner([&](const Results& results) {
    const std::vector<std::uint8_t> bytes = encode(results);
    area_free.acquire();
    std::memcpy(parent.shared->results.data(), bytes.data(),
                std::min(bytes.size(), parent.shared->results.size()));
    send_message(parent.channel, std::bit_cast<SizeBytes>(std::uint64_t{bytes.size()}));
  });
  while (const auto message = receive_message(parent.channel)) {
    if (message->empty()) {
      area_free.release();
    } else {
      runner->submit(decode_request(*message));
    }
  }
  _exit(0);
}

}  // namespace rngscope
