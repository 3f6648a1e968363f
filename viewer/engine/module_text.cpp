#include "engine/module_text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <regex>

#include "base/text.hpp"
#include "engine/kernel_words.hpp"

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

// On the CPU the C library declares these, and a GPU has none of them. So a kernel may use the names for
// its own things, and must not reach the library's.
std::string rename_library_names(const KernelWords& words) {
  static const std::vector<std::string_view> names = split(
      "rand srand rand_r random srandom initstate setstate drand48 erand48 lrand48 nrand48 mrand48 jrand48 "
      "srand48 "
      "seed48 time difftime mktime div exit abort system getenv remove rename qsort bsearch select gamma "
      "finite "
      "significand drem scalb ffs ffsl getline",
      ' ');
  std::string text;
  for (const std::string_view name : names) {
    if (words.contains(std::string(name))) text += fmt::format("#define {0} {1}{0}\n", name, renamed_prefix);
  }
  return text.empty() ? text : "#ifndef __CUDACC__\n" + text + "#endif\n";
}

std::string rename_xorwow_states(const KernelWords& words) {
  std::string text;
  for (const char* name : {"curandState", "curandState_t", "curandStateXORWOW", "curandStateXORWOW_t"}) {
    if (words.contains(name)) text += fmt::format("#define {} curandStatePhilox4_32_10\n", name);
  }
  return text;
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
  const KernelWords words(kernel);
  return text + rename_library_names(words) + (kernel.philox_for_xorwow ? rename_xorwow_states(words) : "");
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
