// Small controls in the product's style. Text given to them is never read as a format or an id.
#pragma once

#include <imgui.h>

#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "ui/theme.hpp"

namespace rngscope {

void label(std::string_view text, const ImVec4& colour);
inline void label(std::string_view text) { label(text, palette().text); }
void paragraph(std::string_view text, const ImVec4& colour);
void heading(std::string_view text, float size = heading_text);
void tooltip(std::string_view text);  // For the last item.
void show_tooltip(std::string_view text);
// Breaks lines at spaces. Dear ImGui would also break them inside "8.39" and "1,000".
std::string wrapped(std::string_view text, float width);
float text_width(std::string_view text);

// Cuts each line short with an ellipsis where it would pass `width`. Returns whether it fitted.
bool draw_clipped(ImVec2 at, float width, std::string_view text, const ImVec4& colour);

enum class Emphasis : std::uint8_t { normal, primary, quiet, selected };
// What follows "##" in `name` is not shown.
bool button(const std::string& name, std::string_view help = {}, Emphasis emphasis = Emphasis::normal,
            float width = 0);
float button_width(std::string_view text);
bool menu_item(const std::string& name, const char* keys = nullptr, bool enabled = true);
bool list_item(const std::string& name, std::string_view text, bool selected = false);

// A drop-down box. If it returns true, add its items and call ImGui::EndCombo.
bool begin_choices(const std::string& name, const std::string& shown, float width);

// These return what the user has just chosen or typed.
std::optional<std::string> choice_box(const std::string& name, const std::string& current,
                                      std::span<const std::string> choices, float width);
std::optional<std::string> text_box(const std::string& name, const std::string& current, float width);
std::optional<double> slider(const std::string& name, double current, double min, double max, float width,
                             const std::string& shown);

// Keeps the next item on this line if `width` still fits.
void same_line_if_room(float width);

// A region of the window with a background of its own.
class Pane {
 public:
  Pane(const char* name, ImVec2 position, ImVec2 size, const ImVec4& background, ImVec2 padding,
       bool scrolls = false);
  Pane(const Pane&) = delete;
  Pane& operator=(const Pane&) = delete;
  ~Pane() { ImGui::EndChild(); }
};

// An upright line that can be dragged sideways. Returns how far it has moved in this frame.
float splitter(const char* name, ImVec2 position, float length);

// What is drawn while this lives stands in a tinted box with a bar down its side.
class Callout {
 public:
  explicit Callout(const ImVec4& colour);
  Callout(const Callout&) = delete;
  Callout& operator=(const Callout&) = delete;
  ~Callout();

 private:
  ImVec4 colour_;
  ImVec2 corner_ = ImGui::GetCursorScreenPos();
  float width_ = ImGui::GetContentRegionAvail().x;
  ImDrawListSplitter layers_;
};

// A callout with one paragraph.
void banner(std::string_view name, std::string_view text, const ImVec4& colour);

}  // namespace rngscope
