#include "ui/setting_widgets.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "base/text.hpp"
#include "scene/setting_table.hpp"
#include "ui/widgets.hpp"

namespace rngscope {
namespace {

void lead_in(std::string_view name, std::string_view help, float control_width) {
  same_line_if_room(text_width(name) + px(5) + control_width);
  ImGui::AlignTextToFramePadding();
  label(name, palette().muted);
  tooltip(help);
  ImGui::SameLine(0, px(5));
}

float choice_width(std::span<const std::string> choices) {
  float widest = 0;
  for (const std::string& choice : choices) widest = std::max(widest, button_width(choice));
  return std::min(widest, px(160)) + ImGui::GetFrameHeight();
}

float control_width(const Setting<Scene>& setting, const Scene& scene) {
  const bool number = setting.max != 0;
  return setting.choices.empty() ? std::max(px(number ? 40 : 110), button_width(setting.get(scene)) + px(4))
                                 : choice_width(setting.choices);
}

template <class Owner>
std::optional<std::string> value_widget(const Setting<Owner>& setting, const Owner& owner, float width) {
  return setting.choices.empty() ? text_box(setting.name, setting.get(owner), width)
                                 : choice_box(setting.name, setting.get(owner), setting.choices, width);
}

void set(Session& session, std::string_view name, std::string_view text) {
  session.change([&](Scene& scene) { scene_setting(name).set(scene, text); });
}

// Two leading digits are as fine as a drag can be.
std::uint64_t round_count(double value) {
  const double unit = std::pow(10, std::max(0.0, std::floor(std::log10(value)) - 1));
  return static_cast<std::uint64_t>(std::round(value / unit) * unit);
}

std::optional<std::string> offset_widgets(const Offset& offset, float width) {
  std::optional<std::string> changed;
  const std::array<std::pair<std::string, std::int64_t>, 4> axes{
      {{"seed", offset.seed}, {"launch", offset.launch}, {"thread", offset.thread}, {"draw", offset.draw}}};
  for (const auto& [axis, step] : axes) {
    if (axis != "seed") ImGui::SameLine(0, px(4));
    ImGui::BeginGroup();
    // A later entry overrides an earlier one.
    if (const auto typed = text_box("offset " + axis, fmt::to_string(step), (width - 3 * px(4)) / 4)) {
      changed = fmt::format("{}{}={}", offset.none() ? "" : to_text(offset) + ",", axis, *typed);
    }
    {
      const UseFont small(Font::regular, small_text);
      label(axis, palette().muted);
    }
    ImGui::EndGroup();
  }
  return changed;
}

}  // namespace

float scene_setting_width(const Session& session, std::string_view name) {
  return px(17) + text_width(name) + control_width(scene_setting(name), session.scene());
}

bool scene_setting_widget(Session& session, std::string_view name) {
  const Setting<Scene>& setting = scene_setting(name);
  const float width = control_width(setting, session.scene());
  lead_in(name, setting.help, width);
  const auto text = value_widget(setting, session.scene(), width);
  if (text) set(session, name, *text);
  if (setting.choices.empty())
    tooltip(setting.help + (name == "promise" ? "." : ". Type 4096, 2^12, 4e3 or 0x1000."));
  return text.has_value();
}

void range_widget(Session& session) {
  const Setting<Scene>& setting = scene_setting("range");
  const std::string typed = setting.get(session.scene());
  const float box = std::max(px(46), button_width(typed) + px(6));
  lead_in("range", setting.help, px(80) + box);
  // The logarithm of a logarithm gives dice and percentages as much room as billions.
  const auto along = [](double range) { return std::log(std::log2(range)); };
  const auto most = static_cast<double>(setting.max);
  if (const auto moved =
          slider("range slider", along(session.scene().run.range), 0, along(most), px(76), "")) {
    set(session, "range", fmt::to_string(std::min(round_count(std::exp2(std::exp(*moved))), setting.max)));
  }
  ImGui::SameLine(0, px(4));
  if (const auto text = text_box("range", typed, box)) set(session, "range", *text);
}

void speed_widget(Session& session) {
  constexpr double flat_out = 9;
  const auto speed = static_cast<double>(session.scene().speed);
  lead_in("speed", scene_setting("speed").help, px(100));
  const auto moved = slider("speed", speed == 0 ? flat_out : std::log10(speed), 0.3, flat_out, px(100),
                            speed == 0 ? "flat out" : rounded_count(speed) + " / s");
  if (moved)
    set(session, "speed", fmt::to_string(*moved > flat_out - 0.3 ? 0 : round_count(std::pow(10, *moved))));
}

void parameter_widgets(Session& session) {
  const std::vector<Parameter> parameters = session.kernel().parameters;
  for (const Parameter& parameter : parameters) {
    const auto& chosen = session.scene().run.parameters;
    const std::string current =
        chosen.contains(parameter.name) ? chosen.at(parameter.name) : parameter.initial;
    const std::string name = "parameters." + parameter.name;
    const float width = parameter.choices.empty() ? px(110) : choice_width(parameter.choices);
    lead_in(parameter.name,
            session.kernel().is_data ? "How the file is read, as with --" + parameter.name
                                     : "The kernel reads this as " + name,
            width);
    std::optional<std::string> text;
    if (!parameter.choices.empty()) {
      text = choice_box(name, current, parameter.choices, width);
    } else if (parameter.free_text) {
      text = text_box(name, current, width);
    } else if (const auto moved = slider(name, parse_real(current).value_or(0), parameter.min, parameter.max,
                                         width, current)) {
      const double rounded =
          parameter.real ? parse_real(fmt::format("{:.3g}", *moved)).value_or(0) : std::round(*moved);
      text = fmt::to_string(std::clamp(rounded, parameter.min, parameter.max) + 0.0);
    }
    if (text) session.change([&](Scene& scene) { scene.run.parameters[parameter.name] = *text; });
  }
}

void picture_option_widgets(Session& session, std::size_t picture) {
  const PictureSpec spec = session.scene().pictures[picture];
  const float width = px(220);
  const auto row = [](std::string_view name, std::string_view help) {
    ImGui::AlignTextToFramePadding();
    label(name, palette().muted);
    tooltip(help);
    ImGui::SameLine(px(76));
  };
  std::vector<std::string> kinds;
  std::ranges::transform(picture_catalogue(), std::back_inserter(kinds), &PictureInfo::name);
  row("picture", {});
  if (const auto kind = choice_box("picture", info(spec.kind).name, kinds, width)) {
    session.change([&](Scene& scene) { scene.pictures[picture] = default_picture(*kind); });
  }
  for (const std::string& option : info(spec.kind).options) {
    const Setting<PictureSpec>& setting = picture_setting(spec.kind, option);
    row(option, setting.help);
    const auto text = option == "offset" ? offset_widgets(spec.selection.offset, width)
                                         : value_widget(setting, spec, width);
    if (text) session.change([&](Scene& scene) { setting.set(scene.pictures[picture], *text); });
  }
}

}  // namespace rngscope
