#include <fmt/ranges.h>

#include <CLI/CLI.hpp>

#include <algorithm>

#include "base/error.hpp"
#include "base/text.hpp"
#include "cli/commands.hpp"
#include "scene/setting_table.hpp"

namespace rngscope {
namespace {

template <class Owner>
Flag flag_for(const Setting<Owner>& setting) {
  return {setting.name,
          setting.choices.empty() ? (setting.max != 0 ? "N" : "TEXT")
                                  : fmt::to_string(fmt::join(setting.choices, "|")),
          setting.help};
}

void add_flag(CLI::App& app, const Flag& flag, Invocation& invocation, const std::string& group) {
  const std::string names = (flag.name == "output" ? "-o,--" : "--") + flag.name;
  const auto record = [&invocation, name = flag.name](const std::vector<std::string>& values) {
    invocation.flags[name] = values;
  };
  CLI::Option* const option =
      flag.value.empty() ? app.add_flag_callback(
                               names, [record] { record({""}); }, flag.help)
                         : app.add_option_function<std::vector<std::string>>(names, record, flag.help)
                               ->type_name(flag.value)
                               ->expected(1)
                               ->allow_extra_args(false)
                               ->take_all();
  option->required(flag.required)->group(group);
}

void add_command(CLI::App& parent, const Command& command, Invocation& invocation) {
  CLI::App& app = *parent.add_subcommand(command.name, command.help);
  app.callback([&] { invocation.command = command.name; });
  for (std::size_t at = 0; at < command.operands.size(); ++at) {
    const Flag& operand = command.operands[at];
    app.add_option(operand.name, at == 0 ? invocation.target : invocation.second_target, operand.help)
        ->required(operand.required)
        ->type_name("");
  }
  for (const Flag& flag : command.flags) add_flag(app, flag, invocation, "Options");
  if (command.takes == Takes::nothing) return;
  add_flag(app, {"backend", "auto|cuda|cpu", "Where kernels run"}, invocation, "Settings");
  if (command.takes == Takes::backend) return;
  for (const Setting<Scene>& setting : scene_settings()) {
    const bool for_window = setting.name == "speed" || setting.name == "reference";
    if (for_window ? command.name == "view" : setting.name != "streams" || command.takes == Takes::pictures) {
      add_flag(app, flag_for(setting), invocation, "Settings");
    }
  }
  add_flag(app, {"set", "NAME=VALUE", "One of the kernel's parameters"}, invocation, "Settings");
  if (command.name == "check" || command.takes == Takes::pictures) {
    for (const Flag& flag : data_flags()) add_flag(app, flag, invocation, "Data files");
  }
  if (command.name != "view")
    add_flag(app, {"trust", "", "Run the kernel file that a scene names without asking"}, invocation,
             "Options");
  if (command.takes != Takes::pictures) return;
  std::vector<std::string> pictures;
  std::ranges::transform(picture_catalogue(), std::back_inserter(pictures), &PictureInfo::name);
  add_flag(app, {"picture", "NAME", fmt::to_string(fmt::join(pictures, ", ")), command.name == "render"},
           invocation, "Pictures");
  for (const Setting<PictureSpec>& setting : picture_settings())
    add_flag(app, flag_for(setting), invocation, "Pictures");
}

}  // namespace

std::optional<Invocation> parse_command_line(const std::vector<std::string>& words) {
  Invocation invocation{.words = words};
  CLI::App app(
      "See what the random numbers of CUDA kernels look like, and learn why they go wrong.\n"
      "With no command it opens the viewer.",
      "rngscope");
  app.set_version_flag("--version", "rngscope " RNGSCOPE_VERSION);
  app.require_subcommand(0, 1);
  std::vector<std::string> names;
  for (const Command& command : commands()) {
    add_command(app, command, invocation);
    names.push_back(command.name);
  }

  std::vector<std::string> reversed(words.rbegin(), words.rend());
  const bool about_the_program =
      !words.empty() && (words[0] == "--help" || words[0] == "-h" || words[0] == "--version");
  if (words.empty() || (words[0].starts_with('-') && !about_the_program)) reversed.emplace_back("view");
  if (!about_the_program) find_name("command", reversed.back(), names);
  try {
    app.parse(reversed);
  } catch (const CLI::Success& request) {
    app.exit(request);
    return std::nullopt;
  } catch (const CLI::ParseError& error) {
    throw Error("{}; see --help", error.what());
  }
  return invocation;
}

}  // namespace rngscope
