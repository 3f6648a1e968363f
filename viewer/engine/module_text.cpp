#include "engine/module_text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <regex>

#include "base/text.hpp"

namespace rngscope {
namespace {

// NVRTC has no standard headers, and the prologue already supplies what kernels use from these.
// C++'s own, such as <iostream>, are mostly left over from a program's main.
bool includes_standard_header(std::string_view line) {
  static const std::regex supplied(
      R"(\s*#\s*include\s*[<"](c?(stdio|stdint|stdlib|stddef|math|limits|float|assert|time|string)(\.h)?|)"
      R"(cuda\.h|cuda_runtime(_api)?\.h|device_launch_parameters\.h)[>"]\s*(//.*)?|\s*#\s*include\s*<\w+>\s*(//.*)?)");
  return line.size() < 200 && line.find("include") != std::string_view::npos &&
         std::regex_match(line.begin(), line.end(), supplied);
}

}  // namespace

std::string kernel_declarations(const Kernel& kernel, Generator generator) {
  constexpr std::array states{"curandStateXORWOW_t", "curandStateMRG32k3a_t", "curandStatePhilox4_32_10_t"};
  std::string text;
  if (kernel.follows_generator())
    text += fmt::format("using CurandState = {};\n", states[std::size_t(generator)]);
  if (kernel.parameters.empty()) return text;
  text += "struct Parameters {\n";
  for (const Parameter& parameter : kernel.parameters) {
    text += fmt::format("  {} {};\n", parameter.real ? "float" : "int", parameter.name);
  }
  return text + "};\n";
}

std::string module_preamble(const Kernel& kernel, Generator generator) {
  // NVRTC precompiles up to the first declaration.
  std::string text =
      "#include <rngscope/prologue.cuh>\nstruct PrologueEnds;\n" + kernel_declarations(kernel, generator);
  if (!kernel.parameters.empty()) text += "RNGSCOPE_EXPORTED_CONSTANT(Parameters parameters);\n";
  return text;
}

std::string module_text(const Kernel& kernel, Generator generator) {
  std::string text = fmt::format("{}#line 1 \"{}\"\n", module_preamble(kernel, generator), kernel_file_alias);
  // The leading comment is left out, so that changing a default needs no compilation.
  const std::string_view source = kernel.text;
  text.append(std::ranges::count(source.substr(0, kernel.code_offset), '\n'), '\n');
  for (const std::string_view line : split(source.substr(kernel.code_offset), '\n')) {
    if (!includes_standard_header(line)) text += line;
    text += '\n';
  }
  return text + "\n#line 1 \"module\"\n#include <rngscope/epilogue.cuh>\n";
}

}  // namespace rngscope
