#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "engine/kernel.hpp"
#include "scene/scene.hpp"

namespace rngscope {

// One row of the table that flags, files and widgets all go through. Values travel as text.
template <class Owner>
struct Setting {
  std::string name;
  std::string help;
  std::vector<std::string> choices;  // Empty for a value that is typed.
  std::uint64_t min = 0;
  std::uint64_t max = 0;  // 0 for a value that is not a count.
  std::function<std::string(const Owner&)> get;
  std::function<void(Owner&, std::string_view)> set;  // Throws, naming the limit, and changes nothing.
};

const std::vector<Setting<Scene>>& scene_settings();
const Setting<Scene>& scene_setting(std::string_view name);

struct PictureInfo {
  std::string name;
  std::vector<std::string> options;  // The picture settings that apply to it.
  Offset offset;                     // Its default.
};

// In the order of PictureKind.
const std::vector<PictureInfo>& picture_catalogue();
const PictureInfo& info(PictureKind kind);
PictureSpec default_picture(std::string_view name);

const std::vector<Setting<PictureSpec>>& picture_settings();
// Throws if there is no such setting, or it does not apply to this kind of picture.
const Setting<PictureSpec>& picture_setting(PictureKind kind, std::string_view name);

// Applies NAME=VALUE.
void set_parameter(Scene& scene, std::string_view assignment);

std::string to_text(const Offset& offset);

// Throws unless the settings agree with each other and with the kernel.
void validate(const Scene& scene, const Kernel& kernel);
// The same, and unless the reference kernel can be read.
void validate_with_reference(const Scene& scene, const Kernel& kernel);

}  // namespace rngscope
