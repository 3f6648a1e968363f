#pragma once

#include <string>
#include <string_view>

#include "base/files.hpp"
#include "base/toml.hpp"
#include "engine/kernel.hpp"
#include "scene/scene.hpp"

namespace rngscope {

// The scene that a kernel opens with.
Scene default_scene(const Kernel& kernel);

// Scenes saved by version 0.1 hold a data file's promise among its parameters. This makes it the setting.
void take_promise_from_parameters(Scene& scene);

// Takes threads, draws and launches from a data file, read as the scene's parameters say.
void fit_to_data(Scene& scene, const Kernel& data);

// What load_kernel takes to find it.
std::string address_of(const Kernel& kernel);

// Lays a table's entries over a scene. Errors name `origin` and the line.
void apply_table(Scene& scene, const toml::table& table, std::string_view origin);

// A whole scene: the defaults of the kernel that it names, then its own entries. Kernel files are
// looked for from `folder`; they are read, but neither compiled nor run.
Scene scene_from_table(const toml::table& table, std::string_view origin, const Path& folder);

bool is_scene_file(const Path& file);
Scene read_scene(const Path& file);

// The files that running the scene would compile, apart from built-in kernels, with their text.
std::map<Path, std::string> foreign_code(const Scene& scene);

// "correct, xorwow, seed 1234, 16,384 threads × 64 draws"
std::string describe_run(const Kernel& kernel, const Scene& scene);

// Kernel files are named relative to `folder`, so that the scene can travel with them.
std::string to_toml(const Scene& scene, const Path& folder);

}  // namespace rngscope
