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

// The type of a kernel's `out`.
enum class OutputType : unsigned { bits, uniform, integers, normal, reals };

struct Signature {
  OutputType output;
  unsigned state_bytes;  // 0 for a kernel without state.
  unsigned has_setup;
  unsigned holds_curand_state;
};

struct Fault {
  enum Kind : unsigned { none, outside_output, division_by_zero, wild_pointer, assertion };
  Kind kind;
  unsigned line;
  long long thread;
  long long draw;
};

// What one thread passed to curand_init. The arguments are those of its first call.
struct InitCalls {
  unsigned long long seed, subsequence, offset;
  unsigned count;
  unsigned char with_xorwow;
  unsigned char seeds_differ;  // A later call had another seed.
};

// How the check watches and changes calls to curand_init. All zeros leaves them alone.
struct InitProbe {
  InitCalls* log;  // One for each thread.
  unsigned scramble_seeds;
};

struct MemoryRange {
  void* start;
  unsigned long long bytes;
};

// The memory that a kernel may touch besides its own variables.
struct KernelMemory {
  MemoryRange states, words, fault, init_log;
};

struct Arguments {
  Launch launch;
  void* states;
  unsigned* words;
  Fault* fault;
  long long lowest;                 // The smallest whole number that Integers promises.
  unsigned pitch;                   // Words between rows: draws on the GPU, threads on the CPU.
  unsigned first_block, end_block;  // A GPU runs only these, so that a long launch can go in slices.
  bool timed;                       // The CPU then takes no short cut through curand_init.
};

enum class Phase : unsigned { setup, generate };

struct Dimensions {
  unsigned x = 1, y = 1, z = 1;
};

struct Grid {
  Dimensions blocks, block;
};

// Why a CPU thread hands its core to another thread of its block.
enum class Pause : unsigned { block_barrier, warp_barrier, store };

// The threads from `first` up to `last` of one block, run by one CPU core. Blocks and threads are
// numbered with x fastest, as a GPU numbers them.
struct CpuWork {
  const Arguments* arguments;
  const Grid* grid;
  Phase phase;
  unsigned block, block_size, first, last;
  volatile unsigned* running_thread;  // Lets a crash or a hang be pinned on a thread.
  void (*pause)(Pause);
};

}  // namespace rngscope
