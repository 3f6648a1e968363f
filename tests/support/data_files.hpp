#pragma once

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <bit>
#include <rngscope/mix.hpp>
#include <string>
#include <vector>

namespace rngscope::tests {

// A sound uniform number for each position.
inline double fraction(std::size_t at) { return (static_cast<double>(mix(at + 1) >> 12) + 0.5) * 0x1p-52; }

// As numpy.save writes it.
template <class T>
std::string npy(std::string_view type, std::string_view shape, const std::vector<T>& items,
                bool fortran = false) {
  std::string file = fmt::format("\x93NUMPY{:c}{:c}v{:c}{:<117}\n", 1, 0, 0,
                                 fmt::format("{{'descr': '{}', 'fortran_order': {}, 'shape': ({}), }}", type,
                                             fortran ? "True" : "False", shape));
  for (const T item : items) {
    auto bytes = std::bit_cast<std::array<char, sizeof item>>(item);
    if (type.starts_with('>')) std::ranges::reverse(bytes);
    file.append(bytes.data(), bytes.size());
  }
  return file;
}

template <class T>
std::vector<T> filled(std::size_t count, const auto& make) {
  std::vector<T> items(count);
  for (std::size_t at = 0; at < count; ++at) items[at] = static_cast<T>(make(at));
  return items;
}

}  // namespace rngscope::tests
