// Operators whose result C++ leaves undefined, with the result that a GPU gives. No kernel calls these by
// name: rngscope puts them into its LLVM IR, in viewer/engine/cpu/gpu_semantics.cpp.
#pragma once

#include <cstdint>
#include <type_traits>

#define RNGSCOPE_OPERATOR extern "C" __attribute__((used, always_inline)) inline

namespace rngscope::gpu_operators {

// As PTX's cvt.rzi. The cast in here saturates, by -fno-strict-float-cast-overflow.
template <class Whole, class Real>
Whole gpu_cast(Real value) {
  // A GPU converts to 32 bits or more, and then drops what a narrower type cannot hold.
  using Word = std::conditional_t<std::is_signed_v<Whole>, std::int32_t, std::uint32_t>;
  using Converted = std::conditional_t<sizeof(Whole) == 8, Whole, Word>;
  if constexpr (sizeof(Converted) == 8 || sizeof(Real) == 8) {
    if (value != value) return static_cast<Whole>(1ULL << (8 * sizeof(Converted) - 1));
  }
  return static_cast<Whole>(static_cast<Converted>(value));
}

// The optimiser would drop a division by a zero that it can see, and that must be reported.
template <class Whole>
Whole checked_divisor(Whole divisor) {
  if (divisor != 0) [[likely]]
    return divisor;
  volatile int one = 1, zero = 0;
  return static_cast<Whole>(one / zero) | 1;
}

}  // namespace rngscope::gpu_operators

#define RNGSCOPE_CASTS(bits, Real, real_bits)                                                    \
  RNGSCOPE_OPERATOR std::int##bits##_t rngscope_gpu_fptosi_i##bits##_f##real_bits(Real value) {  \
    return rngscope::gpu_operators::gpu_cast<std::int##bits##_t>(value);                         \
  }                                                                                              \
  RNGSCOPE_OPERATOR std::uint##bits##_t rngscope_gpu_fptoui_i##bits##_f##real_bits(Real value) { \
    return rngscope::gpu_operators::gpu_cast<std::uint##bits##_t>(value);                        \
  }
RNGSCOPE_CASTS(8, float, 32)
RNGSCOPE_CASTS(16, float, 32)
RNGSCOPE_CASTS(32, float, 32)
RNGSCOPE_CASTS(64, float, 32)
RNGSCOPE_CASTS(8, double, 64)
RNGSCOPE_CASTS(16, double, 64)
RNGSCOPE_CASTS(32, double, 64)
RNGSCOPE_CASTS(64, double, 64)
#undef RNGSCOPE_CASTS

// A GPU does not trap on the lowest number divided by -1, as x86 does.
//
// A shift by the type's width or more gives 0 on a GPU, but only if the count is unknown until the
// kernel runs. CUDA's compiler replaces one whose count it can see by any value that suits it, so no
// answer would be right, and the kernel is stopped.
#define RNGSCOPE_WHOLE_OPERATORS(bits, Signed, Unsigned)                         \
  RNGSCOPE_OPERATOR Signed rngscope_gpu_sdiv_i##bits(Signed a, Signed b) {       \
    return b == -1 ? -a : a / rngscope::gpu_operators::checked_divisor(b);       \
  }                                                                              \
  RNGSCOPE_OPERATOR Signed rngscope_gpu_srem_i##bits(Signed a, Signed b) {       \
    return b == -1 ? 0 : a % rngscope::gpu_operators::checked_divisor(b);        \
  }                                                                              \
  RNGSCOPE_OPERATOR Unsigned rngscope_gpu_udiv_i##bits(Unsigned a, Unsigned b) { \
    return a / rngscope::gpu_operators::checked_divisor(b);                      \
  }                                                                              \
  RNGSCOPE_OPERATOR Unsigned rngscope_gpu_urem_i##bits(Unsigned a, Unsigned b) { \
    return a % rngscope::gpu_operators::checked_divisor(b);                      \
  }                                                                              \
  RNGSCOPE_OPERATOR void rngscope_gpu_check_shift_i##bits(Unsigned count) {      \
    if (__builtin_constant_p(count) && count >= (bits)) [[clang::nomerge]]       \
      __builtin_debugtrap();                                                     \
  }
RNGSCOPE_WHOLE_OPERATORS(32, std::int32_t, std::uint32_t)
RNGSCOPE_WHOLE_OPERATORS(64, std::int64_t, std::uint64_t)
#undef RNGSCOPE_WHOLE_OPERATORS
#undef RNGSCOPE_OPERATOR
