#include "engine/cpu/llvm_ir.hpp"

#include <algorithm>
#include <array>

#include "base/text.hpp"

namespace rngscope::ir {

std::optional<BinaryInstruction> read_binary_instruction(std::string_view line) {
  constexpr std::array<std::string_view, 14> operations{"add",  "sub",  "mul",  "icmp", "shl",
                                                        "lshr", "ashr", "sdiv", "srem", "udiv",
                                                        "urem", "fadd", "fsub", "fmul"};
  if (!line.starts_with("  %")) return {};
  const std::size_t metadata = std::min(line.find(", !"), line.size());
  const std::string_view code = line.substr(2, metadata - 2);
  std::vector<std::string_view> words = split(code, ' ');
  if (words.size() < 6 || std::ranges::count(operations, words[2]) == 0 ||
      code.find_first_of("<(") != code.npos)
    return {};

  BinaryInstruction instruction{.result = words[0], .operation = words[2], .metadata = line.substr(metadata)};
  const auto take_last = [&] {
    const std::string_view last = words.back();
    words.pop_back();
    return last.substr(0, last.find(','));
  };
  instruction.right = take_last();
  instruction.left = take_last();
  instruction.type = take_last();
  instruction.flags.assign(words.begin() + 3, words.end());
  return instruction;
}

std::string_view declared_function(std::string_view line) {
  if (!line.starts_with("declare ")) return {};
  line.remove_prefix(line.find('@') + 1);
  return line.substr(0, line.find('('));
}

}  // namespace rngscope::ir
