// As much of PTX as the checks need, in the form that NVRTC writes it: one statement to a line.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string_view>
#include <vector>

namespace rngscope::ptx {

enum class Space : std::uint8_t { generic, global, shared, local, constant, parameter };

// As an instruction names it: "global", "const".
std::string_view name_of(Space space);

struct Variable {
  std::string_view name;
  Space space = Space::global;
  std::uint64_t bytes = 0;
};

// What a load, a store or an atomic touches: `bytes` at [base+offset].
struct Access {
  Space space = Space::generic;
  std::string_view base;
  std::int64_t offset = 0;
  std::uint64_t bytes = 0;
};

struct Instruction {
  std::vector<std::string_view> opcode;  // "ld", "global", "u32".
  std::vector<std::string_view> operands;

  std::string_view operation() const { return opcode.front(); }
  std::optional<Access> access() const;
};

// Both give nothing for any other line. Predicated instructions, which only branch, count as other.
std::optional<Instruction> read_instruction(std::string_view line);
std::optional<Variable> read_variable(std::string_view line);

// The widths of the registers that have been declared so far. Inline PTX may give them any name.
class Registers {
 public:
  void read_declarations(std::string_view line);
  int bits(std::string_view name) const;  // 0 if it is not a register.

 private:
  std::map<std::string_view, int> single_;
  std::map<std::string_view, int> numbered_;  // "%r" stands for %r0, %r1 and so on.
};

}  // namespace rngscope::ptx
