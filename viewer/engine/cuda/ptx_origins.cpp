#include "engine/cuda/ptx_origins.hpp"

#include <algorithm>
#include <array>
#include <cstddef>
#include <rngscope/abi.hpp>
#include <utility>

#include "base/text.hpp"

namespace rngscope::ptx {
namespace {

constexpr std::string_view number;  // Made from no address that is followed.
constexpr std::string_view mixed = "(mixed)";
// 64 bits from memory may be a pointer. Added to a variable's address they may lead anywhere, since the
// compiler is free to work out a + (end - p) as end + (a - p).
constexpr std::string_view loaded = "(loaded)";

// One register, or several in braces.
std::vector<std::string_view> registers_in(std::string_view operand) {
  std::vector<std::string_view> names =
      split(operand.starts_with('{') ? operand.substr(1, operand.size() - 2) : operand, ',');
  std::ranges::transform(names, names.begin(), trim);
  std::erase_if(names, [](std::string_view name) { return name.empty() || name.starts_with('['); });
  return names;
}

bool loads_output(const Access& access) {
  return access.base == "rngscope_generate_param_0" &&
         (access.offset == offsetof(Arguments, words) || access.offset == offsetof(Arguments, fault));
}

std::string_view sum(std::string_view a, std::string_view b) {
  return a == number ? b : b == number || (a == loaded && b == loaded) ? a : mixed;
}

bool is_address(std::string_view origin) { return origin != number && origin != loaded; }

std::string_view either(std::string_view a, std::string_view b) {
  return a == b ? a : is_address(a) || is_address(b) ? mixed : loaded;
}

}  // namespace

Origins::Origins(std::span<const Instruction> function, const Variables& variables) : variables_(variables) {
  std::vector<std::pair<Origin*, const Instruction*>> assignments;
  for (const Instruction& instruction : function) {
    if (instruction.operands.size() < 2) continue;
    for (const std::string_view name : registers_in(instruction.operands.front()))
      assignments.emplace_back(&registers_[name], &instruction);
  }
  // An origin only ever goes from unknown to known to loaded to mixed, so this ends.
  for (bool changed = true; std::exchange(changed, false);) {
    for (const auto& [origin, instruction] : assignments) {
      const Origin result = result_of(*instruction);
      if (!result) continue;
      const Origin before = std::exchange(*origin, either(origin->value_or(*result), *result));
      changed |= before != *origin;
    }
  }
}

std::string_view Origins::of(std::string_view operand) const {
  const std::string_view origin = look_up(operand).value_or(number);
  return origin == mixed || origin == loaded ? number : origin;
}

Origins::Origin Origins::look_up(std::string_view operand) const {
  if (variables_.contains(operand)) return operand;
  const auto known = registers_.find(operand);
  return known == registers_.end() ? number : known->second;
}

Origins::Origin Origins::result_of(const Instruction& instruction) const {
  if (const auto access = instruction.access())
    return loads_output(*access) ? output : instruction.opcode.back().ends_with("64") ? loaded : number;
  std::vector<std::string_view> sources;
  for (const std::string_view operand : std::span(instruction.operands).subspan(1)) {
    const Origin source = look_up(operand);
    if (!source) return {};
    sources.push_back(*source);
  }
  const std::string_view operation = instruction.operation();
  const auto addresses = std::ranges::count_if(sources, is_address);
  if (addresses == 0) {
    // What has been scaled or cut down is an index, and no longer a pointer.
    constexpr std::array<std::string_view, 7> keep_pointers{"mov", "cvta", "add", "sub",
                                                            "neg", "not",  "selp"};
    if (operation == "mad") return sources[2];
    const bool kept =
        std::ranges::count(keep_pointers, operation) != 0 && std::ranges::count(sources, loaded) != 0;
    return kept ? loaded : number;
  }
  if (instruction.operands.front().starts_with('{')) return mixed;
  if (operation == "mov" || operation == "cvta") return sources[0];
  if (operation == "add") return sum(sources[0], sources[1]);
  if (operation == "selp") return either(sources[0], sources[1]);
  if (operation == "sub" && sources[1] == number) return sources[0];
  if (operation == "mad" && addresses == 1 && is_address(sources[2])) return sources[2];
  return mixed;
}

}  // namespace rngscope::ptx
