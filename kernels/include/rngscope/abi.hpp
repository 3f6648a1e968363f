// The plain values that pass between rngscope and a compiled kernel. NVRTC reads this file too,
// so it includes nothing.
#pragma once

namespace rngscope {

struct Launch {
  unsigned long long seed;
  unsigned long long index;    // Counts launches from 0.
  unsigned long long seconds;  // Stands for time(): ticks every 60 launches, so runs replay.
  unsigned threads;
  unsigned draws;
  unsigned range;
};

enum class Promise : unsigned { bits, uniform, integers, normal };

struct Signature {
  Promise promise;
  unsigned state_bytes;  // 0 for a kernel without state.
  unsigned has_setup;
};

struct Fault {
  enum Kind : unsigned { none, outside_output, division_by_zero, wild_pointer, assertion };
  Kind kind;
  unsigned line;
  long long thread;
  long long draw;
};

struct MemoryRange {
  const void* start;
  unsigned long long bytes;
};

// The memory that a kernel may touch besides its own variables.
struct KernelMemory {
  MemoryRange states, words, fault;
};

struct Arguments {
  Launch launch;
  void* states;
  unsigned* words;
  Fault* fault;
  unsigned pitch;  // Words between rows: draws on the GPU, threads on the CPU.
  bool timed;      // The CPU then takes no short cut through curand_init.
};

enum class Phase : unsigned { setup, generate };

// Why a CPU thread hands its core to another thread of its block.
enum class Pause : unsigned { block_barrier, warp_barrier, store };

// The threads from `first` up to `last` of one block, run by one CPU core.
struct CpuWork {
  const Arguments* arguments;
  Phase phase;
  unsigned block, block_size, first, last;
  volatile unsigned* running_thread;  // Lets a crash or a hang be pinned on a thread.
  void (*pause)(Pause);
};

}  // namespace rngscope
