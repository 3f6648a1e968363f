#include "engine/cpu/gpu_folds.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <boost/algorithm/string/replace.hpp>
#include <map>
#include <set>

#include "base/text.hpp"
#include "engine/cpu/llvm_ir.hpp"

namespace rngscope {
namespace {

using ir::BinaryInstruction;
using ir::is_variable;

class FunctionFolds {
 public:
  explicit FunctionFolds(std::span<const std::string_view> body) {
    for (const std::string_view line : body) {
      follow_variables(line);
      const auto instruction = ir::read_binary_instruction(line);
      if (!instruction) continue;
      definitions_.emplace(instruction->result, *instruction);
      for (const auto& [operand, other] :
           {std::pair{instruction->left, instruction->right}, {instruction->right, instruction->left}}) {
        const BinaryInstruction* const source = definition(operand);
        if (source != nullptr && source->has_flag("nsw") && folds_into(*source, *instruction, value(other)))
          never_overflows_.insert(source->result);
      }
    }
  }

  std::string rewritten(std::string_view line) const {
    const auto instruction = ir::read_binary_instruction(line);
    if (!instruction) {
      // The lowest number is its own absolute value.
      return line.find("@llvm.abs.") == line.npos
                 ? std::string(line)
                 : boost::replace_first_copy(std::string(line), "i1 true", "i1 false");
    }
    if (instruction->has_flag("nsw") && !never_overflows_.contains(instruction->result))
      return boost::replace_first_copy(std::string(line), " nsw", "");
    const auto& [result, operation, flags, type, left, right, metadata] = *instruction;
    if (instruction->is_shift() && is_variable(right) && !never_overflows_.contains(value(left)))
      return fmt::format("  %frozen.{0} = freeze {2} {3}\n  %{0} = {1} {2} %frozen.{0}, {4}{5}",
                         result.substr(1), operation, type, left, right, metadata);
    if (const auto factors = factors_of_negated_product(result))
      return fmt::format("{}\n  %positive.{} = fmul contract {} {}, {}{}", line, result.substr(1), type,
                         factors->first, factors->second, metadata);
    if (operation == "fadd" && instruction->has_flag("contract")) {
      for (const auto& [product, term] : {std::pair{left, right}, {right, left}}) {
        if (factors_of_negated_product(product))
          return fmt::format("  {} = fsub contract {} {}, %positive.{}{}", result, type, term,
                             product.substr(1), metadata);
      }
    }
    return std::string(line);
  }

 private:
  // Before optimisation each variable is in memory, so a load stands for what was last stored.
  void follow_variables(std::string_view line) {
    std::vector<std::string_view> words = split(trim(line), ' ');
    for (std::string_view& word : words) word = word.substr(0, word.find(','));
    if (words.size() > 4 && words[0] == "store") {
      stored_[words[4]] = value(words[2]);
    } else if (words.size() > 5 && words[2] == "load") {
      loaded_[words[0]] = stored_.try_emplace(words[5], words[0]).first->second;
    } else if (words.size() > 5 && words[2] == "fneg") {
      negated_[words[0]] = words[5];
    }
  }

  std::string_view value(std::string_view operand) const {
    return loaded_.contains(operand) ? loaded_.at(operand) : operand;
  }

  const BinaryInstruction* definition(std::string_view operand) const {
    const auto found = definitions_.find(value(operand));
    return found != definitions_.end() ? &found->second : nullptr;
  }

  // `other` is the second operand of `user`.
  bool folds_into(const BinaryInstruction& source, const BinaryInstruction& user,
                  std::string_view other) const {
    const bool orders = user.operation == "icmp" && user.flags.front().starts_with('s');
    const bool divides = (user.operation == "sdiv" || user.operation == "srem") && !is_variable(other);
    const std::string_view left = value(source.left);
    const std::string_view right = value(source.right);
    const bool product = source.operation == "mul";
    const std::string_view constant = is_variable(left) ? right : left;
    if (product && left == right) return orders || divides || user.operation == "ashr";
    if (orders && !product && (other == left || other == right)) return true;
    const bool doubles = product ? std::has_single_bit(parse_count(constant).value_or(0))
                                 : source.operation == "add" && left == right;
    if (is_variable(other) || (is_variable(constant) && !doubles)) return false;
    return orders || (user.operation == "sdiv" && (product || doubles)) ||
           (user.operation == "ashr" && doubles);
  }

  std::optional<std::pair<std::string_view, std::string_view>> factors_of_negated_product(
      std::string_view result) const {
    const auto found = definitions_.find(result);
    if (found == definitions_.end() || found->second.operation != "fmul" ||
        !found->second.has_flag("contract"))
      return std::nullopt;
    const std::string_view left = found->second.left;
    const std::string_view right = found->second.right;
    if (negated_.contains(left) == negated_.contains(right)) return std::nullopt;
    return negated_.contains(left) ? std::pair(negated_.at(left), right)
                                   : std::pair(left, negated_.at(right));
  }

  std::map<std::string_view, BinaryInstruction> definitions_;
  std::map<std::string_view, std::string_view> stored_;
  std::map<std::string_view, std::string_view> loaded_;
  std::map<std::string_view, std::string_view> negated_;
  std::set<std::string_view> never_overflows_;
};

}  // namespace

std::string with_gpu_folds(std::string_view ir) { return ir::rewrite_functions<FunctionFolds>(ir); }

}  // namespace rngscope
