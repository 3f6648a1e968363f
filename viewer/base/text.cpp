#include "base/text.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <charconv>
#include <cmath>
#include <limits>
#include <numeric>
#include <utility>

#include "base/error.hpp"

namespace rngscope {
namespace {

template <class Number, class... Base>
std::optional<Number> parse_whole_text(std::string_view text, Base... base) {
  Number value{};
  const char* const end = std::to_address(text.end());
  const auto [stop, error] = std::from_chars(std::to_address(text.begin()), end, value, base...);
  if (error != std::errc{} || stop != end) return {};
  return value;
}

std::optional<std::uint64_t> times_power(std::optional<std::uint64_t> factor,
                                         std::optional<std::uint64_t> base,
                                         std::optional<std::uint64_t> exponent) {
  if (!factor || !base || !exponent || *exponent > 64) return {};
  std::uint64_t value = *factor;
  for (std::uint64_t step = 0; step < *exponent; ++step) {
    if (__builtin_mul_overflow(value, *base, &value)) return {};
  }
  return value;
}

// Accepts separators only between groups of three digits, so that "1,5" is not taken for 15.
std::optional<std::uint64_t> parse_digits(std::string_view text) {
  std::string digits;
  const std::size_t first_separator = text.find_first_of(",_");
  for (std::size_t at = 0; at < text.size(); ++at) {
    const bool separator_due = at >= first_separator && (text.size() - at) % 4 == 0 && at > 0;
    if (separator_due != (text[at] == ',' || text[at] == '_')) return {};
    if (!separator_due) digits += text[at];
  }
  return parse_whole_text<std::uint64_t>(digits, 10);
}

std::optional<std::uint64_t> parse_decimal(std::string_view mantissa, std::optional<std::uint64_t> exponent) {
  const std::size_t point = mantissa.find('.');
  if (point == std::string_view::npos) return times_power(parse_digits(mantissa), 10, exponent);
  std::string_view decimals = mantissa.substr(point + 1);
  if (exponent == 0U && decimals.size() == 3) return {};  // Much of the world writes a thousand as 1.000.
  while (decimals.ends_with('0')) decimals.remove_suffix(1);
  if (!exponent || decimals.size() > *exponent) return {};
  const std::string digits = fmt::format("{}{}", mantissa.substr(0, point), decimals);
  return times_power(parse_whole_text<std::uint64_t>(digits, 10), 10, *exponent - decimals.size());
}

std::size_t edit_distance(std::string_view from, std::string_view to) {
  std::vector<std::size_t> row(to.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const unsigned char letter : from) {
    std::size_t diagonal = row[0]++;
    for (std::size_t at = 1; at < row.size(); ++at) {
      const std::size_t replaced = diagonal + (std::tolower(letter) == to[at - 1] ? 0 : 1);
      diagonal = std::exchange(row[at], std::min({replaced, row[at] + 1, row[at - 1] + 1}));
    }
  }
  return row.back();
}

}  // namespace

std::string_view trim(std::string_view text) {
  constexpr std::string_view blanks = " \t\r\n";
  text.remove_prefix(std::min(text.find_first_not_of(blanks), text.size()));
  return text.substr(0, text.find_last_not_of(blanks) + 1);
}

std::vector<std::string_view> split(std::string_view text, char separator) {
  std::vector<std::string_view> parts;
  for (std::size_t start = 0; start <= text.size();) {
    const std::size_t end = std::min(text.find(separator, start), text.size());
    parts.push_back(text.substr(start, end - start));
    start = end + 1;
  }
  return parts;
}

std::optional<std::uint64_t> parse_count(std::string_view text) {
  text = trim(text);
  if (text.starts_with('+')) text.remove_prefix(1);
  if (text.starts_with("0x") || text.starts_with("0X"))
    return parse_whole_text<std::uint64_t>(text.substr(2), 16);
  const std::size_t mark = text.find_first_of("^eE");
  if (mark == std::string_view::npos) return parse_decimal(text, 0);
  std::string_view exponent = trim(text.substr(mark + 1));
  if (exponent.starts_with('+')) exponent.remove_prefix(1);
  if (text[mark] == '^')
    return times_power(1, parse_digits(trim(text.substr(0, mark))), parse_digits(exponent));
  return parse_decimal(text.substr(0, mark), parse_digits(exponent));
}

std::optional<std::int64_t> parse_signed(std::string_view text) {
  text = trim(text);
  const bool negative = text.starts_with('-');
  const auto size = parse_count(text.substr(negative ? 1 : 0));
  if (!size || *size > std::uint64_t{std::numeric_limits<std::int64_t>::max()}) return {};
  return negative ? -static_cast<std::int64_t>(*size) : static_cast<std::int64_t>(*size);
}

std::optional<double> parse_real(std::string_view text) {
  if (const auto whole = parse_signed(text)) return static_cast<double>(*whole);
  return parse_decimal_point(trim(text));
}

std::optional<double> parse_decimal_point(std::string_view text) {
  const auto value = parse_whole_text<double>(text.substr(text.starts_with('+') ? 1 : 0));
  return value && std::isfinite(*value) ? value : std::nullopt;
}

std::string with_commas(std::uint64_t count) { return fmt::format("{}", fmt::group_digits(count)); }

std::string rounded_count(double count) {
  if (count < 1e6) return with_commas(static_cast<std::uint64_t>(std::llround(count)));
  constexpr std::array units{'M', 'G', 'T', 'P', 'E'};
  std::size_t unit = 0;
  count /= 1e6;
  for (; count >= 999.5 && unit + 1 < units.size(); ++unit) count /= 1000;
  return fmt::format("{:.{}f} {}", count, count < 9.995 ? 2 : count < 99.95 ? 1 : 0, units[unit]);
}

std::string rounded_bytes(double bytes) {
  constexpr std::array units{"B", "KiB", "MiB", "GiB", "TiB", "PiB"};
  std::size_t unit = 0;
  for (; bytes >= 1024 && unit + 1 < units.size(); ++unit) bytes /= 1024;
  return fmt::format("{:.{}f} {}", bytes, unit == 0 ? 0 : 1, units[unit]);
}

std::string rounded_seconds(double seconds) {
  if (seconds >= 0.9995) return fmt::format("{:.3g} s", seconds);
  return seconds >= 0.9995e-3 ? fmt::format("{:.3g} ms", seconds * 1e3)
                              : fmt::format("{:.3g} µs", seconds * 1e6);
}

std::string counted(std::uint64_t count, std::string_view noun) {
  const char* const ending = count == 1 ? "" : noun.ends_with("ch") ? "es" : "s";
  return fmt::format("{} {}{}", rounded_count(static_cast<double>(count)), noun, ending);
}

std::size_t find_name(std::string_view what, std::string_view name, std::span<const std::string> names) {
  if (const auto found = std::ranges::find(names, name); found != names.end()) return found - names.begin();
  name = name.substr(0, 80);
  if (names.empty()) throw Error("unknown {} '{}'; there are none", what, name);
  std::vector<std::string> near;
  std::ranges::copy_if(names, std::back_inserter(near), [&](const std::string& known) {
    return (name.size() >= 3 && known.find(name) != std::string::npos) ||
           edit_distance(name, known) <= 1 + name.size() / 4;
  });
  if (near.empty()) throw Error("unknown {} '{}'; choose from {}", what, name, fmt::join(names, ", "));
  throw Error("unknown {} '{}'; did you mean {}?", what, name, fmt::join(near, ", "));
}

int line_at(std::string_view text, std::size_t offset) {
  return 1 + static_cast<int>(std::ranges::count(text.substr(0, offset), '\n'));
}

}  // namespace rngscope
