#include "engine/kernel.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cctype>
#include <cmath>
#include <limits>

#include "base/error.hpp"
#include "base/folders.hpp"
#include "base/text.hpp"
#include "base/toml.hpp"
#include "engine/data/data_source.hpp"

namespace rngscope {
namespace {

constexpr std::string_view header_tag = "rngscope";

bool is_identifier(std::string_view name) {
  return !name.empty() && std::isdigit(static_cast<unsigned char>(name.front())) == 0 &&
         std::ranges::all_of(name,
                             [](unsigned char letter) { return std::isalnum(letter) != 0 || letter == '_'; });
}

std::vector<std::string> string_list(const toml::node& node, std::string_view key) {
  if (!node.is_array()) return {scalar_text(node, key)};
  std::vector<std::string> list;
  for (const toml::node& item : *node.as_array()) list.push_back(scalar_text(item, key));
  return list;
}

Parameter parse_parameter(std::string_view name, const toml::node& node) {
  const toml::table* const table = node.as_table();
  if (!is_identifier(name)) throw Error("parameter '{}' needs a name that C++ accepts", name);
  if (table == nullptr || !table->contains("default")) throw Error("parameter {} needs a default", name);
  for (const auto& [key, value] : *table) {
    find_name("key", key, std::array<std::string, 4>{"default", "min", "max", "choices"});
  }
  Parameter parameter{.name = std::string(name), .initial = scalar_text(table->at("default"), "default")};
  const auto min = (*table)["min"].value<double>();
  const auto max = (*table)["max"].value<double>();
  if (table->contains("choices")) {
    parameter.choices = string_list(table->at("choices"), "choices");
    if (parameter.choices.empty()) throw Error("parameter {} has no choices", name);
  } else if (min && max && *min <= *max) {
    parameter.min = *min;
    parameter.max = *max;
    parameter.real =
        std::ranges::any_of(*table, [](const auto& entry) { return entry.second.is_floating_point(); });
    const double largest = parameter.real ? 1e30 : std::numeric_limits<int>::max();
    if (*min < -largest || *max > largest)
      throw Error("parameter {} must stay within ±{:.10g}", name, largest);
  } else {
    throw Error("parameter {} needs either choices, or min and max in that order", name);
  }
  parameter.encode(parameter.initial);
  return parameter;
}

void read_header_entry(Kernel& kernel, std::string_view key, const toml::node& value) {
  find_name(
      "key", key,
      std::array<std::string, 7>{"title", "summary", "family", "promise", "marks", "defaults", "parameters"});
  if (key == "title") kernel.title = scalar_text(value, key);
  if (key == "summary") kernel.summary = trim(scalar_text(value, key));
  if (key == "family") kernel.family = scalar_text(value, key);
  if (key == "promise") parse_distribution(kernel.promise = scalar_text(value, key), RunSettings().range);
  if (key == "marks") kernel.marks = string_list(value, key);
  if ((key == "defaults" || key == "parameters") && !value.is_table()) throw Error("{} must be a table", key);
  if (key != "parameters") return;
  if (value.as_table()->size() > max_parameters) throw Error("the limit is {} parameters", max_parameters);
  for (const auto& [name, entry] : *value.as_table())
    kernel.parameters.push_back(parse_parameter(name, entry));
}

void read_header(Kernel& kernel) {
  kernel.code_offset = header_length(kernel.text);
  if (const std::size_t late =
          kernel.text.find("\n/* rngscope\n", std::max<std::size_t>(kernel.code_offset, 1) - 1);
      late != std::string::npos) {
    throw Error("{}:{}: put the settings in one /* rngscope */ comment, above all the code", kernel.name,
                line_at(kernel.text, late + 1));
  }
  if (kernel.code_offset == 0) return;
  const std::string_view comment = std::string_view(kernel.text).substr(0, kernel.code_offset);
  const std::size_t start = comment.find(header_tag, header_start(comment)) + header_tag.size();
  kernel.header = std::string(std::ranges::count(comment.substr(0, start), '\n'), '\n');
  kernel.header += comment.substr(start, comment.rfind("*/") - start);
  for (const auto& [key, value] : parse_toml(kernel.header, kernel.name)) {
    try {
      read_header_entry(kernel, key, value);
    } catch (const Error& error) {
      throw Error("{}:{}: {}", kernel.name, value.source().begin.line, error.what());
    }
  }
}

void collect_headers(std::string_view text, const Path& folder, const Path& root,
                     std::map<Path, std::string>& found) {
  for (const std::string_view line : split(text, '\n')) {
    const std::size_t open = line.find_first_of("\"<");
    if (!trim(line).starts_with('#') || open == std::string_view::npos || line.find("include") > open)
      continue;
    const std::string_view name = line.substr(open + 1, line.find_first_of("\">", open + 1) - open - 1);
    for (const Path& header : {(folder / name).lexically_normal(), (root / name).lexically_normal()}) {
      if (std::error_code ignored;
          !std::filesystem::is_regular_file(header, ignored) || found.contains(header))
        continue;
      collect_headers(found[header] = read_bytes(header, 16 * max_text_bytes), header.parent_path(), root,
                      found);
    }
  }
}

std::vector<Kernel> read_built_in_kernels() {
  const Path folder = resource_folder() / "kernels";
  std::vector<Kernel> kernels;
  std::error_code error;
  for (const Path& file : std::filesystem::directory_iterator(folder, error)) {
    if (ending_of(file) != ".cu") continue;
    kernels.push_back(parse_kernel(file.stem(), file, read_text(file)));
    kernels.back().built_in = true;
  }
  if (kernels.empty()) throw Error("no kernels in {}; set RNGSCOPE_RESOURCES", folder.string());

  constexpr std::array<std::string_view, 5> families{"Correct cuRAND", "Reused seeds", "Seed + thread id",
                                                     "Modulo bias", "Hashing"};
  std::ranges::sort(kernels, {}, [&](const Kernel& kernel) {
    return std::tuple(std::ranges::find(families, kernel.family), kernel.family, kernel.name);
  });
  return kernels;
}

}  // namespace

std::uint32_t Parameter::encode(std::string_view text) const {
  if (free_text) return 0;
  if (!choices.empty()) return static_cast<std::uint32_t>(find_name(name, trim(text), choices));
  const auto value = parse_real(text);
  if (!value || *value < min || *value > max || (!real && *value != std::floor(*value))) {
    throw Error("{} must be a {}number from {} to {}, not '{}'", name, real ? "" : "whole ", min, max, text);
  }
  return real ? std::bit_cast<std::uint32_t>(static_cast<float>(*value)) : static_cast<std::int32_t>(*value);
}

bool Kernel::follows_generator() const {
  // A header of the user's own may mention it too.
  return text.find("CurandState", code_offset) != std::string::npos ||
         text.find("#include \"") != std::string::npos;
}

const Parameter* Kernel::parameter(std::string_view wanted) const {
  const auto found = std::ranges::find(parameters, wanted, &Parameter::name);
  return found == parameters.end() ? nullptr : &*found;
}

std::vector<std::uint32_t> Kernel::encode_parameters(const std::map<std::string, std::string>& chosen) const {
  std::vector<std::string> names;
  std::vector<std::uint32_t> words;
  for (const Parameter& known : parameters) {
    const auto found = chosen.find(known.name);
    names.push_back(known.name);
    words.push_back(known.encode(found == chosen.end() ? known.initial : found->second));
  }
  for (const auto& entry : chosen) find_name(fmt::format("parameter of {}", name), entry.first, names);
  return words;
}

Kernel parse_kernel(std::string name, Path file, std::string text) {
  Kernel kernel{.name = std::move(name), .file = std::move(file), .text = std::move(text)};
  kernel.title = kernel.name;
  read_header(kernel);
  return kernel;
}

std::size_t header_start(std::string_view text) {
  for (std::size_t at = 0; (at = text.find_first_not_of(" \t\n", at)) != std::string_view::npos;) {
    const bool block = text.substr(at).starts_with("/*");
    if (!block && !text.substr(at).starts_with("//")) break;
    const std::size_t end = text.find(block ? "*/" : "\n", at + 2);
    if (end == std::string_view::npos) break;
    if (block && trim(text.substr(at + 2)).starts_with(header_tag)) return at;
    at = end + (block ? 2 : 1);
  }
  return std::string_view::npos;
}

std::size_t header_length(std::string_view text) {
  const std::size_t open = header_start(text);
  if (open == std::string_view::npos) return 0;
  const std::size_t close = text.find("*/", open + 2);
  return close + (text.substr(close + 2).starts_with('\n') ? 3 : 2);
}

std::map<Path, std::string> own_headers(const Kernel& kernel) {
  std::map<Path, std::string> found;
  collect_headers(kernel.text, kernel.file.parent_path(), kernel.file.parent_path(), found);
  return found;
}

const std::vector<Kernel>& built_in_kernels() {
  static const std::vector<Kernel> kernels = read_built_in_kernels();
  return kernels;
}

std::optional<Kernel> sound_kernel(const Distribution& promised) {
  if (promised.family == Family::bits) return load_kernel("correct-bits");
  if (promised.family == Family::integers && promised.lowest() == 0) return load_kernel("rejection");
  if (promised == unit_uniform()) return load_kernel("correct");
  return promised == standard_normal() ? std::optional(load_kernel("correct-normal")) : std::nullopt;
}

bool names_a_file(const std::string& name_or_path) {
  return name_or_path == standard_input_name || name_or_path.find_first_of("./") != std::string::npos;
}

bool is_marked(std::string_view line, std::span<const std::string> marks) {
  return std::ranges::any_of(
      marks, [&](const std::string& mark) { return line.find(mark) != std::string_view::npos; });
}

Kernel load_kernel(const std::string& name_or_path) {
  if (const Path file = name_or_path; names_a_file(name_or_path)) {
    if (holds_data(file)) return describe_data(file);
    std::string text = read_text(file);
    return parse_kernel(file.filename(), std::filesystem::absolute(file).lexically_normal(), std::move(text));
  }
  std::vector<std::string> names;
  std::ranges::transform(built_in_kernels(), std::back_inserter(names), &Kernel::name);
  return built_in_kernels()[find_name("kernel", name_or_path, names)];
}

}  // namespace rngscope
