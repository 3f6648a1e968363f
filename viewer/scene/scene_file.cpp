#include "scene/scene_file.hpp"

#include <limits>

#include "base/error.hpp"
#include "base/text.hpp"
#include "engine/data/data_source.hpp"
#include "scene/setting_table.hpp"

namespace rngscope {
namespace {

constexpr std::int64_t format_version = 1;

// An error that already says where it is.
struct PlacedError : Error {
  using Error::Error;
};

void for_each_entry(const toml::table& table, std::string_view origin, const auto& apply) {
  for (const auto& [key, value] : table) {
    try {
      apply(key.str(), value);
    } catch (const PlacedError&) {
      throw;
    } catch (const Error& error) {
      throw PlacedError("{}:{}: {}", origin, value.source().begin.line, error.what());
    }
  }
}

PictureSpec read_picture(const toml::node& node, std::string_view origin) {
  if (node.is_string()) return default_picture(scalar_text(node, "picture"));
  const toml::table* const table = node.as_table();
  if (table == nullptr || !table->contains("picture"))
    throw Error("each of the pictures needs picture = \"NAME\"");
  PictureSpec picture = default_picture(scalar_text(table->at("picture"), "picture"));
  for_each_entry(*table, origin, [&](std::string_view key, const toml::node& value) {
    if (key != "picture") picture_setting(picture.kind, key).set(picture, scalar_text(value, key));
  });
  return picture;
}

void apply_entries(Scene& scene, const toml::table& table, std::string_view origin, bool whole_scene) {
  for_each_entry(table, origin, [&](std::string_view key, const toml::node& value) {
    if (whole_scene && (key == "version" || key == "kernel")) return;
    if (key == "set") {
      if (!value.is_table()) throw Error("set must be a table of the kernel's parameters");
      for (const auto& [name, chosen] : *value.as_table()) {
        scene.run.parameters[std::string(name.str())] = scalar_text(chosen, name);
      }
    } else if (key == "pictures") {
      if (!value.is_array() || value.as_array()->empty() || value.as_array()->size() > max_pictures) {
        throw Error("pictures must be a list of 1 to {}; write [[pictures]] above each", max_pictures);
      }
      scene.pictures.clear();
      for (const toml::node& picture : *value.as_array())
        scene.pictures.push_back(read_picture(picture, origin));
    } else {
      scene_setting(key).set(scene, scalar_text(value, key));
    }
  });
}

std::string resolve_address(const std::string& address, const Path& folder) {
  return names_a_file(address) ? (folder / address).lexically_normal().string() : address;
}

std::string toml_value(const std::string& text) {
  const auto whole = parse_signed(text);
  return whole && fmt::to_string(*whole) == text ? text : toml_string(text);
}

}  // namespace

std::string address_of(const Kernel& kernel) {
  return kernel.is_data || kernel.file.filename() == kernel.name ? kernel.file.string() : kernel.name;
}

Scene default_scene(const Kernel& kernel) {
  Scene scene{.kernel = address_of(kernel)};
  for (const char* name : {"histogram", "scatter", "correlation"})
    scene.pictures.push_back(default_picture(name));
  try {
    if (kernel.is_data) fit_to_data(scene, kernel);
    if (scene.run.threads == 1) scene.pictures[1].selection.offset = {.draw = 1};
  } catch (const DataQuestion&) {  // NOLINT(bugprone-empty-catch)
    // It is asked again unless a setting answers it.
  }
  const toml::table header = parse_toml(kernel.header, kernel.name);
  if (const toml::table* defaults = header["defaults"].as_table()) apply_table(scene, *defaults, kernel.name);
  // Opening one file must not run another that the user has not seen.
  if (names_a_file(scene.reference))
    throw Error("{}: the default reference must be a built-in kernel", kernel.name);
  return scene;
}

void take_promise_from_parameters(Scene& scene) {
  if (const auto entry = scene.run.parameters.extract("promise"))
    scene_setting("promise").set(scene, entry.mapped());
}

void fit_to_data(Scene& scene, const Kernel& data) {
  const DataShape shape = data_shape(data, scene.run);
  scene.run.threads = shape.threads;
  scene.run.draws = shape.draws;
  scene.launches = shape.launches;
}

void apply_table(Scene& scene, const toml::table& table, std::string_view origin) {
  apply_entries(scene, table, origin, false);
}

Scene scene_from_table(const toml::table& table, std::string_view origin, const Path& folder) {
  if (table.contains("version") &&
      parse_count(scalar_text(*table.get("version"), "version")) != format_version) {
    throw Error("{}: this rngscope reads scenes of version {}; a newer one may open it", origin,
                format_version);
  }
  const auto kernel = table["kernel"].value<std::string>();
  if (!kernel) throw Error("{}:{}: a scene needs kernel = \"NAME\"", origin, table.source().begin.line);
  Scene scene;
  Kernel named;
  try {
    named = load_kernel(resolve_address(std::string(trim(*kernel)), folder));
    scene = default_scene(named);
  } catch (const Error& error) {
    throw Error("{}:{}: {}", origin, table["kernel"].node()->source().begin.line, error.what());
  }
  apply_entries(scene, table, origin, true);
  if (named.is_data) take_promise_from_parameters(scene);
  scene.reference = resolve_address(scene.reference, folder);
  return scene;
}

bool is_scene_file(const Path& file) { return ending_of(file) == ".toml"; }

Scene read_scene(const Path& file) {
  return scene_from_table(parse_toml(read_text(file), file.string()), file.string(),
                          std::filesystem::absolute(file).parent_path());
}

std::map<Path, std::string> foreign_code(const Scene& scene) {
  std::map<Path, std::string> files;
  for (const std::string& address : {scene.kernel, scene.reference}) {
    if (!names_a_file(address)) continue;
    const Kernel kernel = load_kernel(address);
    if (kernel.is_data) continue;
    files.merge(own_headers(kernel));
    files[kernel.file] = kernel.text;
  }
  return files;
}

std::string describe_run(const Kernel& kernel, const Scene& scene) {
  const RunSettings& run = scene.run;
  std::string text = kernel.name;
  if (kernel.follows_generator()) text += fmt::format(", {}", generator_names[std::size_t(run.generator)]);
  for (const Parameter& parameter : kernel.parameters) {
    const auto chosen = run.parameters.find(parameter.name);
    text += fmt::format(", {} {}", parameter.name,
                        chosen == run.parameters.end() ? parameter.initial : chosen->second);
  }
  if (kernel.is_data) return kernel.name;
  return text + fmt::format(", seed {}, {} × {}", run.seed, counted(run.threads, "thread"),
                            counted(run.draws, "draw"));
}

std::string to_toml(const Scene& scene, const Path& folder) {
  const auto portable = [&](const std::string& address) {
    return names_a_file(address) && !folder.empty() ? Path(address).lexically_proximate(folder).string()
                                                    : address;
  };
  Scene written = scene;
  written.reference = portable(scene.reference);
  std::string text =
      fmt::format("version = {}\nkernel = {}\n", format_version, toml_string(portable(scene.kernel)));
  for (const Setting<Scene>& setting : scene_settings()) {
    text += fmt::format("{} = {}\n", setting.name, toml_value(setting.get(written)));
  }
  if (!scene.run.parameters.empty()) text += "\n[set]\n";
  for (const auto& [name, value] : scene.run.parameters)
    text += fmt::format("{} = {}\n", name, toml_value(value));
  for (const PictureSpec& picture : scene.pictures) {
    text += fmt::format("\n[[pictures]]\npicture = \"{}\"\n", info(picture.kind).name);
    for (const std::string& option : info(picture.kind).options) {
      text +=
          fmt::format("{} = {}\n", option, toml_value(picture_setting(picture.kind, option).get(picture)));
    }
  }
  return text;
}

}  // namespace rngscope
