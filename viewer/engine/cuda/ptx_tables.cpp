#include "engine/cuda/ptx_tables.hpp"

#include <fmt/ranges.h>

#include <utility>

#include "base/text.hpp"

namespace rngscope {
namespace {

constexpr std::string_view table_start = ".global .align 4 .b8 ";

// `.global .align 4 .b8 name[102400] = {...};` in words instead of bytes, or nothing if no code mentions it.
std::string shrunk_table(std::string_view line, std::string_view later_text) {
  const std::size_t bracket = line.find('[');
  const std::size_t brace = line.find('{');
  const std::string_view name = line.substr(table_start.size(), bracket - table_start.size());
  if (later_text.find(name) == std::string_view::npos) return {};
  const auto size = parse_count(line.substr(bracket + 1, line.find(']') - bracket - 1));
  if (!size || *size % 4 != 0 || brace == std::string_view::npos ||
      line.find_first_not_of("0123456789, ", brace + 1) != line.rfind('}')) {
    return std::string(line);
  }
  std::vector<std::uint32_t> words(*size / 4);
  std::size_t at = 0;
  std::uint32_t byte = 0;
  for (const char letter : line.substr(brace + 1, line.rfind('}') - brace)) {
    if (letter >= '0' && letter <= '9') byte = 10 * byte + (letter - '0');
    if (letter != ',' && letter != '}') continue;
    words[at / 4] |= std::exchange(byte, 0) << at % 4 * 8;
    ++at;
  }
  return fmt::format(".global .align 4 .b32 {}[{}] = {{{}}};", name, words.size(), fmt::join(words, ","));
}

}  // namespace

std::string shrink_tables(std::string_view ptx) {
  std::string shrunk;
  for (const std::string_view line : split(ptx, '\n')) {
    const bool table = line.size() > 1000 && line.starts_with(table_start);
    shrunk += table ? shrunk_table(line, ptx.substr(std::to_address(line.end()) - ptx.data())) : line;
    shrunk += '\n';
  }
  return shrunk;
}

}  // namespace rngscope
