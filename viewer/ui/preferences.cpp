#include "ui/preferences.hpp"

#include <algorithm>

#include "base/error.hpp"
#include "base/folders.hpp"
#include "scene/scene_file.hpp"

namespace rngscope {
namespace {

Path window_file() { return state_folder() / "window.toml"; }
Path scene_file() { return state_folder() / "last-scene.toml"; }

float within(float value, float low, float high) { return value >= low ? std::min(value, high) : low; }

}  // namespace

Preferences read_preferences() {
  Preferences preferences;
  try {
    const toml::table table = parse_toml(read_text(window_file()), window_file().string());
    preferences.mode = table["in_lessons"].value_or(true) ? Mode::lessons : Mode::explore;
    preferences.dark = table["dark"].value_or(preferences.dark);
    preferences.zoom = within(table["zoom"].value_or(preferences.zoom), min_zoom, max_zoom);
    preferences.split = within(table["split"].value_or(preferences.split), 0.15F, 0.7F);
    preferences.scene = read_scene(scene_file());
  } catch (const Error&) {
    preferences.scene.reset();
  }
  return preferences;
}

void write_preferences(const Preferences& preferences) {
  std::filesystem::create_directories(state_folder());
  write_file(
      window_file(),
      fmt::format("in_lessons = {}\ndark = {}\nzoom = {:.2f}\nsplit = {:.3f}\n",
                  preferences.mode == Mode::lessons, preferences.dark, preferences.zoom, preferences.split),
      false);
  if (preferences.scene) write_file(scene_file(), to_toml(*preferences.scene, {}), false);
}

}  // namespace rngscope
