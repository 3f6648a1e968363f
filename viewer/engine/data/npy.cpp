#include "engine/data/npy.hpp"

#include <fmt/format.h>

#include <regex>

#include "base/error.hpp"
#include "base/text.hpp"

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

bool starts_like_npy(std::string_view file) { return file.starts_with(magic); }

NumberArray read_npy(std::string_view file) {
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
  std::smatch parts;
  if (!std::regex_match(type, parts, std::regex("[<>=|]?([ui][1248]|f[248]|b1)|<(f16)")))
    throw Error("its items are '{:.20}'; rngscope reads integers, floats and bools", type);
  const std::string kind_and_size = parts.str(1) + parts.str(2);
  NumberArray array{.type = {kind_and_size.front(), static_cast<unsigned>(std::stoi(kind_and_size.substr(1))),
                             type.starts_with('>')},
                    .shape = parse_shape(header_value(header, "shape", R"(\(([^)]*)\))")),
                    .fortran_order = header_value(header, "fortran_order", "(True|False)") == "True",
                    .items = 1,
                    .data = file.data() + start + length};
  for (const std::uint64_t extent : array.shape) {
    if (__builtin_mul_overflow(array.items, extent, &array.items))
      throw Error("its shape is impossibly large");
  }
  if (const std::uint64_t present = (file.size() - start - length) / array.type.bytes; present < array.items)
    throw Error("it is cut short: it holds {} of its {} numbers", with_commas(present),
                with_commas(array.items));
  return array;
}

std::string npy_header(ItemType type, std::uint64_t launches, std::uint32_t draws, std::uint32_t threads) {
  constexpr std::size_t length = 128 - magic.size() - 4;
  const std::string fields =
      fmt::format("{{'descr': '<{}{}', 'fortran_order': False, 'shape': ({}, {}, {}), }}", type.kind,
                  type.bytes, launches, draws, threads);
  return fmt::format("{}{:c}{:c}{:c}{:c}{:<{}}\n", magic, 1, 0, length, 0, fields, length - 1);
}

}  // namespace rngscope
