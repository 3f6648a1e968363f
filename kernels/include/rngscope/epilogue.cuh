// Comes after a kernel file in its module: checks the contract and defines the entry points.
#pragma once

#undef curandStateXORWOW  // An experiment may have renamed it.

namespace rngscope::stand_ins {
// `::setup` finds this only when the file declares no `setup` of its own.
struct Missing {};
constexpr Missing setup, generate;
}  // namespace rngscope::stand_ins
using namespace rngscope::stand_ins;

namespace rngscope {

template <class Function>
struct Shape {
  static constexpr bool valid = false;
  using State = void;
  using Out = Bits;
};
template <class S, OutputType Kind>
struct Shape<void (*)(S*, Output<Kind>, Launch)> {
  static constexpr bool valid = true;
  using State = S;
  using Out = Output<Kind>;
};
template <OutputType Kind>
struct Shape<void (*)(Output<Kind>, Launch)> {
  static constexpr bool valid = true;
  using State = void;
  using Out = Output<Kind>;
};

struct AnyMember {
  template <class T>
  __device__ operator T() const;
};
struct CurandMember {
  template <class T>
    requires(same<T, curandStateXORWOW> || same<T, curandStateMRG32k3a> || same<T, curandStatePhilox4_32_10>)
  __device__ operator T() const;
};

// Whether State is a cuRAND state, or a struct with one among its first members.
template <class State, class... Before>
__host__ __device__ constexpr bool holds_curand_state() {
  if constexpr (
      requires { State{Before{}..., CurandMember{}}; } ||
      requires(void (*take)(State)) { take(CurandMember{}); }) {
    return true;
  } else if constexpr (sizeof...(Before) < 8) {
    return holds_curand_state<State, Before..., AnyMember>();
  } else {
    return false;
  }
}

template <class Setup, class Generate>
struct Contract {
  using State = typename Shape<Generate>::State;
  using Out = typename Shape<Generate>::Out;
  static constexpr bool has_generate = Shape<Generate>::valid;
  static constexpr bool has_state = !same<State, void>;
  static constexpr bool names_setup = !same<Setup, const Missing*>;
  static constexpr bool has_setup = has_state && same<Setup, void (*)(State*, Launch)>;

  static_assert(
      has_generate,
      "rngscope: the file needs __global__ void generate(State* states, Uniform out, Launch launch), "
      "or generate(Uniform out, Launch launch) without state; "
      "out may also be Bits, Integers, Normal or Reals");
  static_assert(!has_generate || !names_setup || has_setup,
                "rngscope: setup must be __global__ void setup(State* states, Launch launch), "
                "with the same State as generate(State* states, Uniform out, Launch launch)");

  static __host__ __device__ constexpr Signature signature() {
    if constexpr (has_state) {
      static_assert(__is_trivially_copyable(State), "rngscope: State must be trivially copyable");
      static_assert(names_setup || !holds_curand_state<State>(),
                    "rngscope: a cuRAND state needs __global__ void setup(State* states, Launch launch) "
                    "to call curand_init");
      return {Out::type, sizeof(State), has_setup, holds_curand_state<State>()};
    } else {
      return {Out::type, 0, false, false};
    }
  }

  static __forceinline__ __device__ void run_setup(Setup function, const Arguments& arguments) {
    if constexpr (has_setup) function(static_cast<State*>(arguments.states), arguments.launch);
  }

  static __forceinline__ __device__ void run_generate(Generate function, const Arguments& arguments) {
    if constexpr (has_state) {
      function(static_cast<State*>(arguments.states), Out(arguments), arguments.launch);
    } else if constexpr (has_generate) {
      function(Out(arguments), arguments.launch);
    }
  }
};

using FileContract = Contract<decltype(&::setup), decltype(&::generate)>;

}  // namespace rngscope

#ifdef __CUDACC__

namespace rngscope {
__forceinline__ __device__ bool in_slice(const Arguments& arguments) {
  return block_number() >= arguments.first_block && block_number() < arguments.end_block;
}
}  // namespace rngscope

extern "C" {
__device__ rngscope::Signature rngscope_signature = rngscope::FileContract::signature();
__constant__ rngscope::KernelMemory rngscope_memory;  // For the checks that rngscope adds to the PTX.

__attribute__((global)) void rngscope_setup(rngscope::Arguments rngscope_arguments) {
  if constexpr (rngscope::FileContract::has_setup) {
    if (rngscope::in_slice(rngscope_arguments))
      rngscope::FileContract::run_setup(&::setup, rngscope_arguments);
  }
}

__attribute__((global)) void rngscope_generate(rngscope::Arguments rngscope_arguments) {
  if (rngscope::in_slice(rngscope_arguments))
    rngscope::FileContract::run_generate(&::generate, rngscope_arguments);
}
}

#else

#pragma GCC visibility push(default)
extern "C" {
rngscope::Signature rngscope_signature = rngscope::FileContract::signature();

bool rngscope_waits_for_threads() { return rngscope::cpu::waits_for_threads; }

RNGSCOPE_NOT_WATCHED void rngscope_run(const rngscope::CpuWork* rngscope_work) {
  using namespace rngscope;
  cpu::for_each_thread(*rngscope_work, [](Phase phase, const Arguments& arguments) {
    if (phase == Phase::setup) {
      FileContract::run_setup(&::setup, arguments);
    } else {
      FileContract::run_generate(&::generate, arguments);
    }
  });
}
}
#pragma GCC visibility pop

#endif
