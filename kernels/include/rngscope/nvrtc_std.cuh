// Stands in for every header of the C++ standard library, which NVRTC does not have. It holds the little
// that Thrust's random engines ask of it.
#pragma once

#include <cuda/std/cmath>
#include <cuda/std/cstddef>
#include <cuda/std/cstdint>
#include <cuda/std/limits>

namespace std {
using cuda::std::int16_t, cuda::std::int32_t, cuda::std::int64_t, cuda::std::int8_t;
using cuda::std::numeric_limits, cuda::std::ptrdiff_t, cuda::std::size_t;
using cuda::std::uint16_t, cuda::std::uint32_t, cuda::std::uint64_t, cuda::std::uint8_t;

template <class Character, class Traits>
class basic_istream;
template <class Character, class Traits>
class basic_ostream;
}  // namespace std
