#include "analysis/labels.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/text.hpp"

namespace rngscope {

std::string sample_name(const Binning& binning) {
  if (binning.bit >= 0) return fmt::format("bit {}", binning.bit);
  return binning.kind == Reading::bits ? "word / 2³²" : binning.logarithmic ? "ln(value)" : "value";
}

std::string partner_name(const Offset& offset) {
  std::string name;
  const auto add = [&](const char* axis, std::int64_t step) {
    if (step != 0)
      name += fmt::format("{}{} {} {}", name.empty() ? "" : ", ", axis, step < 0 ? "−" : "+", std::abs(step));
  };
  add("seed", offset.seed);
  add("launch", offset.launch);
  add("thread", offset.thread);
  add("draw", offset.draw);
  return name;
}

std::string draws_name(const Region& region) {
  if (region.draws() == 1) return fmt::format("draw {}", region.first_draw);
  return fmt::format("draws {}–{}", region.first_draw, region.end_draw - 1);
}

std::string window_note(const RunSettings& run, DrawWindow window) {
  const Region region = window_region(run, window);
  return region.draws() == run.draws ? "" : ", " + draws_name(region);
}

std::string shape_name(std::uint64_t threads, std::uint64_t draws, std::uint64_t launches) {
  return fmt::format("{} × {} × {}", counted(threads, "thread"), counted(draws, "draw"),
                     counted(launches, "launch"));
}

Series circle(std::string label, double radius, double turns) {
  constexpr int steps = 96;
  Series line{.kind = Series::Kind::line, .label = std::move(label), .shade = 1};
  for (int step = 0; step <= steps; ++step) {
    line.x.push_back(radius * std::cos(2 * M_PI * turns * step / steps));
    line.y.push_back(radius * std::sin(2 * M_PI * turns * step / steps));
  }
  return line;
}

Axis value_axis(const Binning& binning, std::string label) {
  return {std::move(label), binning.edge(0), binning.edge(binning.cells), binning.whole_numbers()};
}

Axis index_axis(std::string label, std::int64_t first, std::int64_t count) {
  return {std::move(label), static_cast<double>(first) - 0.5, static_cast<double>(first + count) - 0.5, true};
}

std::uint32_t cells_per_bin(const Binning& binning, double bins) {
  std::uint32_t joined = 1;
  while (binning.cells > joined * std::max(bins, 2.0)) joined *= 2;
  return joined;
}

}  // namespace rngscope
