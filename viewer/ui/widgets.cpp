#include "ui/widgets.hpp"

#include <imgui_internal.h>
#include <imgui_stdlib.h>

#include <algorithm>
#include <array>

#include "base/text.hpp"
#include "ui/outline.hpp"

namespace rngscope {

void label(std::string_view text, const ImVec4& colour) {
  ImGui::PushStyleColor(ImGuiCol_Text, colour);
  ImGui::TextUnformatted(std::to_address(text.begin()), std::to_address(text.end()));
  ImGui::PopStyleColor();
}

std::string wrapped(std::string_view text, float width) {
  std::string lines(text);
  for (std::size_t start = 0, space = 0, at = 0; at <= lines.size(); ++at) {
    if (at < lines.size() && lines[at] != ' ' && lines[at] != '\n') continue;
    if (space > start && text_width(text.substr(start, at - start)) > width)
      lines[space] = '\n', start = space + 1;
    space = at;
    if (lines[at] == '\n') start = at + 1;
  }
  return lines;
}

void paragraph(std::string_view text, const ImVec4& colour) {
  ImGui::PushTextWrapPos(0);
  label(wrapped(text, ImGui::GetContentRegionAvail().x), colour);
  ImGui::PopTextWrapPos();
}

void heading(std::string_view text, float size) {
  const UseFont bold(Font::bold, size);
  paragraph(text, palette().text);
}

void tooltip(std::string_view text) {
  if (!text.empty() && !ImGui::IsItemActive() && ImGui::IsItemHovered(ImGuiHoveredFlags_AllowWhenDisabled))
    show_tooltip(text);
}

void show_tooltip(std::string_view text) {
  if (!ImGui::BeginTooltip()) return;
  {
    const UseFont small(Font::regular, small_text + 1);
    ImGui::PushTextWrapPos(px(380));
    label(text);
    outline::add_item("tooltip", text);
    ImGui::PopTextWrapPos();
  }
  ImGui::EndTooltip();
}

float text_width(std::string_view text) {
  return text.empty() ? 0 : ImGui::CalcTextSize(std::to_address(text.begin()), std::to_address(text.end())).x;
}

bool draw_clipped(ImVec2 at, float width, std::string_view text, const ImVec4& colour) {
  ImGui::PushStyleColor(ImGuiCol_Text, colour);
  for (const std::string_view line : split(text, '\n')) {
    const ImVec2 size(text_width(line), ImGui::GetTextLineHeight());
    if (!line.empty()) {
      ImGui::RenderTextEllipsis(ImGui::GetWindowDrawList(), at, {at.x + width, at.y + size.y + 2},
                                at.x + width, std::to_address(line.begin()), std::to_address(line.end()),
                                &size);
    }
    at.y += size.y + px(1);
  }
  ImGui::PopStyleColor();
  return text_width(text) <= width;
}

bool button(const std::string& name, std::string_view help, Emphasis emphasis, float width) {
  const Palette& p = palette();
  const bool primary = emphasis == Emphasis::primary;
  const ImVec4 hovered = primary ? blend(p.accent, p.text, 0.2F) : p.control_hovered;
  ImGui::PushStyleColor(ImGuiCol_Button, primary                       ? p.accent
                                         : emphasis == Emphasis::quiet ? ImVec4{}
                                                                       : p.control);
  ImGui::PushStyleColor(ImGuiCol_ButtonHovered, hovered);
  ImGui::PushStyleColor(ImGuiCol_ButtonActive, hovered);
  ImGui::PushStyleColor(ImGuiCol_Text, primary                          ? p.on_accent
                                       : emphasis == Emphasis::quiet    ? p.muted
                                       : emphasis == Emphasis::selected ? p.accent
                                                                        : p.text);
  const bool pressed = ImGui::Button(name.c_str(), {width, 0});
  ImGui::PopStyleColor(4);
  const std::size_t hidden = name.find("##");
  outline::add_item(hidden == std::string::npos ? name : name.substr(name.rfind('#') + 1),
                    name.substr(0, hidden));
  tooltip(help);
  return pressed;
}

float button_width(std::string_view text) { return text_width(text) + 2 * ImGui::GetStyle().FramePadding.x; }

bool menu_item(const std::string& name, const char* keys, bool enabled) {
  const bool chosen = ImGui::MenuItem(name.c_str(), keys, false, enabled);
  outline::add_item(name);
  return chosen;
}

bool list_item(const std::string& name, std::string_view text, bool selected) {
  const ImVec2 at = ImGui::GetCursorScreenPos();
  ImGui::PushID(name.data(), name.data() + name.size());
  const float width = std::max(ImGui::GetContentRegionAvail().x, std::min(text_width(text), px(500)));
  const bool chosen = ImGui::Selectable("##item", selected, 0, {width, 0});
  ImGui::PopID();
  draw_clipped(at, width, text, selected ? palette().accent : palette().text);
  outline::add_item(name, text);
  return chosen;
}

bool begin_choices(const std::string& name, const std::string& shown, float width) {
  const ImVec2 corner = ImGui::GetCursorScreenPos();
  const float height = ImGui::GetFrameHeight();
  ImDrawList& canvas = *ImGui::GetWindowDrawList();
  const ImVec2 padding = ImGui::GetStyle().FramePadding;
  ImGui::SetNextItemWidth(width);
  const bool open = ImGui::BeginCombo(("##" + name).c_str(), nullptr,
                                      ImGuiComboFlags_HeightLargest | ImGuiComboFlags_NoArrowButton);
  const ImVec4 clip(corner.x, corner.y, corner.x + width - height * 0.8F, corner.y + height);
  canvas.AddText(nullptr, 0, {corner.x + padding.x, corner.y + padding.y}, packed(palette().text),
                 shown.c_str(), nullptr, 0, &clip);
  const ImVec2 tip(corner.x + width - height / 2, corner.y + height * 0.6F);
  const std::array<ImVec2, 3> chevron{{{tip.x - px(4), tip.y - px(4)}, tip, {tip.x + px(4), tip.y - px(4)}}};
  canvas.AddPolyline(chevron.data(), chevron.size(), packed(palette().muted), 0, 1.4F * px(1));
  outline::add(name, shown, corner, {corner.x + width, corner.y + height});
  return open;
}

std::optional<std::string> choice_box(const std::string& name, const std::string& current,
                                      std::span<const std::string> choices, float width) {
  std::optional<std::string> chosen;
  if (!begin_choices(name, current, width)) return chosen;
  for (const std::string& choice : choices) {
    if (list_item(name + ":" + choice, choice, choice == current)) chosen = choice;
  }
  ImGui::EndCombo();
  return chosen;
}

std::optional<std::string> text_box(const std::string& name, const std::string& current, float width) {
  std::string text = current;
  ImGui::SetNextItemWidth(width);
  ImGui::InputText(("##" + name).c_str(), &text, ImGuiInputTextFlags_AutoSelectAll);
  outline::add_item(name, current);
  return ImGui::IsItemDeactivatedAfterEdit() ? std::optional(text) : std::nullopt;
}

std::optional<double> slider(const std::string& name, double current, double min, double max, float width,
                             const std::string& shown) {
  ImGui::SetNextItemWidth(width);
  const bool moved = ImGui::SliderScalar(("##" + name).c_str(), ImGuiDataType_Double, &current, &min, &max,
                                         "", ImGuiSliderFlags_NoInput | ImGuiSliderFlags_NoRoundToFormat);
  const ImVec2 corner = ImGui::GetItemRectMin();
  draw_clipped(
      {corner.x + std::max(width - text_width(shown), 0.0F) / 2, corner.y + ImGui::GetStyle().FramePadding.y},
      width, shown, palette().text);
  outline::add_item(name, shown);
  return moved ? std::optional(current) : std::nullopt;
}

void same_line_if_room(float width) {
  ImGui::SameLine(0, px(12));
  if (ImGui::GetContentRegionAvail().x < width) ImGui::NewLine();
}

Pane::Pane(const char* name, ImVec2 position, ImVec2 size, const ImVec4& background, ImVec2 padding,
           bool scrolls) {
  ImGui::SetCursorScreenPos(position);
  ImGui::PushStyleColor(ImGuiCol_ChildBg, background);
  ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, padding);
  ImGui::PushStyleVar(ImGuiStyleVar_ChildRounding, 0);
  ImGui::BeginChild(name, {std::max(size.x, 1.0F), std::max(size.y, 1.0F)},
                    ImGuiChildFlags_AlwaysUseWindowPadding,
                    scrolls ? 0 : ImGuiWindowFlags_NoScrollbar | ImGuiWindowFlags_NoScrollWithMouse);
  ImGui::PopStyleVar(2);
  ImGui::PopStyleColor();
}

float splitter(const char* name, ImVec2 position, float length) {
  const ImVec2 size(px(6), length);
  const Pane above_its_neighbours(name, {position.x - size.x / 2, position.y}, size, {}, {});
  ImGui::InvisibleButton(name, ImMax(size, {1, 1}));
  outline::add_item(name);
  const bool lit = ImGui::IsItemHovered() || ImGui::IsItemActive();
  if (lit) ImGui::SetMouseCursor(ImGuiMouseCursor_ResizeEW);
  ImGui::GetWindowDrawList()->AddLine(position, {position.x, position.y + length},
                                      packed(lit ? palette().accent : palette().border));
  return ImGui::IsItemActive() && ImGui::IsMouseDragging(0) ? ImGui::GetMousePos().x - position.x : 0;
}

Callout::Callout(const ImVec4& colour) : colour_(colour) {
  layers_.Split(ImGui::GetWindowDrawList(), 2);
  layers_.SetCurrentChannel(ImGui::GetWindowDrawList(), 1);
  ImGui::SetCursorScreenPos({corner_.x, corner_.y + px(6)});
  ImGui::Indent(px(12));
}

Callout::~Callout() {
  ImGui::Unindent(px(12));
  ImDrawList& canvas = *ImGui::GetWindowDrawList();
  const float bottom = ImGui::GetCursorScreenPos().y;
  layers_.SetCurrentChannel(&canvas, 0);
  canvas.AddRectFilled(corner_, {corner_.x + width_, bottom}, packed(faded(colour_, 0.13F)), px(4));
  canvas.AddRectFilled(corner_, {corner_.x + px(3), bottom}, packed(colour_));
  layers_.Merge(&canvas);
  ImGui::SetCursorScreenPos(corner_);
  ImGui::Dummy({width_, bottom - corner_.y});
}

void banner(std::string_view name, std::string_view text, const ImVec4& colour) {
  {
    const Callout box(colour);
    const float width = std::max(ImGui::GetContentRegionAvail().x - px(8), px(40));
    ImGui::PushTextWrapPos(ImGui::GetCursorPosX() + width);
    label(wrapped(text, width));
    ImGui::PopTextWrapPos();
  }
  outline::add_item(name, text);
}

}  // namespace rngscope
