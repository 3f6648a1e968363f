#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <stop_token>
#include <string>
#include <vector>

#include "engine/kernel.hpp"
#include "engine/samples.hpp"
#include "engine/settings.hpp"
#include "promise/promise.hpp"

namespace rngscope {

// One run of a source, launch after launch.
class Sampler {
 public:
  Sampler() = default;
  Sampler(const Sampler&) = delete;
  Sampler& operator=(const Sampler&) = delete;
  virtual ~Sampler() = default;

  // Starts again before launch 0. Call it before the first advance.
  virtual void start(std::uint64_t seed) = 0;

  // Replaces the samples with those of the next launch. On a GPU the work is only queued.
  virtual void advance() = 0;

  // Gives the next launch this number. The launches between are not run, so a state does not move on.
  virtual void skip_to(std::uint64_t launch) = 0;

  // Sets every byte of the samples, so that those the next launch leaves unwritten can be told.
  virtual void fill(std::uint8_t byte) = 0;

  // Waits for queued work, and throws if the kernel broke the rules.
  virtual void finish() = 0;

  virtual Samples samples() const = 0;

  // A warning that belongs with the samples, or nothing.
  virtual std::string caveat() const { return {}; }

  // A look inside a kernel, after `finish`: its threads' states, and what each has passed to curand_init
  // since the last look. The second needs RunSettings::log_init.
  virtual void read_states(std::size_t /*first_byte*/, std::span<std::byte> /*into*/) const {}
  virtual std::vector<InitCalls> take_init_calls() { return {}; }
};

struct DataAssumptions {
  std::vector<std::string> notes;
  bool promise_inferred = false;
  bool promise_fitted = false;  // Its parameters were estimated from the numbers.
  std::string order;            // Of the axes, as --order takes it.
  std::string other_order;      // With threads and draws exchanged, if nothing said which is which.
};

// Where samples come from: a compiled kernel, or a data file.
class Source {
 public:
  Source() = default;
  Source(const Source&) = delete;
  Source& operator=(const Source&) = delete;
  virtual ~Source() = default;

  virtual Backend backend() const = 0;
  virtual Signature signature() const = 0;
  virtual const Kernel& kernel() const = 0;

  // Throws if the settings ask for a promise that these samples cannot keep.
  virtual Promise promise(const RunSettings& settings) const = 0;

  // For a data file: what was assumed in reading it.
  virtual DataAssumptions assumptions() const { return {}; }

  // A data file has only so many launches, and no other seed.
  virtual std::optional<std::uint64_t> stored_launches() const { return std::nullopt; }

  // Allocates for `settings`. The caller has made sure that `bytes_needed` fit.
  virtual std::unique_ptr<Sampler> open(const RunSettings& settings, std::stop_token stop) const = 0;

  std::size_t bytes_needed(const RunSettings& settings) const {
    return settings.launch_samples() * sizeof(std::uint32_t) +
           std::size_t{settings.threads} * signature().state_bytes;
  }
};

// Compiles the kernel, or opens the data file, which is always read on the CPU.
std::unique_ptr<Source> open_source(const Kernel& kernel, const RunSettings& settings, Backend backend);

// Checks the settings and the memory, then opens `source`.
std::unique_ptr<Sampler> open_sampler(const Source& source, const RunSettings& settings,
                                      std::stop_token stop);

// The same, and starts it with the settings' seed.
std::unique_ptr<Sampler> start_sampler(const Source& source, const RunSettings& settings,
                                       std::stop_token stop = {});

}  // namespace rngscope
