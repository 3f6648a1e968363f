#include "engine/cpu/gpu_semantics.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <boost/algorithm/string/replace.hpp>
#include <map>
#include <regex>
#include <set>
#include <span>

#include "base/text.hpp"
#include "engine/cpu/llvm_ir.hpp"

namespace rngscope {
namespace {

using ir::BinaryInstruction;
using ir::is_variable;

std::string with_gpu_cast(std::string_view line) {
  static const std::regex cast(R"(@llvm\.(fpto[su]i)\.sat\.(i8|i16|i32|i64)\.(f32|f64)\()");
  return std::regex_replace(std::string(line), cast, "@rngscope_gpu_$1_$2_$3(");
}

// A GPU's fmin and fmax take -0 to be below 0.
std::string with_signed_zeros(std::string_view line) {
  return boost::replace_all_copy(boost::replace_all_copy(std::string(line), " nsz ", " "), "num.f",
                                 "imumnum.f");
}

std::string clamped_shift(const BinaryInstruction& shift) {
  const int width = std::stoi(std::string(shift.type.substr(1)));
  // PTX takes the count from a 32-bit register, whatever the type that is shifted.
  return fmt::format(
      "  {name}.count = and {type} {count}, {mask}\n"
      "  {name}.wide = icmp uge {type} {name}.count, {width}\n"
      "  {name}.plain = {operation} {type} {value}, {name}.count{metadata}\n"
      "  {name}.emptied = {empty} {type} {value}, {by}\n"
      "  {result} = select i1 {name}.wide, {type} {name}.emptied, {type} {name}.plain{metadata}",
      fmt::arg("name", fmt::format("%shift.{}", shift.result.substr(1))), fmt::arg("result", shift.result),
      fmt::arg("operation", shift.operation), fmt::arg("type", shift.type), fmt::arg("value", shift.left),
      fmt::arg("count", shift.right), fmt::arg("metadata", shift.metadata), fmt::arg("width", width),
      fmt::arg("mask", width > 32 ? "4294967295" : "-1"),
      fmt::arg("empty", shift.operation == "ashr" ? "ashr" : "and"),
      fmt::arg("by", shift.operation == "ashr" ? width - 1 : 0));
}

// The multiply-adds of one function.
class Fuser {
 public:
  explicit Fuser(std::span<const std::string_view> body) {
    std::map<std::string_view, int> mentions;
    std::map<std::string_view, int> additions;
    std::set<std::string_view> in_this_block;
    std::set<std::string_view> since_a_branch;
    for (const std::string_view line : body) {
      if (!line.starts_with(' ')) in_this_block.clear();
      if (!line.starts_with(' ') || branches_on_a_gpu(line)) since_a_branch.clear();
      for (std::size_t at = line.find('%'); at != std::string_view::npos; at = line.find('%', at + 1))
        ++mentions[line.substr(at, line.find_first_of(" ,)]", at) - at)];
      const auto instruction = fusable(line);
      if (!instruction) continue;
      if (instruction->operation == "fmul") {
        products_.emplace(instruction->result, *instruction);
        in_this_block.insert(instruction->result);
        since_a_branch.insert(instruction->result);
      } else if (instruction->left != instruction->right) {
        // CUDA's compiler leaves subtractions to its assembler, whose basic blocks are shorter.
        const auto& within_reach = instruction->operation == "fsub" ? since_a_branch : in_this_block;
        for (const std::string_view operand : {instruction->left, instruction->right})
          additions[operand] += within_reach.contains(operand) ? 1 : 0;
      }
    }
    // One mention is the product's own definition.
    std::erase_if(products_, [&](const auto& product) {
      return mentions[product.first] != 1 + additions[product.first];
    });
  }

  // Without the mark, the code generator fuses nothing of its own accord.
  std::string rewritten(std::string_view line) const {
    return boost::replace_first_copy(fused(line), " contract ", " ");
  }

 private:
  std::string fused(std::string_view line) const {
    const auto sum = fusable(line);
    if (!sum || sum->operation == "fmul") return std::string(line);
    const bool on_left = products_.contains(sum->left);
    if (!on_left && !products_.contains(sum->right)) return std::string(line);
    const BinaryInstruction& product = products_.at(on_left ? sum->left : sum->right);
    std::string factor(product.left);
    std::string term(on_left ? sum->right : sum->left);
    std::string negation;
    if (sum->operation == "fsub") {
      std::string& subtracted = on_left ? term : factor;
      const std::string name = fmt::format("%negated.{}", sum->result.substr(1));
      negation = fmt::format("  {} = fneg {} {}\n", name, sum->type, subtracted);
      subtracted = name;
    }
    return fmt::format("{0}  {1} = call {2} @llvm.fma.{3}({2} {4}, {2} {5}, {2} {6}){7}", negation,
                       sum->result, sum->type, sum->type == "float" ? "f32" : "f64", factor, product.right,
                       term, sum->metadata);
  }

  // A GPU has no instruction for these, and runs a routine with a slow path.
  static bool branches_on_a_gpu(std::string_view line) {
    return line.find(" = fdiv ") != line.npos || line.find("@llvm.sqrt.") != line.npos;
  }

  // Clang marks with `contract` the arithmetic that may be fused, which leaves out __fmul_rn and its kin.
  static std::optional<BinaryInstruction> fusable(std::string_view line) {
    auto instruction = ir::read_binary_instruction(line);
    const bool wanted = instruction && instruction->has_flag("contract") &&
                        (instruction->type == "float" || instruction->type == "double");
    return wanted ? instruction : std::nullopt;
  }

  std::map<std::string_view, BinaryInstruction> products_;
};

}  // namespace

std::string with_gpu_operators(std::string_view ir) {
  std::string text;
  bool in_operator = false;
  for (const std::string_view line : split(ir, '\n')) {
    // The operators' own casts and divisions are the plain ones.
    if (line.starts_with("define "))
      in_operator = line.find("@rngscope_gpu_") != line.npos || line.find("gpu_operators") != line.npos;
    const auto instruction = in_operator ? std::nullopt : ir::read_binary_instruction(line);
    const bool has_operator = instruction && (instruction->type == "i32" || instruction->type == "i64");
    if (has_operator && instruction->is_shift()) {
      if (is_variable(instruction->right))
        text += fmt::format("  call void @rngscope_gpu_check_shift_{0}({0} {1}){2}\n", instruction->type,
                            instruction->right, instruction->metadata);
      text += line;
    } else if (has_operator && instruction->is_division() &&
               (is_variable(instruction->right) || instruction->right == "0")) {
      text += fmt::format("  {0} = call {2} @rngscope_gpu_{1}_{2}({2} {3}, {2} {4}){5}", instruction->result,
                          instruction->operation, instruction->type, instruction->left, instruction->right,
                          instruction->metadata);
    } else if (!in_operator && line.starts_with("  ") && line.find("@llvm.fpto") != line.npos) {
      text += with_gpu_cast(line);
    } else if (line.find("@llvm.minnum") != line.npos || line.find("@llvm.maxnum") != line.npos) {
      if (!line.starts_with("declare")) text += with_signed_zeros(line);
    } else {
      text += line;
    }
    text += '\n';
  }
  return text;
}

std::string with_clamped_shifts(std::string_view ir) {
  std::string text;
  for (const std::string_view line : split(ir, '\n')) {
    const auto instruction = ir::read_binary_instruction(line);
    text += instruction && instruction->is_shift() && is_variable(instruction->right)
                ? clamped_shift(*instruction)
                : line;
    text += '\n';
  }
  return text;
}

std::string with_fused_products(std::string_view ir) { return ir::rewrite_functions<Fuser>(ir); }

}  // namespace rngscope
