// On the CPU, threads are set up one after another. Each state is then one jump or a few draws from the last, where
// curand_init would start from the seed again. The states are the same, bit for bit.
#pragma once

#include "../fast_curand_init.cuh"

namespace rngscope::cpu {

inline void next_subsequence(curandStateXORWOW& state) {
  static thread_local fast_curand::XorwowJump jump;
  static thread_local int filled = 0;
  for (; filled < jump.groups * jump.entries; ++filled)
    jump.fill_entry(precalc_xorwow_matrix_host[0], filled);
  jump(state);
}

inline void next_subsequence(curandStateMRG32k3a& state) {
  fast_curand::MrgJump(mrg32k3aM1SubSeqHost[0], mrg32k3aM2SubSeqHost[0])(state);
}

template <class State>
void quick_curand_init(unsigned long long seed, unsigned long long subsequence, unsigned long long offset,
                       State* state) {
#ifndef RNGSCOPE_LOCKSTEP
  if constexpr (requires { next_subsequence(*state); }) {
    static thread_local struct {
      unsigned long long seed, subsequence, offset;
      State state;
      bool known;
    } last;
    if (!position.work->arguments->timed) {
      const bool same_stream = last.known && seed == last.seed && offset == last.offset;
      if (same_stream && subsequence > last.subsequence && subsequence - last.subsequence <= 4) {
        for (; last.subsequence < subsequence; ++last.subsequence) next_subsequence(last.state);
      } else if (last.known && seed == last.seed && subsequence == last.subsequence && offset > last.offset &&
                 offset - last.offset <= 1024) {
        for (; last.offset < offset; ++last.offset) curand(&last.state);
      } else if (!same_stream || subsequence != last.subsequence) {
        last = {seed, subsequence, offset, {}, true};
        ::curand_init(seed, subsequence, offset, &last.state);
      }
      *state = last.state;
      return;
    }
  }
#endif
  ::curand_init(seed, subsequence, offset, state);
}

}  // namespace rngscope::cpu
