#include "cli/invocation.hpp"

#include <fmt/ranges.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstring>
#include <iostream>

#include "base/error.hpp"
#include "base/text.hpp"
#include "cli/commands.hpp"
#include "scene/scene_file.hpp"
#include "scene/setting_table.hpp"

namespace rngscope {
namespace {

// Comes before the other settings, since --threads, --draws and --launches take a part of the file.
void apply_data_flags(const Invocation& invocation, Subject& subject) {
  Scene& scene = subject.scene;
  bool read_differently = invocation.has("set") || invocation.has("promise") || invocation.has("range");
  for (const Flag& flag : data_flags()) {
    if (!invocation.has(flag.name)) continue;
    if (!subject.kernel.is_data) throw Error("--{} is for data files; a kernel says this itself", flag.name);
    if (subject.kernel.parameter(flag.name) == nullptr)
      throw Error("--{} does not apply to the format of {}", flag.name, subject.kernel.name);
    scene.run.parameters[flag.name] = invocation.value(flag.name);
    read_differently = true;
  }
  if (!subject.kernel.is_data) return;
  take_promise_from_parameters(scene);
  if (invocation.has("promise")) scene_setting("promise").set(scene, invocation.value("promise"));
  if (is_scene_file(invocation.target)) return;
  if (invocation.has("range") && scene.run.promise.empty()) scene.run.promise = "integers";
  if (scene.run.promise == "integers" && !invocation.has("range"))
    throw Error(
        "--promise integers needs --range N, for values from 0 to N - 1, or ends, as in integers(1,6)");
  if (read_differently) fit_to_data(scene, subject.kernel);
}

void require_other_than_input(const Path& output, const Invocation& invocation, const Kernel& kernel) {
  std::vector<Path> inputs{kernel.file};
  if (is_scene_file(invocation.target)) inputs.emplace_back(invocation.target);
  for (const auto& [header, text] : own_headers(kernel)) inputs.push_back(header);
  for (const Path& input : inputs) {
    if (std::error_code other; std::filesystem::equivalent(output, input, other))
      throw Error("{} is an input of this command; choose another name for the output", output.string());
  }
}

}  // namespace

std::optional<std::uint64_t> Invocation::count(const std::string& flag) const {
  if (!has(flag)) return std::nullopt;
  const auto parsed = parse_count(value(flag));
  if (!parsed) throw Error("--{} takes a count such as 1048576, 2^20 or 1e6, not '{}'", flag, value(flag));
  return parsed;
}

BackendChoice Invocation::backend() const {
  return static_cast<BackendChoice>(
      find_name("backend", value("backend", "auto"), std::array<std::string, 3>{"auto", "cuda", "cpu"}));
}

DisplayChoice Invocation::display() const {
  return static_cast<DisplayChoice>(
      find_name("display", value("display", "auto"), std::array<std::string, 3>{"auto", "interop", "copy"}));
}

bool Invocation::print(std::string_view text) const {
  if (write_all(output, text)) return true;
  if (errno != EPIPE) throw Error("cannot write to standard output: {}", std::strerror(errno));
  return false;
}

Subject read_subject(const Invocation& invocation) {
  Subject subject;
  Scene& scene = subject.scene;
  scene = is_scene_file(invocation.target) ? read_scene(invocation.target)
                                           : default_scene(load_kernel(invocation.target));
  subject.kernel = load_kernel(scene.kernel);
  if (invocation.has("output"))
    require_other_than_input(invocation.value("output"), invocation, subject.kernel);
  if (invocation.has("set")) {
    for (const std::string& assignment : invocation.flags.at("set")) set_parameter(scene, assignment);
  }
  apply_data_flags(invocation, subject);
  for (const Setting<Scene>& setting : scene_settings()) {
    if (invocation.has(setting.name)) setting.set(scene, invocation.value(setting.name));
  }
  if (invocation.has("reference") && names_a_file(scene.reference))
    scene.reference = std::filesystem::absolute(scene.reference);

  if (invocation.has("picture")) {
    PictureSpec picture = default_picture(invocation.value("picture"));
    if (const auto own = std::ranges::find(scene.pictures, picture.kind, &PictureSpec::kind);
        own != scene.pictures.end())
      picture = *own;
    scene.pictures = {picture};
  } else if (invocation.command != "view") {
    scene.pictures.clear();
  }
  for (const Setting<PictureSpec>& option : picture_settings()) {
    if (!invocation.has(option.name)) continue;
    if (!invocation.has("picture"))
      throw Error("--{} needs --picture to say which picture it is for", option.name);
    const std::string text = option.name == "offset"
                                 ? fmt::to_string(fmt::join(invocation.flags.at("offset"), ","))
                                 : invocation.value(option.name);
    picture_setting(scene.pictures[0].kind, option.name).set(scene.pictures[0], text);
  }
  validate(scene, subject.kernel);
  return subject;
}

void require_consent(const Invocation& invocation, const std::string& origin,
                     const std::map<Path, std::string>& files) {
  if (files.empty() || invocation.has("trust") || invocation.guarded) return;
  if (isatty(STDIN_FILENO) == 0) {
    std::string names;
    for (const auto& [file, text] : files) names += (names.empty() ? "" : ", ") + file.string();
    throw Error("{} would compile and run {}; read that code, then add --trust", origin, names);
  }
  for (auto [file, text] : files) {
    // Control characters could hide lines from the reader.
    std::ranges::replace_if(
        text, [](unsigned char letter) { return letter < ' ' && letter != '\n' && letter != '\t'; }, '?');
    fmt::print(stderr, "---- {:?}\n{}\n", file.string(), text);
  }
  fmt::print(stderr, "{} wants to compile and run the code above. Agree? [y/N] ", origin);
  std::string answer;
  std::getline(std::cin, answer);
  if (trim(answer) != "y" && trim(answer) != "yes") throw Error("nothing was run");
}

void require_safe_to_run(const Invocation& invocation, const Subject& subject) {
  if (!subject.kernel.runs_foreign_code() || invocation.guarded) return;
  if (is_scene_file(invocation.target))
    require_consent(invocation, invocation.target, foreign_code({.kernel = subject.scene.kernel}));
  throw NeedsGuard{subject.kernel.name};
}

}  // namespace rngscope
