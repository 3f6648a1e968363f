// As much of LLVM's textual IR as rngscope reads, in the form that Clang writes it: one instruction to a
// line.
#pragma once

#include <algorithm>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/text.hpp"

namespace rngscope::ir {

// %result = operation flags... type left, right, !dbg !7
struct BinaryInstruction {
  std::string_view result;
  std::string_view operation;
  std::vector<std::string_view> flags;
  std::string_view type;
  std::string_view left;
  std::string_view right;
  std::string_view metadata;  // From its comma on, or empty.

  bool has_flag(std::string_view flag) const { return std::ranges::count(flags, flag) != 0; }
  bool is_shift() const { return operation == "shl" || operation.ends_with("shr"); }
  bool is_division() const { return operation.ends_with("div") || operation.ends_with("rem"); }
};

inline bool is_variable(std::string_view operand) { return operand.starts_with('%'); }

// Gives nothing for any other line, and for vectors and constant expressions.
std::optional<BinaryInstruction> read_binary_instruction(std::string_view line);

// The function that a `declare` line names, or nothing.
std::string_view declared_function(std::string_view line);

// Makes a Rewriter of each function's lines, and replaces each line by its `rewritten`.
template <class Rewriter>
std::string rewrite_functions(std::string_view ir) {
  const std::vector<std::string_view> lines = split(ir, '\n');
  std::string text;
  for (auto line = lines.begin(); line != lines.end(); ++line) {
    text.append(*line).push_back('\n');
    if (!line->starts_with("define ")) continue;
    const std::span body(line + 1, std::find(line, lines.end(), "}"));
    const Rewriter rewriter(body);
    for (const std::string_view instruction : body) text += rewriter.rewritten(instruction) + '\n';
    line += std::ssize(body);
  }
  return text;
}

}  // namespace rngscope::ir
