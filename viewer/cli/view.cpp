#include <algorithm>

#include "base/text.hpp"
#include "cli/commands.hpp"
#include "scene/scene_file.hpp"
#include "scene/setting_table.hpp"
#include "ui/workspace.hpp"

namespace rngscope {

int run_view(const Invocation& invocation) {
  ViewerOptions options{.lesson = invocation.value("lesson"),
                        .playlist = invocation.value("present"),
                        .backend = invocation.backend(),
                        .display = invocation.display()};
  const bool sets_the_scene = std::ranges::any_of(invocation.flags, [](const auto& flag) {
    return flag.first != "backend" && flag.first != "display" && flag.first != "geometry" &&
           flag.first != "lesson" && flag.first != "present";
  });
  if (!invocation.target.empty() || sets_the_scene) {
    Invocation named = invocation;
    if (named.target.empty()) named.target = "correct";
    options.scene = read_subject(named).scene;
    if (is_scene_file(named.target)) options.scene_file = named.target;
  }
  if (invocation.has("geometry")) {
    const std::string geometry = invocation.value("geometry");
    const std::vector<std::string_view> sides = split(geometry, 'x');
    const std::uint64_t width = parse_count(sides.front()).value_or(0);
    const std::uint64_t height = parse_count(sides.back()).value_or(0);
    if (sides.size() != 2 || width < 640 || height < 400 || width > 8192 || height > 8192) {
      throw Error("--geometry looks like 1280x720, from 640x400 to 8192x8192; not '{}'", geometry);
    }
    options.width = static_cast<int>(width);
    options.height = static_cast<int>(height);
  }
  run_viewer(options);
  return 0;
}

}  // namespace rngscope
