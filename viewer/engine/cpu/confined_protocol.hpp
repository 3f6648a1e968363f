// How rngscope talks to rngscope-kernel, the process in which a user's kernel runs on the CPU.
// Each request is one message over a socket, and one byte comes back when it is done.
#pragma once

#include "engine/guard.hpp"
#include "engine/module.hpp"

namespace rngscope::confined {

// The descriptors that the process starts with. It can open no others.
inline constexpr int library_descriptor = 0;
inline constexpr int socket_descriptor = 3;
inline constexpr int report_descriptor = 4;
inline constexpr int memory_descriptor = 5;

// Shared memory that the process writes. The kernel can write it too, so nothing in it is trusted.
struct Report {
  Incident incident;
  Signature signature;
};

struct Request {
  enum class Kind : std::uint8_t { load, configure, launch } kind = Kind::load;
  CpuSchedule schedule = CpuSchedule::all_cores;
  RunConfiguration configuration;
  Phase phase = Phase::setup;
  Launch launch{};
};

}  // namespace rngscope::confined
