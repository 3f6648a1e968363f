// NumPy's .npy format, and the .npz archives that hold several of them.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "engine/data/number_array.hpp"

namespace rngscope {

// What comes before the samples in an array of shape (launches, draws, threads).
std::string npy_header(ItemType type, std::uint64_t launches, std::uint32_t draws, std::uint32_t threads);

bool starts_like_npy(std::string_view file);

// Reads the header of a whole file, and makes sure that all its items are there. The result points into
// `file`.
NumberArray read_npy(std::string_view file);

bool starts_like_npz(std::string_view file);
std::vector<std::string> npz_array_names(std::string_view file);
NumberArray read_npz(std::string_view file, const std::string& name);

}  // namespace rngscope
