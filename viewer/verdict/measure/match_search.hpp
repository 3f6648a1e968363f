#pragma once

#include <compare>
#include <span>
#include <vector>

#include "verdict/runs/sample_matrix.hpp"

namespace rngscope {

struct SamplePlace {
  std::uint32_t matrix = 0;
  std::uint32_t row = 0;
  std::uint32_t thread = 0;

  auto operator<=>(const SamplePlace&) const = default;
};

struct Match {
  SamplePlace first;
  SamplePlace second;

  auto operator<=>(const Match&) const = default;
};

// Any shared stretch that is this much longer than `length` is found, also in the middle of both streams.
inline constexpr std::size_t anchor_spacing = 256;

// Places where a thread's next `length` numbers are the same, the earlier one first. With several
// matrices, only those between two of them. Where there are very many, only some are given. They come
// in groups, one for each part of the search.
std::vector<std::vector<Match>> find_matches(std::span<const SampleMatrix> matrices, std::size_t length);

}  // namespace rngscope
