#include "ui/diagram_view.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "course/stream_diagram.hpp"
#include "ui/outline.hpp"
#include "ui/widgets.hpp"

namespace rngscope {
namespace {

void draw_sliders(Session& session) {
  const RunSettings& run = session.scene().run;
  std::array<std::uint64_t, 4> values{run.threads / run.block_size(), run.block_size(), run.draws,
                                      session.scene().launches};
  constexpr std::array<std::pair<const char*, double>, 4> sliders{
      {{"blocks", 48}, {"block size", 8}, {"draws", 8}, {"launches", 4}}};
  bool moved = false;
  for (std::size_t at = 0; at < sliders.size(); ++at) {
    const auto [name, most] = sliders[at];
    if (at > 0) same_line_if_room(text_width(name) + px(115));
    ImGui::AlignTextToFramePadding();
    label(name, palette().muted);
    ImGui::SameLine(0, px(5));
    if (const auto value = slider(std::string(name) + " slider", static_cast<double>(values[at]), 1, most,
                                  px(110), fmt::to_string(values[at]))) {
      values[at] = std::llround(*value);
      moved = true;
    }
  }
  if (!moved) return;
  session.change([&](Scene& scene) {
    scene.run.threads = static_cast<std::uint32_t>(values[0] * values[1]);
    scene.run.block = static_cast<std::uint32_t>(values[1]);
    scene.run.draws = static_cast<std::uint32_t>(values[2]);
    scene.launches = values[3];
    scene.pictures = {{PictureKind::image}};
  });
}

}  // namespace

void draw_stream_diagram(Session& session, StreamLayout layout) {
  heading("Where each thread sits in the generator's sequence", body_text + 1);
  draw_sliders(session);
  const Diagram diagram = stream_diagram(session.scene(), layout);
  const ImVec2 room = ImGui::GetContentRegionAvail();
  const ImVec2 corner(ImGui::GetCursorScreenPos().x, ImGui::GetCursorScreenPos().y + px(14));
  const float scale = std::clamp(
      std::min(room.x / Diagram::width, (room.y - px(14)) / std::max(diagram.height, 320.0F)), 0.3F, 6.0F);
  const Palette& p = palette();
  const std::array launches{p.accent, p.bad, p.good, p.keyword};
  ImDrawList& canvas = *ImGui::GetWindowDrawList();
  const UseFont scaled(Font::regular, std::round(15 * scale) / ImGui::GetStyle().FontScaleMain);
  const auto place = [&](float x, float y) {
    return ImVec2(std::round(corner.x + x * scale), std::round(corner.y + y * scale));
  };
  for (const Diagram::Box& box : diagram.boxes) {
    canvas.AddRectFilled(place(box.x, box.y), place(box.x + box.width, box.y + box.height),
                         packed(box.launch < 0 ? faded(p.control, 0.6F) : launches[box.launch % 4]),
                         3 * scale);
    const ImVec2 centre = place(box.x + box.width / 2, box.y + 4);
    canvas.AddText({centre.x - text_width(box.text) / 2, centre.y}, packed(p.on_accent), box.text.c_str());
  }
  for (const Diagram::Label& text : diagram.labels)
    canvas.AddText(place(text.x, text.y), packed(text.muted ? p.muted : p.text), text.text.c_str());
  outline::add_fact("diagram", diagram.labels.front().text);
}

}  // namespace rngscope
