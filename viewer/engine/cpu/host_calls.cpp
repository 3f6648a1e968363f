#include "engine/cpu/host_calls.hpp"

#include <boost/core/demangle.hpp>
#include <regex>

#include "base/text.hpp"
#include "engine/cpu/llvm_ir.hpp"

namespace rngscope {
namespace {

// CUDA's own library functions, and those that the optimiser turns them into.
bool exists_on_a_gpu(std::string_view function) {
  static const std::regex known(
      "(a?(sin|cos|tan)h?|atan2|sincos|exp(2|10|m1)?|log(2|10|1p|b)?|ilogb|pow|sqrt|cbrt|hypot|erfc?|[lt]"
      "gamma|[jy][01n]|"
      "fabs|fdim|fmax|fmin|fma|fmod|remainder|remquo|modf|frexp|ldexp|scalbl?n|nextafter|copysign|nan|"
      "ceil|floor|trunc|l{0,2}round|l{0,2}rint|nearbyint)f?|"
      "l{0,2}abs|mem(cpy|move|set|cmp)|bcmp|malloc|calloc|free|printf|puts|putchar|__assert_fail|"
      "_Z(nw|na|dl|da).*|__cxa_pure_virtual|__gxx_personality_v0|__tsan_.*|llvm\\..*");
  return std::regex_match(function.begin(), function.end(), known);
}

// An empty statement only holds the optimiser back, and <iostream> only names a symbol.
bool is_assembly(std::string_view line) {
  if (line.starts_with("module asm")) return line != R"(module asm ".globl _ZSt21ios_base_library_initv")";
  const std::size_t keyword = line.find(" asm ");
  return line.starts_with("  ") && keyword != std::string_view::npos &&
         line.substr(line.find('"', keyword) + 1, 1) != "\"";
}

}  // namespace

std::optional<std::string> first_host_call(std::string_view ir) {
  for (const std::string_view line : split(ir, '\n')) {
    if (is_assembly(line)) return "asm";
    const std::string function(ir::declared_function(line));
    if (function.empty() || exists_on_a_gpu(function)) continue;
    const std::string readable =
        function.starts_with("_Z") ? boost::core::demangle(function.c_str()) : function;
    return readable.substr(0, readable.find('('));
  }
  return std::nullopt;
}

}  // namespace rngscope
