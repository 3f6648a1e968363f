// A look inside each thread of a small run: its state, its calls to curand_init and its first numbers.
#pragma once

#include <array>
#include <vector>

#include "engine/source.hpp"

namespace rngscope {

// Those that go by stage are for after setup, after launch 0 and after launch 1.
struct ThreadRecord {
  std::array<InitCalls, 3> calls{};
  std::array<std::uint64_t, 3> state_hash{};
  bool starts_as_zeros = false;   // Its state, after setup.
  std::uint64_t output_hash = 0;  // Of its numbers in launch 0.

  bool state_advances() const { return state_hash[1] != state_hash[0]; }

  // The calls that decide its numbers in launch 0: those of that launch, or else those of setup.
  const InitCalls& deciding_calls() const { return calls[calls[1].count != 0 ? 1 : 0]; }
};

struct ThreadAudit {
  std::vector<ThreadRecord> threads;

  // Whether the first states go up in equal steps from thread to thread, as seed + id does.
  bool states_in_equal_steps = false;

  bool same_numbers(std::size_t first, std::size_t second) const {
    return std::max(first, second) < threads.size() &&
           threads[first].output_hash == threads[second].output_hash;
  }

  std::size_t count(bool (*holds)(const ThreadRecord&)) const;
};

bool same_arguments(const InitCalls& first, const InitCalls& second);

ThreadAudit audit_threads(const Source& source, RunSettings settings, const std::stop_token& stop);

}  // namespace rngscope
