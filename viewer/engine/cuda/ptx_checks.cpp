#include "engine/cuda/ptx_checks.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cstddef>
#include <regex>
#include <rngscope/abi.hpp>
#include <set>
#include <utility>

#include "base/text.hpp"
#include "engine/cuda/ptx_origins.hpp"
#include "engine/module_text.hpp"

namespace rngscope {
namespace {

using namespace ptx;
using Lines = std::span<const std::string_view>;

// Runs `test`, which jumps to $fine if all is well, and otherwise reports the fault and ends the thread.
std::string check_block(std::string_view test, Fault::Kind kind, int line) {
  return fmt::format(R"({{
.reg .pred %check_yes;
.reg .b32 %check_block, %check_size, %check_id;
.reg .b64 %check_at, %check_start, %check_bytes, %check_entry;
{}$fault:
mov.b32 %check_block, %ctaid.x;
mov.b32 %check_size, %ntid.x;
mov.b32 %check_id, %tid.x;
mad.lo.u32 %check_id, %check_block, %check_size, %check_id;
ld.const.u64 %check_at, [rngscope_memory+{}];
st.u32 [%check_at+{}], {};
st.u32 [%check_at+{}], {};
cvt.u64.u32 %check_start, %check_id;
st.u64 [%check_at+{}], %check_start;
exit;
$fine:
}}
)",
                     test, offsetof(KernelMemory, fault), offsetof(Fault, kind), unsigned{kind},
                     offsetof(Fault, line), line, offsetof(Fault, thread));
}

// Leaves the address in %check_at.
std::string alignment_test(const Access& access, const Registers& registers) {
  return fmt::format(fmt::runtime(registers.bits(access.base) == 32
                                      ? "add.s32 %check_id, {}, {};\ncvt.u64.u32 %check_at, %check_id;\n"
                                      : "mov.u64 %check_at, {};\nadd.s64 %check_at, %check_at, {};\n"),
                     access.base, access.offset) +
         fmt::format(
             "and.b64 %check_start, %check_at, {};\n"
             "setp.ne.u64 %check_yes, %check_start, 0;\n@%check_yes bra $fault;\n",
             access.bytes - 1);
}

constexpr std::string_view inside_test = R"(sub.s64 %check_start, %check_at, %check_start;
setp.lt.u64 %check_yes, %check_start, %check_bytes;
@%check_yes bra $fine;
)";

std::string variable_test(const Access& access, const Variable& variable) {
  return fmt::format("{}.u64 %check_start, {};\nmov.u64 %check_bytes, {};\n{}",
                     access.space == Space::generic ? fmt::format("cvta.{}", name_of(variable.space)) : "mov",
                     variable.name, variable.bytes - std::min(access.bytes - 1, variable.bytes), inside_test);
}

std::string range_test(std::string_view entry, std::size_t offset) {
  return fmt::format("ld.const.u64 %check_start, [{0}+{1}];\nld.const.u64 %check_bytes, [{0}+{2}];\n{3}",
                     entry, offset + offsetof(MemoryRange, start), offset + offsetof(MemoryRange, bytes),
                     inside_test);
}

// For a pointer of unknown origin, any memory that the kernel has will do. The states are the likeliest.
std::string any_memory_test(Space space) {
  std::string test;
  for (std::size_t offset = 0; offset < sizeof(KernelMemory); offset += sizeof(MemoryRange))
    test += range_test("rngscope_memory", offset);
  if (space == Space::generic) {
    for (const Space other : {Space::shared, Space::local, Space::constant})
      test += fmt::format("isspacep.{} %check_yes, %check_at;\n@%check_yes bra $fine;\n", name_of(other));
  }
  return test + fmt::format(
                    "mov.u64 %check_entry, rngscope_variables;\n$next:\n{}"
                    "add.s64 %check_entry, %check_entry, {};\n"
                    "setp.ne.u64 %check_yes, %check_bytes, 0;\n@%check_yes bra $next;\n",
                    range_test("%check_entry", 0), sizeof(MemoryRange));
}

// A MemoryRange for each global variable, and then an empty one.
std::string variable_table(const Variables& variables) {
  std::string entries;
  for (const auto& [name, variable] : variables) {
    if (variable.space == Space::global && variable.bytes != 0)
      entries += fmt::format("{}, {}, ", name, variable.bytes);
  }
  return fmt::format(".const .align 8 .u64 rngscope_variables[] = {{{}0, 0}};\n", entries);
}

// Set-up spends most of its time reading these, and cuRAND stays inside them.
bool is_curand_table(std::string_view name) {
  return name.starts_with("precalc_xorwow") || name.starts_with("mrg32k3aM");
}

bool starts_failed_assertion(Lines rest) {
  if (!trim(rest.front()).starts_with("{ // callseq")) return false;
  const auto end =
      std::ranges::find_if(rest, [](auto line) { return trim(line).starts_with("} // callseq"); });
  return std::any_of(rest.begin(), end, [](auto line) { return line.find("__assertfail") != line.npos; });
}

// Inline PTX may have braces of its own, on any line.
auto end_of_body(auto opening, auto end) {
  std::ptrdiff_t depth = 0;
  return std::find_if(opening, end, [&](std::string_view line) {
    depth += std::ranges::count(line, '{') - std::ranges::count(line, '}');
    return depth == 0;
  });
}

class Checker {
 public:
  explicit Checker(std::string_view ptx)
      : lines_(split(ptx, '\n')), uses_heap_(ptx.find(" malloc\n") != std::string_view::npos) {
    const std::string alias = fmt::format("{}\"", kernel_file_alias);
    for (const std::string_view& line : lines_) {
      if (const auto variable = read_variable(line)) {
        variables_[variable->name] = *variable;
        if (variable->space == Space::global) last_global_ = &line;
      }
      if (trim(line).starts_with(".file") && line.find(alias) != std::string_view::npos)
        kernel_file_ = std::stoi(std::string(trim(line).substr(5)));
    }
  }

  std::string checked() {
    std::string text;
    for (auto line = lines_.cbegin(); line != lines_.cend(); ++line) {
      text.append(*line).push_back('\n');
      if (&*line == last_global_) text += variable_table(variables_);
      if (const auto variable = read_variable(*line)) in_scope_.insert(variable->name);
      if (*line != "{") continue;
      const auto end = end_of_body(line, lines_.cend());
      const std::set<std::string_view> outside = in_scope_;
      text += checked_body({line + 1, end});
      in_scope_ = outside;
      line = end - 1;
    }
    return text;
  }

 private:
  std::string checked_body(Lines body) {
    std::vector<Instruction> instructions;
    for (const std::string_view line : body) {
      if (auto instruction = read_instruction(line)) instructions.push_back(std::move(*instruction));
    }
    const Origins origins(instructions, variables_);
    std::string text;
    for (; !body.empty(); body = body.subspan(1)) {
      follow_line_number(trim(body.front()));
      registers_.read_declarations(body.front());
      if (const auto variable = read_variable(body.front())) in_scope_.insert(variable->name);
      if (const auto instruction = read_instruction(body.front())) text += check_for(*instruction, origins);
      if (starts_failed_assertion(body)) text += check_block("", Fault::assertion, line_);
      text.append(body.front()).push_back('\n');
    }
    return text;
  }

  void follow_line_number(std::string_view line) {
    static const std::regex location(R"(\.loc\s+(\d+) ([1-9]\d*) .*)");
    std::match_results<std::string_view::const_iterator> match;
    if (line.starts_with(".loc") && std::regex_match(line.begin(), line.end(), match, location) &&
        std::stoi(match.str(1)) == kernel_file_) {
      line_ = std::stoi(match.str(2));
    }
  }

  std::string check_for(const Instruction& instruction, const Origins& origins) const {
    if (const auto access = instruction.access()) {
      const std::string test = access_test(*access, origins.of(access->base));
      return test.empty() ? "" : check_block(test, Fault::wild_pointer, line_);
    }
    if (instruction.operation() == "trap") return check_block("", Fault::assertion, line_);
    const std::string_view type = instruction.opcode.back();
    const bool divides = (instruction.operation() == "div" || instruction.operation() == "rem") &&
                         !type.starts_with('f') && instruction.operands.size() == 3;
    if (!divides || (!instruction.operands[2].starts_with('%') && instruction.operands[2] != "0")) return "";
    return check_block(
        fmt::format("setp.ne.{} %check_yes, {}, 0;\n@%check_yes bra $fine;\n", type, instruction.operands[2]),
        Fault::division_by_zero, line_);
  }

  // Empty if the access is sure to be sound.
  std::string access_test(const Access& access, std::string_view origin) const {
    if (access.space == Space::parameter || !std::has_single_bit(access.bytes) || origin == Origins::output ||
        is_curand_table(origin)) {
      return "";
    }
    if (const auto known = variables_.find(origin); known != variables_.end()) {
      const bool fixed_inside =
          access.base == origin && access.offset >= 0 && access.offset + access.bytes <= known->second.bytes;
      return fixed_inside ? "" : alignment_test(access, registers_) + variable_test(access, known->second);
    }
    if (access.space == Space::shared || access.space == Space::constant)
      return alignment_test(access, registers_) + any_variable_test(access);
    const bool bounded = !uses_heap_ && (access.space == Space::generic || access.space == Space::global);
    return alignment_test(access, registers_) + (bounded ? any_memory_test(access.space) : "bra $fine;\n");
  }

  // Another function's variable cannot be named here, so if there is one, no address can be ruled out.
  std::string any_variable_test(const Access& access) const {
    std::string test;
    for (const auto& [name, variable] : variables_) {
      if (variable.space != access.space) continue;
      if (!in_scope_.contains(name)) return "bra $fine;\n";
      test += variable_test(access, variable);
    }
    return test;
  }

  std::vector<std::string_view> lines_;
  bool uses_heap_;  // Nothing says where the GPU's malloc takes its memory from.
  Variables variables_;
  std::set<std::string_view> in_scope_;
  Registers registers_;
  const std::string_view* last_global_ = nullptr;  // NVRTC declares them all before any function's body.
  int kernel_file_ = -1;
  int line_ = 0;
};

}  // namespace

std::string add_checks(std::string_view ptx) { return Checker(ptx).checked(); }

}  // namespace rngscope
