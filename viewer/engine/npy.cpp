#include "engine/npy.hpp"

#include <fmt/format.h>

#include <regex>

#include "base/error.hpp"
#include "base/text.hpp"
#include "engine/settings.hpp"

namespace rngscope {
namespace {

constexpr std::string_view magic = "\x93NUMPY";

constexpr std::size_t max_header_bytes = 4096;

// The header is a Python dictionary, with its keys in any order.
std::string header_value(const std::string& header, std::string_view key, std::string_view pattern) {
  std::smatch match;
  if (!std::regex_search(header, match, std::regex(fmt::format(R"(['"]{}['"]\s*:\s*{})", key, pattern)))) {
    throw Error("its header has no usable '{}'; save a plain array of numbers", key);
  }
  return match[1];
}

std::vector<std::uint64_t> parse_shape(std::string_view text) {
  std::vector<std::uint64_t> shape;
  for (std::string_view length : split(text, ',')) {
    length = trim(length);
    if (length.ends_with('L')) length.remove_suffix(1);  // From Python 2.
    if (length.empty()) continue;
    const auto value = parse_count(length);
    if (!value) throw Error("its shape ({:.60}) cannot be read", text);
    shape.push_back(*value);
  }
  return shape;
}

}  // namespace

NpyLayout read_npy_layout(std::string_view file) {
  if (file.starts_with("PK")) throw Error("it is a zip archive (from savez or torch.save); use numpy.save");
  if (!file.starts_with(magic.substr(0, file.size()))) throw Error("it is not a .npy file");
  if (file.size() < 12) throw Error("it is cut short within its header");
  const auto byte = [&](std::size_t at) { return std::size_t{static_cast<unsigned char>(file[at])}; };
  if (byte(6) < 1 || byte(6) > 3)
    throw Error("it is in version {} of the .npy format; 1 to 3 are known", byte(6));
  const std::size_t start = byte(6) == 1 ? 10 : 12;
  const std::size_t length = byte(8) | byte(9) << 8 | (start == 10 ? 0 : byte(10) << 16 | byte(11) << 24);
  if (length > max_header_bytes)
    throw Error("its header is longer than the limit of {} bytes", max_header_bytes);
  if (file.size() < start + length) throw Error("it is cut short within its header");

  const std::string header(file.substr(start, length));
  const std::string type = header_value(header, "descr", R"(['"]([^'"]*)['"])");
  if (!std::regex_match(type, std::regex("[<>=]?[uif][48]"))) {
    throw Error("its items are '{:.20}'; rngscope reads 32- and 64-bit integers and floats", type);
  }
  NpyLayout layout{.kind = type[type.size() - 2],
                   .item_bytes = type.ends_with('4') ? 4U : 8U,
                   .big_endian = type.starts_with('>'),
                   .fortran_order = header_value(header, "fortran_order", "(True|False)") == "True",
                   .shape = parse_shape(header_value(header, "shape", R"(\(([^)]*)\))")),
                   .data_offset = start + length};
  for (const std::uint64_t extent : layout.shape) {
    if (__builtin_mul_overflow(layout.items, extent, &layout.items))
      throw Error("its shape is impossibly large");
  }
  if (const std::uint64_t present = (file.size() - layout.data_offset) / layout.item_bytes;
      present < layout.items) {
    throw Error("it is cut short: it holds {} of its {} numbers", with_commas(present),
                with_commas(layout.items));
  }
  return layout;
}

std::string npy_header(Promise promise, std::uint64_t launches, std::uint32_t draws, std::uint32_t threads) {
  constexpr std::size_t length = 128 - magic.size() - 4;
  const bool real = is_real(promise);
  const std::string fields =
      fmt::format("{{'descr': '<{}4', 'fortran_order': False, 'shape': ({}, {}, {}), }}", real ? 'f' : 'u',
                  launches, draws, threads);
  return fmt::format("{}{:c}{:c}{:c}{:c}{:<{}}\n", magic, 1, 0, length, 0, fields, length - 1);
}

}  // namespace rngscope
