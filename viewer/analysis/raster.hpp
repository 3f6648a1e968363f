#pragma once

#include <string>

#include "analysis/figure.hpp"

namespace rngscope {

Raster make_raster(Backend backend, Raster::Scale scale, Axis x, int width, Axis y, int height, Axis value);

// "furthest 4.2σ (chance: up to 5.3σ)"
std::string furthest_note(const Raster& raster);

}  // namespace rngscope
