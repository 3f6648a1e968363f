// CUDA's compiler is an older LLVM than the CPU's. Where the two would simplify code to different answers,
// this steers the CPU's to CUDA's.
#pragma once

#include <string>
#include <string_view>

namespace rngscope {

// For IR that has not been optimised.
//
// - Signed arithmetic wraps, except where CUDA's compiler takes it not to overflow: a square or a doubling
//   whose sign is used, a sum that is compared with one of its terms, and a constant factor that is divided
//   out or compared.
// - The counts of two shifts in a row are not added up.
// - A negated product stays where it was written, which decides whether it is fused.
std::string with_gpu_folds(std::string_view ir);

}  // namespace rngscope
