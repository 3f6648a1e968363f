#include "engine/cuda/ptx_syntax.hpp"

#include <algorithm>
#include <array>
#include <cctype>
#include <charconv>
#include <span>

#include "base/text.hpp"

namespace rngscope::ptx {
namespace {

using Modifiers = std::span<const std::string_view>;

// In the order of Space.
constexpr std::array<std::string_view, 6> space_names{"", "global", "shared", "local", "const", "param"};

// Reads digits from the start, and gives 0 if there are none.
std::int64_t leading_number(std::string_view text) {
  std::int64_t number = 0;
  std::from_chars(text.data(), text.data() + text.size(), number);
  return number;
}

Space space_among(Modifiers modifiers) {
  for (const std::string_view modifier : modifiers) {
    const auto* const named = std::ranges::find(space_names, modifier.substr(0, modifier.find(':')));
    if (named != space_names.end() && !modifier.empty())
      return static_cast<Space>(named - space_names.begin());
  }
  return Space::generic;
}

// The type comes last, as in "v2.u32" or "f16x2".
std::uint64_t bytes_among(Modifiers modifiers) {
  const std::string_view type = modifiers.back();
  std::uint64_t bytes =
      leading_number(type.substr(std::min(type.find_first_of("123456789"), type.size()))) / 8;
  if (type.ends_with("x2")) bytes *= 2;
  for (const std::string_view modifier : modifiers) {
    if (modifier.size() == 2 && modifier.starts_with('v')) bytes *= leading_number(modifier.substr(1));
  }
  return bytes;
}

std::vector<std::string_view> split_operands(std::string_view text) {
  std::vector<std::string_view> operands;
  for (text = trim(text); !text.empty();) {
    const std::size_t comma = text.find(',', text.starts_with('{') ? text.find('}') : 0);
    operands.push_back(trim(text.substr(0, comma)));
    text = comma == std::string_view::npos ? "" : trim(text.substr(comma + 1));
  }
  return operands;
}

}  // namespace

std::string_view name_of(Space space) { return space_names[std::size_t(space)]; }

std::optional<Access> Instruction::access() const {
  constexpr std::array<std::string_view, 5> touching{"ld", "ldu", "st", "atom", "red"};
  const auto address = std::ranges::find_if(operands, [](auto operand) { return operand.starts_with('['); });
  if (std::ranges::count(touching, operation()) == 0 || address == operands.end()) return {};
  const std::vector<std::string_view> terms = split(address->substr(1, address->size() - 2), '+');
  return Access{space_among(opcode), trim(terms.front()),
                terms.size() > 1 ? leading_number(trim(terms[1])) : 0, bytes_among(opcode)};
}

std::optional<Instruction> read_instruction(std::string_view line) {
  line = trim(line);
  if (!line.ends_with(';') || std::islower(static_cast<unsigned char>(line.front())) == 0) return {};
  line = line.substr(0, line.find(';'));
  const std::size_t gap = std::min(line.find_first_of(" \t"), line.size());
  return Instruction{split(line.substr(0, gap), '.'), split_operands(line.substr(gap))};
}

std::optional<Variable> read_variable(std::string_view line) {
  line = trim(line);
  if (!line.starts_with('.') || !line.ends_with(';')) return {};
  line = trim(line.substr(0, line.find_first_of("=;")));
  const std::size_t gap = line.find_last_of(" \t");
  if (gap == std::string_view::npos) return {};
  std::vector<std::string_view> modifiers = split(line.substr(0, gap), '.');
  std::ranges::transform(modifiers, modifiers.begin(), trim);
  const Space space = space_among(modifiers);
  if (space == Space::generic || space == Space::parameter) return {};
  const std::vector<std::string_view> name_and_lengths = split(line.substr(gap + 1), '[');
  Variable variable{name_and_lengths.front(), space, bytes_among(modifiers)};
  for (const std::string_view length : std::span(name_and_lengths).subspan(1))
    variable.bytes *= leading_number(length);
  return variable;
}

void Registers::read_declarations(std::string_view line) {
  for (std::size_t at = 0; (at = line.find(".reg", at)) != std::string_view::npos; ++at) {
    std::string_view declaration = trim(line.substr(at + 4, line.find(';', at) - at - 4));
    const std::size_t gap = std::min(declaration.find_first_of(" \t"), declaration.size());
    const auto width = static_cast<int>(8 * bytes_among(split(declaration.substr(0, gap), '.')));
    for (const std::string_view name : split(declaration.substr(gap), ','))
      (name.find('<') == name.npos ? single_ : numbered_)[trim(name.substr(0, name.find('<')))] = width;
  }
}

int Registers::bits(std::string_view name) const {
  if (const auto found = single_.find(name); found != single_.end()) return found->second;
  const auto found = numbered_.find(name.substr(0, name.find_last_not_of("0123456789") + 1));
  return found == numbered_.end() ? 0 : found->second;
}

}  // namespace rngscope::ptx
