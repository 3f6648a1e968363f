// CUDA's common integer and maths intrinsics for the host compiler. The integer ones and the
// conversions match the GPU exactly; the others are at least as accurate.
#pragma once

#include <bit>
#include <cmath>
#include <limits>
#include <type_traits>

template <class A, class B>
constexpr std::common_type_t<A, B> min(A a, B b) {
  using T = std::common_type_t<A, B>;
  if constexpr (std::is_floating_point_v<T>) return __builtin_elementwise_minimumnum(T(a), T(b));
  return T(b) < T(a) ? T(b) : T(a);
}
template <class A, class B>
constexpr std::common_type_t<A, B> max(A a, B b) {
  using T = std::common_type_t<A, B>;
  if constexpr (std::is_floating_point_v<T>) return __builtin_elementwise_maximumnum(T(a), T(b));
  return T(b) > T(a) ? T(b) : T(a);
}
inline unsigned umin(unsigned a, unsigned b) { return min(a, b); }
inline unsigned umax(unsigned a, unsigned b) { return max(a, b); }

inline int __popc(unsigned x) { return std::popcount(x); }
inline int __popcll(unsigned long long x) { return std::popcount(x); }
inline int __clz(int x) { return std::countl_zero(static_cast<unsigned>(x)); }
inline int __clzll(long long x) { return std::countl_zero(static_cast<unsigned long long>(x)); }
inline int __ffs(int x) { return __builtin_ffs(x); }
inline int __ffsll(long long x) { return __builtin_ffsll(x); }
inline unsigned __umulhi(unsigned a, unsigned b) { return 1ULL * a * b >> 32; }
inline int __mulhi(int a, int b) { return static_cast<int>(1LL * a * b >> 32); }
inline long long __mul64hi(long long a, long long b) {
  return static_cast<long long>(static_cast<__int128>(a) * b >> 64);
}
inline unsigned long long __umul64hi(unsigned long long a, unsigned long long b) {
  return static_cast<unsigned __int128>(a) * b >> 64;
}
inline unsigned __umul24(unsigned a, unsigned b) { return (a & 0xffffff) * (b & 0xffffff); }
inline int __mul24(int a, int b) { return (a << 8 >> 8) * (b << 8 >> 8); }
inline unsigned __funnelshift_l(unsigned low, unsigned high, unsigned shift) {
  return (1ULL * high << 32 | low) << (shift & 31) >> 32;
}
inline unsigned __funnelshift_r(unsigned low, unsigned high, unsigned shift) {
  return static_cast<unsigned>((1ULL * high << 32 | low) >> (shift & 31));
}
inline unsigned __brev(unsigned x) {
  x = (x & 0x55555555) << 1 | (x >> 1 & 0x55555555);
  x = (x & 0x33333333) << 2 | (x >> 2 & 0x33333333);
  return __builtin_bswap32((x & 0x0f0f0f0f) << 4 | (x >> 4 & 0x0f0f0f0f));
}
inline unsigned long long __brevll(unsigned long long x) {
  return 1ULL * __brev(static_cast<unsigned>(x)) << 32 | __brev(x >> 32);
}
inline unsigned __byte_perm(unsigned low, unsigned high, unsigned selector) {
  unsigned result = 0;
  for (int byte = 0; byte < 4; ++byte) {
    result |= ((1ULL * high << 32 | low) >> 8 * (selector >> 4 * byte & 7) & 0xff) << 8 * byte;
  }
  return result;
}
template <class T>
T __ldg(const T* address) {
  return *address;
}

inline unsigned __float_as_uint(float x) { return std::bit_cast<unsigned>(x); }
inline int __float_as_int(float x) { return std::bit_cast<int>(x); }
inline float __uint_as_float(unsigned x) { return std::bit_cast<float>(x); }
inline float __int_as_float(int x) { return std::bit_cast<float>(x); }
inline long long __double_as_longlong(double x) { return std::bit_cast<long long>(x); }
inline double __longlong_as_double(long long x) { return std::bit_cast<double>(x); }
inline double __hiloint2double(int high, int low) {
  return std::bit_cast<double>(1ULL * high << 32 | static_cast<unsigned>(low));
}
inline float __double2float_rn(double x) { return static_cast<float>(x); }
inline float __uint2float_rn(unsigned x) { return static_cast<float>(x); }
inline float __int2float_rn(int x) { return static_cast<float>(x); }
inline float __uint2float_rz(unsigned x) {
  const int lost = max(8 - std::countl_zero(x), 0);
  return static_cast<float>(x >> lost << lost);
}

namespace rngscope::cpu {
// Newton's method on log(erfc), which is concave, so it converges from any start.
inline double inverse_erfc(double y) {
  if (!(y > 0 && y < 2)) return y == 0 ? HUGE_VAL : y == 2 ? -HUGE_VAL : NAN;
  if (y > 1) return -inverse_erfc(2 - y);
  double x = std::sqrt(-std::log(y));
  for (int step = 0; step < 7; ++step) {
    const double tail = std::erfc(x);
    x += std::log(tail / y) * tail * std::exp(x * x) / M_2_SQRTPI;
  }
  return x;
}
}  // namespace rngscope::cpu

// Casts saturate here as they do on a GPU: see cpu_operators.hpp.
#define RNGSCOPE_ROUNDINGS(name, Whole, Real)                                  \
  inline Whole name##_rz(Real x) { return static_cast<Whole>(x); }             \
  inline Whole name##_rd(Real x) { return static_cast<Whole>(std::floor(x)); } \
  inline Whole name##_ru(Real x) { return static_cast<Whole>(std::ceil(x)); }  \
  inline Whole name##_rn(Real x) { return static_cast<Whole>(std::rint(x)); }
RNGSCOPE_ROUNDINGS(__float2int, int, float)
RNGSCOPE_ROUNDINGS(__float2uint, unsigned, float)
RNGSCOPE_ROUNDINGS(__float2ll, long long, float)
RNGSCOPE_ROUNDINGS(__float2ull, unsigned long long, float)
RNGSCOPE_ROUNDINGS(__double2int, int, double)
RNGSCOPE_ROUNDINGS(__double2uint, unsigned, double)
RNGSCOPE_ROUNDINGS(__double2ll, long long, double)
RNGSCOPE_ROUNDINGS(__double2ull, unsigned long long, double)
#undef RNGSCOPE_ROUNDINGS

inline float __saturatef(float x) { return min(max(x, 0.0F), 1.0F); }
inline float __fdividef(float a, float b) { return a / b; }
inline float fdividef(float a, float b) { return a / b; }
inline float __frcp_rn(float x) { return 1 / x; }
inline float __fdiv_rn(float a, float b) { return a / b; }
inline float __fmaf_rn(float a, float b, float c) { return std::fma(a, b, c); }
inline float __fsqrt_rn(float x) { return std::sqrt(x); }

// These are never fused into one multiply-add.
#define RNGSCOPE_UNFUSED(Type, name, operation) \
  inline Type name(Type a, Type b) { _Pragma("clang fp contract(off)") return a operation b; }
RNGSCOPE_UNFUSED(float, __fadd_rn, +)
RNGSCOPE_UNFUSED(float, __fsub_rn, -)
RNGSCOPE_UNFUSED(float, __fmul_rn, *)
RNGSCOPE_UNFUSED(double, __dadd_rn, +)
RNGSCOPE_UNFUSED(double, __dsub_rn, -)
RNGSCOPE_UNFUSED(double, __dmul_rn, *)
#undef RNGSCOPE_UNFUSED

// glibc declares some of these names itself, so they are macros.
#define __expf expf
#define __logf logf
#define __log2f log2f
#define __log10f log10f
#define __powf powf
#define __sinf sinf
#define __cosf cosf
#define __tanf tanf
#define __sincosf sincosf
#define rsqrt(x) (1 / std::sqrt(static_cast<double>(x)))
#define rsqrtf(x) static_cast<float>(rsqrt(x))
#define sinpi(x) std::sin(M_PI*(x))
#define cospi(x) std::cos(M_PI*(x))
#define sinpif(x) static_cast<float>(sinpi(x))
#define cospif(x) static_cast<float>(cospi(x))

inline void sincospif(float x, float* sine, float* cosine) { *sine = sinpif(x), *cosine = cospif(x); }
inline void sincospi(double x, double* sine, double* cosine) { *sine = sinpi(x), *cosine = cospi(x); }
inline double normcdf(double x) { return std::erfc(-x / M_SQRT2) / 2; }
inline double erfcinv(double y) { return rngscope::cpu::inverse_erfc(y); }
inline double erfinv(double y) { return erfcinv(1 - y); }
inline double normcdfinv(double p) { return -M_SQRT2 * erfcinv(2 * p); }
inline float normcdff(float x) { return static_cast<float>(normcdf(x)); }
inline float erfcinvf(float y) { return static_cast<float>(erfcinv(y)); }
inline float erfinvf(float y) { return static_cast<float>(erfinv(y)); }
inline float normcdfinvf(float p) { return static_cast<float>(normcdfinv(p)); }
