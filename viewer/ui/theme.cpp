#include "ui/theme.hpp"

#include <implot.h>

#include <array>
#include <cmath>

#include "base/error.hpp"
#include "base/folders.hpp"

namespace rngscope {
namespace {

constexpr ImVec4 rgb(unsigned code) {
  return {static_cast<float>(code >> 16) / 255, static_cast<float>(code >> 8 & 255) / 255,
          static_cast<float>(code & 255) / 255, 1};
}

constexpr Palette dark_palette{.background = rgb(0x14171d),
                               .panel = rgb(0x1b1f27),
                               .sunken = rgb(0x12151a),
                               .control = rgb(0x2a303c),
                               .control_hovered = rgb(0x38404f),
                               .border = rgb(0x313846),
                               .text = rgb(0xe4e8ef),
                               .muted = rgb(0x9aa4b5),
                               .accent = rgb(0x6cb2f7),
                               .on_accent = rgb(0x0d1420),
                               .good = rgb(0x5fc9bd),
                               .bad = rgb(0xffa14f),
                               .mark = rgb(0xf0c85a),
                               .plot = rgb(0x20252f),
                               .bars = rgb(0x5b9bd9),
                               .too_few = rgb(0x4aa3ff),
                               .too_many = rgb(0xffa032),
                               .keyword = rgb(0xc79bf2),
                               .type = rgb(0x6fd0c4),
                               .number = rgb(0xf2b56b),
                               .comment = rgb(0x8590a2),
                               .call = rgb(0x82bdf8)};

constexpr Palette light_palette{.background = rgb(0xffffff),
                                .panel = rgb(0xf3f5f8),
                                .sunken = rgb(0xffffff),
                                .control = rgb(0xe1e6ed),
                                .control_hovered = rgb(0xd0d8e3),
                                .border = rgb(0xcdd4de),
                                .text = rgb(0x1b2230),
                                .muted = rgb(0x566174),
                                .accent = rgb(0x1766b8),
                                .on_accent = rgb(0xffffff),
                                .good = rgb(0x08756b),
                                .bad = rgb(0xb54a00),
                                .mark = rgb(0xd9a400),
                                .plot = rgb(0xf4f5f7),
                                .bars = rgb(0x3f83c7),
                                .too_few = rgb(0x0f5cb3),
                                .too_many = rgb(0xd95700),
                                .keyword = rgb(0x7c35bd),
                                .type = rgb(0x08756b),
                                .number = rgb(0xa15200),
                                .comment = rgb(0x66717f),
                                .call = rgb(0x1560ad)};

void apply_colours(const Palette& p) {
  ImVec4* const colours = ImGui::GetStyle().Colors;
  const auto set = [&](const ImVec4& colour, std::initializer_list<ImGuiCol> uses) {
    for (const ImGuiCol use : uses) colours[use] = colour;
  };
  set(p.background, {ImGuiCol_WindowBg});
  set(p.panel, {ImGuiCol_PopupBg, ImGuiCol_TitleBg, ImGuiCol_TitleBgActive, ImGuiCol_TableHeaderBg});
  set(p.text, {ImGuiCol_Text, ImGuiCol_InputTextCursor});
  set(p.muted, {ImGuiCol_TextDisabled, ImGuiCol_ScrollbarGrabActive});
  set(p.border, {ImGuiCol_Border, ImGuiCol_Separator, ImGuiCol_TableBorderLight, ImGuiCol_TableBorderStrong});
  set(p.control, {ImGuiCol_FrameBg, ImGuiCol_Button, ImGuiCol_Header});
  set(p.control_hovered,
      {ImGuiCol_FrameBgHovered, ImGuiCol_FrameBgActive, ImGuiCol_ButtonHovered, ImGuiCol_ButtonActive,
       ImGuiCol_HeaderHovered, ImGuiCol_HeaderActive, ImGuiCol_ScrollbarGrab, ImGuiCol_ScrollbarGrabHovered});
  set(p.accent, {ImGuiCol_CheckMark, ImGuiCol_NavCursor, ImGuiCol_TextLink, ImGuiCol_PlotHistogram});
  set(faded(p.accent, 0.45F), {ImGuiCol_SliderGrab, ImGuiCol_SliderGrabActive});
  set(faded(p.accent, 0.3F), {ImGuiCol_TextSelectedBg});
  set({}, {ImGuiCol_ChildBg, ImGuiCol_ScrollbarBg});
  set({0, 0, 0, 0.5F}, {ImGuiCol_ModalWindowDimBg});

  ImVec4* const plot = ImPlot::GetStyle().Colors;
  plot[ImPlotCol_PlotBg] = p.plot;
  plot[ImPlotCol_PlotBorder] = p.border;
  plot[ImPlotCol_AxisText] = p.muted;
  plot[ImPlotCol_AxisTick] = {};
  plot[ImPlotCol_AxisGrid] = faded(p.muted, 0.14F);
  plot[ImPlotCol_AxisBgHovered] = plot[ImPlotCol_AxisBgActive] = {};
}

}  // namespace

void load_fonts() {
  ImFontAtlas& atlas = *ImGui::GetIO().Fonts;
  const auto add = [&](const char* name, bool merged) {
    const Path file = resource_folder() / "fonts" / name;
    if (!std::filesystem::exists(file)) throw Error("the font {} is missing", file.string());
    ImFontConfig config;
    config.MergeMode = merged;
    // Ubuntu's π and χ pass for n and x.
    static constexpr std::array<ImWchar, 3> greek{0x370, 0x3ff, 0};
    if (!merged) config.GlyphExcludeRanges = greek.data();
    atlas.AddFontFromFileTTF(file.c_str(), 0, &config);
  };
  // In the order of Font. DejaVu supplies the symbols and scripts that the others lack.
  for (const char* name : {"Ubuntu-R.ttf", "Ubuntu-M.ttf", "SourceCodePro-Regular.ttf"}) {
    add(name, false);
    add("DejaVuSans.ttf", true);
  }
}

void apply_theme(bool dark, float zoom) {
  ImGuiStyle style;
  style.WindowPadding = {12, 10};
  style.FramePadding = {8, 5};
  style.ItemSpacing = {7, 6};
  style.FrameRounding = style.GrabRounding = style.ChildRounding = 4;
  style.PopupRounding = style.WindowRounding = 6;
  style.ScrollbarSize = 11;
  style.GrabMinSize = 7;
  style.SeparatorTextBorderSize = 1;
  style.ScaleAllSizes(zoom);
  style.FontSizeBase = body_text;
  style.FontScaleMain = zoom;
  ImGui::GetStyle() = style;
  // The palette belongs to the context, since a picture can be saved in another theme than the window's.
  ImGui::GetIO().UserData = const_cast<Palette*>(dark ? &dark_palette : &light_palette);

  ImPlotStyle& plot = ImPlot::GetStyle();
  plot.PlotPadding = {px(1), px(5)};
  plot.LabelPadding = {px(4), px(2)};
  plot.PlotMinSize = {1, 1};
  apply_colours(palette());
}

const Palette& palette() { return *static_cast<const Palette*>(ImGui::GetIO().UserData); }
float px(float length_at_zoom_1) { return std::round(length_at_zoom_1 * ImGui::GetStyle().FontScaleMain); }
ImFont* font(Font which) { return ImGui::GetIO().Fonts->Fonts[static_cast<int>(which)]; }

ImVec4 faded(ImVec4 colour, float opacity) {
  colour.w *= opacity;
  return colour;
}

ImVec4 blend(const ImVec4& from, const ImVec4& to, float amount) {
  return {std::lerp(from.x, to.x, amount), std::lerp(from.y, to.y, amount), std::lerp(from.z, to.z, amount),
          1};
}

ImU32 packed(const ImVec4& colour) { return ImGui::GetColorU32(colour); }
Colour to_colour(const ImVec4& colour) { return {colour.x, colour.y, colour.z, colour.w}; }

ColourMap colour_map(Raster::Scale scale) {
  const Palette& p = palette();
  const bool grey = scale == Raster::Scale::grey;
  ColourMap map{
      .first = grey ? 0 : -full_colour_sigmas,
      .last = grey ? 1 : full_colour_sigmas,
  };
  for (std::size_t stop = 0; stop < ColourMap::stops; ++stop) {
    const float along = static_cast<float>(stop) / (ColourMap::stops - 1);
    // The curve keeps the first three sigmas, where chance lives, close to the neutral colour.
    // Too few is drawn softer, so that a thin line of too many stands out from the emptiness around it.
    const float strength = std::pow(std::abs(2 * along - 1), 1.2F) * (along < 0.5F ? 0.62F : 1);
    map.colours[stop] = to_colour(
        grey ? blend(rgb(0x101216), rgb(0xf0f2f5), along)
             : blend(blend(p.plot, p.muted, 0.1F), along < 0.5F ? p.too_few : p.too_many, strength));
  }
  map.below = grey ? to_colour(p.too_many) : map.colours.front();
  return map;
}

}  // namespace rngscope
