#include "engine/ptx_origins.hpp"

#include <algorithm>
#include <cstddef>
#include <rngscope/abi.hpp>
#include <utility>

#include "base/text.hpp"

namespace rngscope::ptx {
namespace {

constexpr std::string_view number;  // Made from no address that is followed.
constexpr std::string_view mixed = "(mixed)";

// One register, or several in braces.
std::vector<std::string_view> registers_in(std::string_view operand) {
  std::vector<std::string_view> names =
      split(operand.starts_with('{') ? operand.substr(1, operand.size() - 2) : operand, ',');
  std::ranges::transform(names, names.begin(), trim);
  std::erase_if(names, [](std::string_view name) { return !name.starts_with('%'); });
  return names;
}

bool loads_output(const Access& access) {
  return access.base == "rngscope_generate_param_0" &&
         (access.offset == offsetof(Arguments, words) || access.offset == offsetof(Arguments, fault));
}

std::string_view sum(std::string_view a, std::string_view b) {
  return a == number ? b : b == number ? a : mixed;
}
std::string_view either(std::string_view a, std::string_view b) { return a == b ? a : mixed; }

}  // namespace

Origins::Origins(std::span<const Instruction> function, const Variables& variables) : variables_(variables) {
  std::vector<std::pair<Origin*, const Instruction*>> assignments;
  for (const Instruction& instruction : function) {
    if (instruction.operands.size() < 2) continue;
    for (const std::string_view name : registers_in(instruction.operands.front()))
      assignments.emplace_back(&registers_[name], &instruction);
  }
  // An origin only ever goes from unknown to known to mixed, so this ends.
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
  return origin == mixed ? number : origin;
}

Origins::Origin Origins::look_up(std::string_view operand) const {
  if (variables_.contains(operand)) return operand;
  const auto known = registers_.find(operand);
  return known == registers_.end() ? number : known->second;
}

Origins::Origin Origins::result_of(const Instruction& instruction) const {
  if (const auto access = instruction.access()) return loads_output(*access) ? output : number;
  std::vector<std::string_view> sources;
  for (const std::string_view operand : std::span(instruction.operands).subspan(1)) {
    const Origin source = look_up(operand);
    if (!source) return {};
    sources.push_back(*source);
  }
  const std::string_view operation = instruction.operation();
  const auto addresses =
      std::ranges::count_if(sources, [](std::string_view source) { return source != number; });
  if (addresses == 0) return number;
  if (instruction.operands.front().starts_with('{')) return mixed;
  if (operation == "mov" || operation == "cvta") return sources[0];
  if (operation == "add") return sum(sources[0], sources[1]);
  if (operation == "selp") return either(sources[0], sources[1]);
  if (operation == "sub" && sources[1] == number) return sources[0];
  if (operation == "mad" && addresses == 1 && sources[2] != number) return sources[2];
  return mixed;
}

}  // namespace rngscope::ptx
