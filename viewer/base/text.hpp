#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace rngscope {

std::string_view trim(std::string_view text);
std::vector<std::string_view> split(std::string_view text, char separator);

// Reads 1048576, 1,048,576, 2^20, 1e6 or 0x100000 exactly. Empty for anything else, or past 64 bits.
std::optional<std::uint64_t> parse_count(std::string_view text);
std::optional<std::int64_t> parse_signed(std::string_view text);
std::optional<double> parse_real(std::string_view text);

// A finite number as C writes it, and in no other way.
std::optional<double> parse_decimal_point(std::string_view text);

std::string with_commas(std::uint64_t count);                     // 1,048,576
std::string rounded_count(double count);                          // 1.05 M, but exact below a million
std::string rounded_bytes(double bytes);                          // 4.0 MiB
std::string rounded_seconds(double seconds);                      // 2.20 ms
std::string counted(std::uint64_t count, std::string_view noun);  // 1 launch, 1.05 M samples

// The position of `name` among `names`. Throws an error that lists the near ones.
std::size_t find_name(std::string_view what, std::string_view name, std::span<const std::string> names);

int line_at(std::string_view text, std::size_t offset);  // Counts from 1.

}  // namespace rngscope
