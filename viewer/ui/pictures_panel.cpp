#include "ui/pictures_panel.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "scene/setting_table.hpp"
#include "ui/outline.hpp"
#include "ui/setting_widgets.hpp"
#include "ui/widgets.hpp"

namespace rngscope {

void PicturesPanel::update(const Session& session, Uploader& uploader) {
  std::vector<Uploader::Job> uploads;
  for (std::size_t row = 0; row < views_.size(); ++row) {
    const auto& figures = session.lane(row).results().figures;
    for (std::size_t picture = 0; picture < max_pictures; ++picture) {
      views_[row][picture].show(picture < figures.size() ? figures[picture] : nullptr, uploads);
    }
  }
  uploader.upload(uploads);
}

std::optional<PicturesPanel::SaveRequest> PicturesPanel::draw(Session& session, const Painter& painter,
                                                              Options options) {
  const std::size_t count = session.scene().pictures.size();
  const std::size_t kernels = session.has_reference_row() ? 2 : 1;
  const ImVec2 corner = ImGui::GetCursorScreenPos();
  const ImVec2 room = ImGui::GetContentRegionAvail();
  const float gap = px(16);
  // Alone, three or four pictures are larger in two rows, unless the pane is very wide.
  const std::size_t bands = kernels == 1 && count > 2 &&
                                    room.y / 2 - px(count == 4 || options.brief ? 25 : 110) >
                                        room.x / static_cast<float>(count) - gap
                                ? 2
                                : 1;
  const std::size_t across = (count + bands - 1) / bands;
  const float band_height = room.y / static_cast<float>(bands);
  const bool only_bars = std::ranges::all_of(
      session.scene().pictures, [](const PictureSpec& one) { return one.kind == PictureKind::histogram; });
  const float width = std::min((room.x + gap) / static_cast<float>(across) - gap,
                               std::max(band_height / static_cast<float>(kernels) *
                                            (only_bars                    ? 2
                                             : kernels == 1 && bands == 1 ? 1.05F
                                                                          : 1.25F),
                                        px(300)));
  const float margin = std::max(room.x + gap - static_cast<float>(across) * (width + gap), 0.0F) / 2;
  const float label_height = kernels == 2 ? px(22) : 0;

  float text_height = 0;
  for (const FigureView& view : views_[0]) {
    const UseFont small(Font::regular, small_text);
    if (view.figure() != nullptr && !options.brief)
      text_height =
          std::max(text_height, ImGui::CalcTextSize(view.figure()->healthy.c_str(), nullptr, false, width).y);
  }

  for (std::size_t picture = 0; picture < std::min(count, session.scene().pictures.size()); ++picture) {
    const std::size_t band = picture / across;
    ImVec2 at(corner.x + margin + static_cast<float>(picture % across) * (width + gap),
              corner.y + static_cast<float>(band) * band_height);
    ImGui::PushID(static_cast<int>(picture));
    ImGui::SetCursorScreenPos(at);
    const float header = draw_header(session, picture, width, text_height);
    const float height = std::min((band_height - header) / static_cast<float>(kernels) - label_height,
                                  width * 1.05F + FigureView::caption_height());
    at.y += header;
    const bool aligned = ImPlot::BeginAlignedPlots("column");
    for (std::size_t row = 0; row < kernels; ++row, at.y += height + label_height) {
      ImGui::SetCursorScreenPos(at);
      if (kernels == 2 && picture == 0) draw_row_label(session, row, room.x - 2 * margin, options.anonymous);
      ImGui::SetCursorScreenPos({at.x, at.y + label_height});
      // Pictures of an earlier version of the kernel must not pass for this one's.
      const bool stale =
          row == 0 ? !session.diagnostics().empty() : session.lane(row).results().failure.has_value();
      ImGui::PushStyleVar(ImGuiStyleVar_Alpha, stale ? 0.3F : 1);
      views_[row][picture].draw(
          painter, fmt::format("{} {}", row == 0 ? "picture" : "reference", picture + 1), {width, height});
      ImGui::PopStyleVar();
    }
    if (aligned) ImPlot::EndAlignedPlots();
    ImGui::PopID();
  }
  return std::exchange(save_request_, std::nullopt);
}

float PicturesPanel::draw_header(Session& session, std::size_t picture, float width, float text_height) {
  const Figure* const figure = views_[0][picture].figure();
  const ImVec2 at = ImGui::GetCursorScreenPos();
  const float menu_width = px(26);
  {
    const UseFont bold(Font::bold, body_text + 1);
    draw_clipped(at, width - menu_width, figure != nullptr ? figure->title : "", palette().text);
  }
  ImGui::SetCursorScreenPos({at.x + width - menu_width, at.y - px(4)});
  if (button(fmt::format("⚙##options {}", picture + 1), "Options, and saving", Emphasis::quiet, menu_width))
    ImGui::OpenPopup("options");
  draw_menu(session, picture);
  const float text_top = px(21);
  if (figure != nullptr) {
    const UseFont small(Font::regular, small_text);
    if (text_height > 0)
      ImGui::GetWindowDrawList()->AddText(nullptr, 0, {at.x, at.y + text_top}, packed(palette().muted),
                                          figure->healthy.c_str(), nullptr, width);
    ImGui::SetCursorScreenPos({at.x, at.y + text_top + text_height + px(3)});
    draw_legend(*figure, width);
  }
  return text_top + text_height + px(small_text) + px(6);
}

void PicturesPanel::draw_menu(Session& session, std::size_t picture) {
  if (!ImGui::BeginPopup("options")) return;
  picture_option_widgets(session, picture);
  ImGui::Separator();
  const std::size_t count = session.scene().pictures.size();
  const bool drawn = views_[0][picture].figure() != nullptr;
  if (menu_item("Save as PNG…", nullptr, drawn)) save_request_ = {picture, ".png"};
  if (menu_item("Save the numbers as CSV…", nullptr, drawn)) save_request_ = {picture, ".csv"};
  if (menu_item("Add a picture", nullptr, count < max_pictures)) {
    session.change([](Scene& scene) {
      const auto unused = std::ranges::find_if(picture_catalogue(), [&](const PictureInfo& known) {
        return std::ranges::none_of(
            scene.pictures, [&](const PictureSpec& shown) { return info(shown.kind).name == known.name; });
      });
      scene.pictures.push_back(default_picture(unused->name));
    });
  }
  if (menu_item("Remove this picture", nullptr, count > 1)) {
    session.change([&](Scene& scene) {
      scene.pictures.erase(scene.pictures.begin() + static_cast<std::ptrdiff_t>(picture));
    });
  }
  ImGui::EndPopup();
}

void PicturesPanel::draw_row_label(const Session& session, std::size_t row, float width, bool anonymous) {
  std::string text =
      anonymous ? "This kernel" : session.kernel().name + (session.document().edited() ? " (edited)" : "");
  if (row == 1) {
    const auto& failure = session.lane(1).results().failure;
    text = !session.reference()                 ? "Reference"
           : failure                            ? "Reference: " + failure->message
           : anonymous                          ? "Reference: a sound kernel"
           : session.reference_is_same_kernel() ? "Reference: the same kernel with an unrelated seed"
                                                : "Reference: " + session.reference()->name;
  }
  const UseFont bold(Font::bold, small_text + 1);
  ImVec2 at = ImGui::GetCursorScreenPos();
  at.y += px(5);
  draw_clipped(at, width, text, row == 0 ? palette().accent : palette().muted);
  const float middle = at.y + ImGui::GetTextLineHeight() * 0.6F;
  ImGui::GetWindowDrawList()->AddLine({std::min(at.x + text_width(text) + px(8), at.x + width), middle},
                                      {at.x + width, middle}, packed(palette().border));
  outline::add_fact(row == 0 ? "kernel row" : "reference row", text);
}

}  // namespace rngscope
