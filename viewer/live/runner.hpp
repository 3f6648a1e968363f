#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "analysis/figure.hpp"
#include "engine/diagnostics.hpp"
#include "engine/kernel.hpp"
#include "promise/distribution.hpp"
#include "scene/scene.hpp"
#include "verdict/verdict.hpp"

namespace rngscope {

// The whole state that a runner should be in. A later request replaces an earlier one.
struct Request {
  std::uint64_t revision = 0;  // Goes up with each request.
  Kernel kernel;
  Scene scene;
  Backend backend = Backend::cpu;
  bool running = false;
  std::uint64_t steps = 0;   // Each increase asks for one step.
  std::uint64_t resets = 0;  // Each increase starts the tallies again.
  bool judged = false;       // Whether the check runs beside the pictures.
};

struct Failure {
  std::string message;
  std::vector<Diagnostic> diagnostics;  // Empty when the settings are to blame, and not the kernel.
  bool lost_gpu = false;                // CUDA cannot be used again in that process.
};

struct Results {
  std::uint64_t revision = 0;  // Of the request that they answer.
  std::string busy;            // What it is doing before it has figures for this revision.
  std::optional<Failure> failure;

  std::vector<std::shared_ptr<const Figure>> figures;
  std::optional<Signature> signature;
  std::optional<Distribution> promised;
  std::uint64_t samples = 0;
  std::uint64_t launches = 0;
  double samples_per_second = 0;
  bool done = false;
  std::optional<Verdict> verdict;
  double check_progress = 0;
  std::string verdict_failure;  // Why the check could not finish.
  std::string caveat;
  std::string printed;  // The start of what the kernel printed.
};

// Runs scenes away from the window's thread.
class Runner {
 public:
  // Called on the runner's thread.
  using Listener = std::function<void(const Results&)>;

  Runner() = default;
  Runner(const Runner&) = delete;
  Runner& operator=(const Runner&) = delete;
  virtual ~Runner() = default;

  // Returns at once.
  virtual void submit(const Request& request) = 0;
};

// On a thread of this process. Results stay in the back end's memory.
std::unique_ptr<Runner> make_local_runner(Runner::Listener listener);

// In a worker process, which a crash or a hang of the kernel ends and which is then replaced.
std::unique_ptr<Runner> make_worker_runner(Backend backend, Runner::Listener listener);

// The worker process's side.
[[noreturn]] void serve_as_worker(Backend backend);

}  // namespace rngscope
