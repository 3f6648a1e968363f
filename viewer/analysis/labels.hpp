// Words and axes that several pictures share.
#pragma once

#include <string>

#include "analysis/binning.hpp"
#include "analysis/figure.hpp"
#include "analysis/region.hpp"

namespace rngscope {

std::string sample_name(const Binning& binning);  // "value", "word / 2³²" or "bit 3"
std::string partner_name(const Offset& offset);   // "thread + 1, draw − 1"
std::string draws_name(const Region& region);     // "draw 0" or "draws 0–63"

// ", draws 0–1" when the window leaves some out, and otherwise nothing.
std::string window_note(const RunSettings& run, DrawWindow window);

// "256 threads × 32 draws × 5 launches"
std::string shape_name(std::uint64_t threads, std::uint64_t draws, std::uint64_t launches);

// A line about the origin, anticlockwise from the x axis.
Series circle(std::string label, double radius, double turns = 1);

Axis value_axis(const Binning& binning, std::string label);
Axis index_axis(std::string label, std::int64_t first, std::int64_t count);

// How many neighbouring cells to join so that there are at most `bins`.
std::uint32_t cells_per_bin(const Binning& binning, double bins);

}  // namespace rngscope
