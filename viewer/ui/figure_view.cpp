#include "ui/figure_view.hpp"

#include <fmt/format.h>
#include <glad/glad.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstring>

#include "ui/outline.hpp"
#include "ui/plot_axes.hpp"
#include "ui/read_out.hpp"
#include "ui/widgets.hpp"

namespace rngscope {
namespace {

ImVec4 series_colour(const Series& series) {
  const Palette& p = palette();
  const std::array shades{p.bars, p.too_many, p.good, p.keyword, p.mark, p.muted};
  switch (series.kind) {
    case Series::Kind::alarm_bars: return p.too_many;
    case Series::Kind::band: return faded(p.text, 0.2F);
    default: return shades[series.shade % shades.size()];
  }
}

void draw_series(const Series& series) {
  const auto count = static_cast<int>(series.x.size());
  const ImVec4 colour = series_colour(series);
  ImGui::PushID(&series);
  ImPlot::SetNextFillStyle(colour, 1);
  ImPlot::SetNextLineStyle(series.kind == Series::Kind::line ? colour : ImVec4{}, px(2));
  if (series.kind == Series::Kind::band) {
    ImPlot::PlotShaded("##band", series.x.data(), series.y.data(), series.y_top.data(), count);
    // Its edges still show when billions of samples have made it thinner than a pixel.
    for (const std::vector<double>* edge : {&series.y, &series.y_top}) {
      ImPlot::SetNextLineStyle(faded(palette().text, 0.5F), 1);
      ImPlot::PlotLine("##edge", series.x.data(), edge->data(), count);
    }
  } else if (series.kind == Series::Kind::line) {
    ImPlot::PlotLine("##line", series.x.data(), series.y.data(), count);
  } else if (series.kind == Series::Kind::dots) {
    ImPlot::SetNextMarkerStyle(ImPlotMarker_Circle, px(count > 100 ? 2.0F : 3.5F), colour, 0, colour);
    ImPlot::PlotScatter("##dots", series.x.data(), series.y.data(), count);
  } else {
    const double pixels = ImPlot::PlotToPixels(series.bar_width, 0).x - ImPlot::PlotToPixels(0, 0).x;
    ImPlot::PlotBars("##bars", series.x.data(), series.y.data(), count,
                     series.bar_width * (pixels > px(5) ? 0.84 : 1));
  }
  ImGui::PopID();
}

// Maps the unit square onto a rectangle of the current plot.
Placement place(double left, double bottom, double right, double top) {
  const ImVec2 display = ImGui::GetIO().DisplaySize;
  const ImVec2 from = ImPlot::PlotToPixels(left, bottom);
  const ImVec2 to = ImPlot::PlotToPixels(right, top);
  return {{2 * (to.x - from.x) / display.x, 2 * (from.y - to.y) / display.y},
          {2 * from.x / display.x - 1, 1 - 2 * from.y / display.y}};
}

// Dear ImGui copies this and calls it back while it draws the frame.
struct LayerCall {
  const Painter* painter;
  const Layers* layers;
  Placement placement;
  ColourMap map;
  Colour point_colour;
  std::size_t points;
  float point_pixels;

  static void run(const ImDrawList*, const ImDrawCmd* command) {
    LayerCall call{};
    std::memcpy(&call, command->UserCallbackData, sizeof call);
    const ImVec2 scale = ImGui::GetDrawData()->FramebufferScale;
    const ImVec4 clip = command->ClipRect;
    if (clip.z <= clip.x || clip.w <= clip.y) return;
    glScissor(static_cast<GLint>(clip.x * scale.x),
              static_cast<GLint>((ImGui::GetDrawData()->DisplaySize.y - clip.w) * scale.y),
              static_cast<GLsizei>((clip.z - clip.x) * scale.x),
              static_cast<GLsizei>((clip.w - clip.y) * scale.y));
    if (call.points == 0) return call.painter->draw_raster(*call.layers, call.placement, call.map);
    call.painter->draw_points(*call.layers, call.points, call.placement, call.point_colour,
                              call.point_pixels * scale.x);
  }
};

void queue(LayerCall call) {
  ImPlot::GetPlotDrawList()->AddCallback(LayerCall::run, &call, sizeof call);
  ImPlot::GetPlotDrawList()->AddCallback(ImDrawCallback_ResetRenderState,
                                         nullptr);  // NOLINT(performance-no-int-to-ptr)
}

ImPlotRect extent(const Figure& figure) { return {figure.x.min, figure.x.max, figure.y.min, figure.y.max}; }

void draw_colour_bar(const Raster& raster, ImVec2 at, float width) {
  const bool sigmas = raster.scale == Raster::Scale::sigmas;
  const std::string low = sigmas ? fmt::format("−{}σ", full_colour_sigmas) : readable(raster.value.min);
  const std::string high = sigmas          ? fmt::format("+{}σ from chance", full_colour_sigmas)
                           : raster.is_hex ? "2³²"
                                           : readable(raster.value.max);
  const float left = at.x + text_width(low) + px(6);
  const float length = std::clamp(width - text_width(low) - text_width(high) - px(16), px(16), px(110));
  const float line = ImGui::GetTextLineHeight();
  const ColourMap map = colour_map(raster.scale);
  const auto colour = [&](std::size_t stop) {
    return packed({map.colours[stop][0], map.colours[stop][1], map.colours[stop][2], 1});
  };
  const auto x = [&](std::size_t stop) {
    return left + length * static_cast<float>(stop) / (ColourMap::stops - 1);
  };
  for (std::size_t stop = 0; stop + 1 < ColourMap::stops; ++stop) {
    ImGui::GetWindowDrawList()->AddRectFilledMultiColor({x(stop), at.y + line * 0.2F},
                                                        {x(stop + 1), at.y + line * 0.85F}, colour(stop),
                                                        colour(stop + 1), colour(stop + 1), colour(stop));
  }
  draw_clipped(at, width, low, palette().muted);
  draw_clipped({left + length + px(6), at.y}, at.x + width - left - length - px(6), high, palette().muted);
}

}  // namespace

void FigureView::show(std::shared_ptr<const Figure> figure, std::vector<Uploader::Job>& uploads) {
  if (figure == figure_) return;
  const auto corners = [](const Figure& of) { return std::tie(of.x.min, of.x.max, of.y.min, of.y.max); };
  if (figure && (!figure_ || corners(*figure) != corners(*figure_))) view_ = extent(*figure);
  figure_ = std::move(figure);
  if (figure_) uploads.push_back({figure_.get(), &layers_});
}

float FigureView::caption_height() { return 2 * px(small_text + 1) + px(4); }

void FigureView::draw(const Painter& painter, const std::string& name, ImVec2 size) {
  const UseFont small(Font::regular, small_text);
  const ImVec2 corner = ImGui::GetCursorScreenPos();
  const ImVec2 plot(std::max(size.x, px(70)), std::max(size.y - caption_height(), px(60)));
  if (figure_) {
    const float side = std::min(plot.x - margins_.x, plot.y - margins_.y);
    draw_plot(painter, name,
              figure_->square && side > 0 ? ImVec2(side + margins_.x, side + margins_.y) : plot);
  } else {
    ImGui::GetWindowDrawList()->AddRectFilled({corner.x, corner.y + px(5)},
                                              {corner.x + plot.x, corner.y + plot.y},
                                              packed(faded(palette().plot, 0.6F)), px(4));
  }
  ImGui::SetCursorScreenPos({corner.x, corner.y + plot.y});
  ImGui::Dummy({plot.x, caption_height()});
  if (!figure_) return;
  const UseFont fitting(Font::regular, std::clamp(std::floor(small_text * plot.x /
                                                             std::max(text_width(figure_->caption), 1.0F)),
                                                  small_text - 2, small_text));
  if (!draw_clipped({corner.x, corner.y + plot.y}, plot.x, figure_->caption, palette().muted))
    tooltip(figure_->caption);
  outline::add_item(name + " caption", figure_->caption);
}

void FigureView::draw_plot(const Painter& painter, const std::string& name, ImVec2 size) {
  const Figure& figure = *figure_;
  const bool zoomable = figure.table.rows.empty();
  const ImVec2 corner = ImGui::GetCursorScreenPos();
  if (!ImPlot::BeginPlot(name.c_str(), size, ImPlotFlags_CanvasOnly | ImPlotFlags_NoFrame)) return;
  set_up_axis(ImAxis_X1, figure.x, view_.X, size.x - px(50), false);
  set_up_axis(ImAxis_Y1, figure.y, view_.Y, size.y - px(40), !zoomable);
  if (zoomable) {
    ImPlot::SetupAxisLinks(ImAxis_X1, &view_.X.Min, &view_.X.Max);
    ImPlot::SetupAxisLinks(ImAxis_Y1, &view_.Y.Min, &view_.Y.Max);
    for (const auto& [which, axis] : {std::pair{ImAxis_X1, &figure.x}, {ImAxis_Y1, &figure.y}}) {
      const double span = axis->max - axis->min;
      ImPlot::SetupAxisLimitsConstraints(which, axis->min, axis->max);
      ImPlot::SetupAxisZoomConstraints(which, std::min(axis->whole ? 2 : span / 1000, span), span);
    }
  } else {
    ImPlot::SetupAxesLimits(figure.x.min, figure.x.max, figure.y.min, figure.y.max, ImPlotCond_Always);
  }
  ImPlot::PushPlotClipRect();
  draw_layers(painter);
  const std::string numbers = draw_cell_numbers(figure.raster);
  ImPlot::PopPlotClipRect();
  for (const Series& series : figure.series) draw_series(series);
  margins_ = {size.x - ImPlot::GetPlotSize().x, size.y - ImPlot::GetPlotSize().y};
  const bool hovered = ImPlot::IsPlotHovered();
  if (hovered) show_read_out(figure, ImPlot::GetPlotMousePos());
  ImPlot::EndPlot();
  if (hovered && ImGui::IsMouseDoubleClicked(ImGuiMouseButton_Left)) view_ = extent(figure);
  outline::add(name, figure.title + numbers, corner, {corner.x + size.x, corner.y + size.y});
}

void FigureView::draw_layers(const Painter& painter) const {
  if (const Raster& raster = figure_->raster; !raster.shades.empty()) {
    ColourMap map = colour_map(raster.scale);
    for (Colour& colour : map.colours) colour[3] = ImGui::GetStyle().Alpha;
    map.below[3] = ImGui::GetStyle().Alpha;
    queue({&painter, &layers_, place(raster.x.min, raster.y.min, raster.x.max, raster.y.max), map});
  }
  if (const std::size_t points = figure_->points.size(); points != 0) {
    // Points shrink as they crowd, to keep about a quarter of the plot inked.
    const ImVec2 area = ImPlot::GetPlotSize();
    const auto zoom = static_cast<float>((figure_->x.max - figure_->x.min) / view_.X.Size());
    const float pixels =
        std::clamp(0.55F * zoom * std::sqrt(area.x * area.y / static_cast<float>(points)), 1.0F, px(5));
    // One unit is too small a step to measure on an axis that runs to billions.
    const Axis& x = figure_->x;
    const Axis& y = figure_->y;
    Placement placement = place(0, 0, x.max - x.min, y.max - y.min);
    placement.scale = {placement.scale[0] / static_cast<float>(x.max - x.min),
                       placement.scale[1] / static_cast<float>(y.max - y.min)};
    queue({&painter,
           &layers_,
           placement,
           {},
           to_colour(faded(palette().accent, 0.9F * ImGui::GetStyle().Alpha)),
           points,
           pixels});
  }
}

void draw_legend(const Figure& figure, float width) {
  const UseFont small(Font::regular, small_text);
  ImVec2 at = ImGui::GetCursorScreenPos();
  const float line = ImGui::GetTextLineHeight();
  const float right = at.x + width;
  ImGui::Dummy({width, line});
  if (!figure.raster.shades.empty()) return draw_colour_bar(figure.raster, at, width);

  const auto entry = [&](std::string_view text, const ImVec4& colour, bool round) {
    if (text.empty() || at.x + 2 * line > right) return;
    ImGui::GetWindowDrawList()->AddRectFilled({at.x, at.y + line * 0.2F},
                                              {at.x + line * 0.65F, at.y + line * 0.85F}, packed(colour),
                                              round ? line : 0);
    draw_clipped({at.x + line, at.y}, right - at.x - line, text, palette().muted);
    at.x += line + text_width(text) + px(10);
  };
  if (!figure.points.empty()) entry(figure.point_label, palette().accent, true);
  for (const Series& series : figure.series)
    entry(series.label, series_colour(series), series.kind == Series::Kind::dots);
}

}  // namespace rngscope
