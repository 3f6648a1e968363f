// The kernel contract: what a kernel file may use besides CUDA and cuRAND. See docs/kernels.md.
// rngscope declares `CurandState` and `parameters` for each file before it compiles it.
#ifndef RNGSCOPE_CUH
#define RNGSCOPE_CUH

#include <curand_kernel.h>

#include "rngscope/abi.hpp"

using Launch = rngscope::Launch;

namespace rngscope {

template <class A, class B>
inline constexpr bool same = false;
template <class A>
inline constexpr bool same<A, A> = true;

// Where a kernel writes its samples: out(thread, draw) = value.
template <OutputType Kind>
class Output {
 public:
  static constexpr OutputType type = Kind;

  class Slot {
   public:
    __device__ Slot(unsigned* word, bool inside, long long lowest)
        : word_(word), lowest_(lowest), inside_(inside) {}

    template <class Value>
    __device__ void operator=(Value value) const {
      if (!inside_) return;
#ifdef __CUDA_ARCH__
      __stcs(word_, encode(value, lowest_));  // Nothing reads it soon, so it need not stay in the cache.
#else
      *word_ = encode(value, lowest_);
#endif
    }

   private:
    unsigned* word_;
    long long lowest_;
    bool inside_;
  };

  __device__ Output(const Arguments& arguments)
      : words_(arguments.words),
        fault_(arguments.fault),
        lowest_(arguments.lowest),
        pitch_(arguments.pitch),
        threads_(arguments.launch.threads),
        draws_(arguments.launch.draws) {}

  template <class Draw>
  __device__ Slot operator()(unsigned long long thread, Draw given) const {
    // An unsigned draw is not widened, so the compiler sees that its loop has made this check already.
    const auto draw = as_index(given);
    const bool inside = thread < threads_ && draw < draws_;
    if (__builtin_expect(!inside, 0)) {
      fault_->thread = static_cast<long long>(thread);
      fault_->draw = static_cast<long long>(draw);
      fault_->kind = Fault::outside_output;
    }
#ifdef __CUDA_ARCH__
    return {words_ + draw * pitch_ + thread, inside, lowest_};  // A warp writes neighbouring words.
#else
    return {words_ + thread * pitch_ + draw, inside, lowest_};  // A core writes neighbouring words.
#endif
  }

 private:
  static __device__ unsigned as_index(unsigned index) { return index; }
  template <class Index>
  static __device__ unsigned long long as_index(Index index) {
    return static_cast<unsigned long long>(index);
  }

  template <class Value>
  static __device__ unsigned encode(Value value, long long lowest) {
    if constexpr (Kind != OutputType::bits && Kind != OutputType::integers) {
      return __float_as_uint(static_cast<float>(value));
    } else {
      static_assert(!same<Value, float> && !same<Value, double>,
                    "rngscope: Bits and Integers take whole numbers; cast the float, or make `out` Uniform");
      // Cutting a wide integer to 32 bits must not bring it into range.
      if constexpr (Kind == OutputType::integers && sizeof(Value) > sizeof(unsigned)) {
        if ((static_cast<unsigned long long>(value) - lowest) >> 32 != 0)
          return static_cast<unsigned>(lowest - 1);
      }
      return static_cast<unsigned>(value);
    }
  }

  unsigned* words_;
  Fault* fault_;
  long long lowest_;
  unsigned pitch_, threads_, draws_;
};

}  // namespace rngscope

using Bits = rngscope::Output<rngscope::OutputType::bits>;          // 32 fair bits
using Uniform = rngscope::Output<rngscope::OutputType::uniform>;    // floats from 0 to 1, both allowed
using Integers = rngscope::Output<rngscope::OutputType::integers>;  // 0 to launch.range - 1
using Normal = rngscope::Output<rngscope::OutputType::normal>;      // mean 0, standard deviation 1
using Reals = rngscope::Output<rngscope::OutputType::reals>;        // floats, as the leading comment promises

#endif
