#pragma once

#include <map>
#include <span>

#include "engine/cuda/ptx_syntax.hpp"

namespace rngscope::ptx {

using Variables = std::map<std::string_view, Variable>;

// Follows addresses through the registers of one function, to tell which variable each points into.
class Origins {
 public:
  // For the pointers that rngscope hands to `out`, which does its own checking.
  static constexpr std::string_view output = "(out)";

  Origins(std::span<const Instruction> function, const Variables& variables);

  // A variable's name or `output` if `operand` is always that plus some number, and otherwise "".
  std::string_view of(std::string_view operand) const;

 private:
  using Origin = std::optional<std::string_view>;  // Nothing while it is not yet known.

  Origin look_up(std::string_view operand) const;
  Origin result_of(const Instruction& instruction) const;

  const Variables& variables_;
  std::map<std::string_view, Origin> registers_;
};

}  // namespace rngscope::ptx
