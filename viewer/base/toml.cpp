#include "base/toml.hpp"

#include <algorithm>
#include <sstream>

#include "base/error.hpp"
#include "base/text.hpp"

namespace rngscope {
namespace {

std::string_view cure_for(const toml::parse_error& error, std::string_view text) {
  if (error.description().find("utf-8") != std::string_view::npos) return "; save the file as UTF-8";
  const std::vector<std::string_view> lines = split(text, '\n');
  const std::string_view line =
      lines[std::clamp<std::size_t>(error.source().begin.line, 1, lines.size()) - 1];
  const std::size_t equals = line.find('=');
  const bool bare_value = equals < error.source().begin.column &&
                          line.find_first_of("\"'[{", equals) == std::string_view::npos &&
                          error.description().find("redefine") == std::string_view::npos;
  return bare_value ? R"(; put names, and numbers such as "2^12", in straight quotes)" : "";
}

}  // namespace

toml::table parse_toml(std::string_view text, std::string_view origin) {
  try {
    return toml::parse(text);
  } catch (const toml::parse_error& error) {
    throw Error("{}:{}: {}{}", origin, error.source().begin.line, error.description(), cure_for(error, text));
  }
}

std::string scalar_text(const toml::node& node, std::string_view key) {
  if (const auto* text = node.as_string()) return text->get();
  if (const auto* whole = node.as_integer()) return fmt::to_string(whole->get());
  if (const auto* real = node.as_floating_point()) return fmt::to_string(real->get());
  throw Error("{} must be a number or a string", key);
}

std::string toml_string(std::string_view text) {
  std::ostringstream quoted;
  quoted << toml::toml_formatter(toml::value<std::string>(text), toml::format_flags::allow_unicode_strings);
  return quoted.str();
}

}  // namespace rngscope
