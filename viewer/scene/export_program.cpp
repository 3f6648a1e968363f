#include "scene/export_program.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cctype>
#include <utility>

#include "base/folders.hpp"
#include "base/text.hpp"
#include "engine/module_text.hpp"
#include "engine/program.hpp"

namespace rngscope {
namespace {

std::string parameter_values(const Kernel& kernel, const RunSettings& run) {
  if (kernel.parameters.empty()) return {};
  const std::vector<std::uint32_t> words = kernel.encode_parameters(run.parameters);
  std::vector<std::string> values;
  values.reserve(words.size());
  for (std::size_t at = 0; at < words.size(); ++at) {
    values.push_back(kernel.parameters[at].real ? fmt::format("{:#}f", std::bit_cast<float>(words[at]))
                                                : fmt::to_string(static_cast<std::int32_t>(words[at])));
  }
  return fmt::format("__constant__ Parameters parameters = {{{}}};\n", fmt::join(values, ", "));
}

// The text with the user's own headers pasted in, once each, and without rngscope's.
std::string self_contained(std::string_view text, const Path& folder, std::map<Path, std::string>& headers) {
  std::string whole;
  for (const std::string_view line : split(trim(text), '\n')) {
    const std::vector<std::string_view> quoted = split(line, '"');
    const bool includes = trim(line).starts_with('#') && line.find("include") != std::string_view::npos;
    if (trim(line) == "#pragma once" || (includes && line.find("rngscope.cuh") != std::string_view::npos))
      continue;
    const auto header =
        includes && quoted.size() > 2 ? headers.find((folder / quoted[1]).lexically_normal()) : headers.end();
    whole += header == headers.end()
                 ? std::string(line)
                 : self_contained(std::exchange(header->second, ""), header->first.parent_path(), headers);
    whole += '\n';
  }
  return whole;
}

// Safe inside a // comment: no line break, and no backslash to continue one.
std::string plain_name(std::string name) {
  for (char& letter : name) {
    if (std::iscntrl(static_cast<unsigned char>(letter)) != 0 || letter == '\\') letter = '_';
  }
  return name;
}

std::string sides(Dimensions size) {
  return size.y * size.z == 1 ? fmt::to_string(size.x) : fmt::format("{}, {}, {}", size.x, size.y, size.z);
}

// Comments above the settings stay, since they may hold a licence.
std::string without_settings(const Kernel& kernel) {
  if (kernel.code_offset == 0) return kernel.text;
  return kernel.text.substr(0, header_start(kernel.text)) + kernel.text.substr(kernel.code_offset);
}

}  // namespace

std::string export_program(const Kernel& kernel, const Scene& scene, const Signature& signature) {
  const bool real = holds_floats(signature.output);
  const bool has_state = signature.state_bytes != 0;
  const RunSettings& run = scene.run;
  const Distribution promised = promised_by(kernel, signature, run);
  std::map<Path, std::string> headers = own_headers(kernel);

  const std::string allocate = fmt::format(
      "  // One state for each thread, made once and kept from launch to launch.\n"
      "  auto* states = allocate_states(generate, launch.threads);\n{}",
      signature.has_setup != 0
          ? "  setup<<<blocks, block>>>(states, launch);\n  CHECK(cudaGetLastError());\n\n"
          : "\n");
  const std::string state_helper =
      "template <class State>\n"
      "State* allocate_states(void (*)(State*, Output<Sample>, Launch), size_t count) {\n"
      "  State* states;\n"
      "  CHECK(cudaMalloc(&states, count * sizeof(State)));\n"
      "  CHECK(cudaMemset(states, 0, count * sizeof(State)));\n"
      "  return states;\n}\n\n";
  return fmt::format(
      fmt::runtime(read_text(resource_folder() / "assets/templates/program.txt")),
      fmt::arg("name", plain_name(kernel.name)), fmt::arg("output", name_of(signature.output)),
      fmt::arg("sample", real ? "float" : "unsigned"),
      fmt::arg("format", real                    ? "%.9g"
                         : promised.lowest() < 0 ? "%d"
                                                 : "%u"),
      fmt::arg("declarations", kernel_declarations(kernel, run.generator) + parameter_values(kernel, run)),
      fmt::arg("kernel", trim(self_contained(without_settings(kernel), kernel.file.parent_path(), headers))),
      fmt::arg("seed", run.seed), fmt::arg("threads", run.threads), fmt::arg("draws", run.draws),
      fmt::arg("range", range_for(promised, run.range)), fmt::arg("block", sides(run.grid().block)),
      fmt::arg("blocks", run.dimensions == 1 ? "launch.threads / block.x" : sides(run.grid().blocks)),
      fmt::arg("launches", std::max<std::uint64_t>(scene.launches, 1)),
      fmt::arg("first_second", first_second), fmt::arg("launches_a_second", launches_a_second),
      fmt::arg("state_helper", has_state ? state_helper : ""),
      fmt::arg("allocate", has_state ? allocate : ""), fmt::arg("states", has_state ? "states, " : ""),
      fmt::arg("free_states", has_state ? "  CHECK(cudaFree(states));\n" : ""));
}

}  // namespace rngscope
