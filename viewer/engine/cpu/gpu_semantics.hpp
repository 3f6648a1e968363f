// Makes a kernel's LLVM IR compute on the CPU what it would on a GPU. CUDA's compiler is LLVM too, so
// the steps follow its own: optimise, and then give the remaining instructions the hardware's meaning.
#pragma once

#include <string>
#include <string_view>

namespace rngscope {

// For IR that has not been optimised. Casts from floats and divisions become the functions of
// kernels/include/rngscope/cpu_operators.hpp, and each shift gets a check of its count.
std::string with_gpu_operators(std::string_view ir);

// For optimised IR. A shift by the type's width or more gives 0, or the sign, as PTX's shl and shr do.
std::string with_clamped_shifts(std::string_view ir);

// For optimised IR. Fuses a product with its additions into multiply-adds, which round once, where
// CUDA's compiler would: when it is used for nothing else, and all in one basic block.
std::string with_fused_products(std::string_view ir);

}  // namespace rngscope
