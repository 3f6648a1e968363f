#include "ui/plot_axes.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <vector>

#include "base/text.hpp"
#include "ui/theme.hpp"
#include "ui/widgets.hpp"

namespace rngscope {
namespace {

double round_step(double smallest) {
  const double decade = std::pow(10, std::floor(std::log10(smallest)));
  for (const double multiple : {1, 2, 5}) {
    if (multiple * decade >= smallest) return multiple * decade;
  }
  return 10 * decade;
}

std::string with_minus_sign(const std::string& text) {
  return text.starts_with('-') ? "−" + text.substr(1) : text;
}

std::string tick_label(double value, double step, double largest) {
  constexpr std::array suffixes{"", "k", "M", "G", "T", "P"};
  std::size_t suffix = 0;
  for (; largest >= 2000 && step >= 100 && suffix + 1 < suffixes.size(); ++suffix)
    value /= 1000, step /= 1000, largest /= 1000;
  if (std::abs(value) < step / 2) return "0";
  return with_minus_sign(fmt::format("{:.{}f}{}", value,
                                     std::max(0, static_cast<int>(-std::floor(std::log10(step) + 1e-9))),
                                     suffixes[suffix]));
}

// ImPlot lets a label run on into the next plot.
std::string shortened(std::string label, float width) {
  if (text_width(label) <= width) return label;
  for (std::size_t space = 0;
       (space = label.rfind(' ')) != std::string::npos && text_width(label + "…") > width;)
    label.resize(space);
  return label + "…";
}

}  // namespace

void set_up_axis(ImAxis which, const Axis& axis, ImPlotRange view, float pixels, bool grid) {
  ImPlot::SetupAxis(
      which, (which == ImAxis_X1 ? shortened(axis.label, pixels + px(36)) : axis.label).c_str(),
      ImPlotAxisFlags_NoHighlight | ImPlotAxisFlags_NoSideSwitch | (grid ? 0 : ImPlotAxisFlags_NoGridLines));
  const double ticks = std::clamp(pixels / px(which == ImAxis_X1 ? 46 : 30), 2.0F, 10.0F);
  double step = round_step(std::max(view.Size() / ticks, 1e-12));
  // One tick alone gives no scale.
  if (std::floor(view.Max / step + 1e-9) <= std::ceil(view.Min / step - 1e-9)) step = round_step(step * 0.39);
  if (axis.whole || axis.base != 0) step = std::max(step, 1.0);
  std::vector<double> places;
  std::vector<std::string> texts;
  for (int tick = 0; tick < 32; ++tick) {
    const double place = (std::ceil(view.Min / step - 1e-9) + tick) * step;
    if (place > view.Max + step * 1e-9) break;
    places.push_back(place);
    const double value = axis.base != 0 ? std::pow(axis.base, place) : place;
    texts.push_back(axis.base == 0 ? tick_label(place, step, std::max(-view.Min, view.Max))
                    : value >= 1000 && axis.base == 10 ? tick_label(value, value, 2 * value)
                                                       : fmt::format("{:.7g}", value));
  }
  std::vector<const char*> pointers;
  std::ranges::transform(texts, std::back_inserter(pointers), &std::string::c_str);
  ImPlot::SetupAxisTicks(which, places.data(), static_cast<int>(places.size()), pointers.data());
}

std::string readable(double value) {
  if (std::isnan(value)) return "none";
  if (value != std::floor(value) || std::abs(value) > 1e18)
    return with_minus_sign(fmt::format("{:.7g}", value));
  return (value < 0 ? "−" : "") + with_commas(static_cast<std::uint64_t>(std::abs(value)));
}

}  // namespace rngscope
