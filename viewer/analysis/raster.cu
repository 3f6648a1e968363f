#include "analysis/raster.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "analysis/for_each.cuh"
#include "analysis/statistics.hpp"
#include "base/text.hpp"

namespace rngscope {
namespace {

struct FurthestInColumn {
  const float* shades;
  int width;
  int height;
  float* furthest;

  RNGSCOPE_ANYWHERE void operator()(std::int64_t column, std::int64_t) const {
    float most = 0;
    for (int row = 0; row < height; ++row) {
      const float distance = fabsf(shades[std::int64_t{row} * width + column]);
      if (distance > most) most = distance;
    }
    furthest[column] = most;
  }
};

}  // namespace

Raster make_raster(Backend backend, Raster::Scale scale, Axis x, int width, Axis y, int height, Axis value) {
  const auto cells = static_cast<std::size_t>(width) * height;
  return {
      scale,           width, height, std::move(x), std::move(y), std::move(value), false, {backend, cells},
      {backend, cells}};
}

std::string furthest_note(const Raster& raster) {
  const Buffer<float> by_column(raster.shades.backend(), raster.width);
  for_each(by_column.backend(), raster.width, 1,
           FurthestInColumn{raster.shades.data(), raster.width, raster.height, by_column.data()});
  const double furthest = std::ranges::max(by_column.to_host());
  return fmt::format("furthest {}σ (chance: up to {:.1f}σ)",
                     furthest < 100 ? fmt::format("{:.1f}", furthest) : rounded_count(furthest),
                     furthest_by_chance(static_cast<double>(raster.shades.size())));
}

}  // namespace rngscope
