#pragma once

namespace rngscope {

namespace vector_builds {
template <class Work>
[[gnu::target("avx512vnni,avx512f,avx512bw,avx512dq,avx512vl,avx2,bmi2,popcnt"), gnu::flatten]] void avx512(
    const Work& work) {
  work();
}
template <class Work>
[[gnu::target("avx2,bmi2,popcnt"), gnu::flatten]] void avx2(const Work& work) {
  work();
}
}  // namespace vector_builds

// Runs `work`, compiled for the widest vector instructions that this CPU has.
template <class Work>
void vectorised(const Work& work) {
  if (__builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512dq") &&
      __builtin_cpu_supports("avx512vl") && __builtin_cpu_supports("avx512vnni")) {
    vector_builds::avx512(work);
  } else if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi2")) {
    vector_builds::avx2(work);
  } else {
    work();
  }
}

}  // namespace rngscope
