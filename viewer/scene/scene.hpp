#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "engine/settings.hpp"

namespace rngscope {

// Leads from a sample to its partner.
struct Offset {
  std::int64_t seed = 0;
  std::int64_t launch = 0;
  std::int64_t thread = 0;
  std::int64_t draw = 0;

  bool operator==(const Offset&) const = default;
  bool none() const { return *this == Offset{}; }
};

inline constexpr std::int64_t max_launch_offset = 1024;

// The draws of each launch from `first` up to, but not including, `end`.
struct DrawWindow {
  std::uint32_t first = 0;
  std::uint32_t end = max_draws;

  bool operator==(const DrawWindow&) const = default;
};

enum class PictureKind : std::uint8_t {
  histogram,
  scatter,
  correlation,
  image,
  bits,
  duplicates,
  avalanche,
  pi,
  diffusion
};
enum class HistogramShow : std::uint8_t { counts, residuals };
enum class ScatterStyle : std::uint8_t { automatic, points, density };
enum class CorrelationAxes : std::uint8_t { lags, draws, threads };
enum class ImageLayout : std::uint8_t { draws, square };
enum class Part : std::uint8_t { points, summary };

// Which samples a picture tallies. A change here starts its tallies again.
struct Selection {
  Offset offset;
  DrawWindow window;
  int bit = -1;  // -1 for whole values.
  CorrelationAxes axes = CorrelationAxes::lags;

  bool operator==(const Selection&) const = default;
};

// How a picture shows its tallies. A change here keeps them.
struct Look {
  HistogramShow show = HistogramShow::counts;
  ScatterStyle style = ScatterStyle::automatic;
  ImageLayout layout = ImageLayout::draws;
  Part part = Part::points;
  std::uint32_t bins = 0;  // 0 picks as many as the samples can fill.
  std::uint32_t size = 128;

  bool operator==(const Look&) const = default;
};

struct PictureSpec {
  PictureKind kind = PictureKind::histogram;
  Selection selection;
  Look look;

  bool operator==(const PictureSpec&) const = default;
};

enum class Streams : std::uint8_t {
  continued,  // Launch follows launch.
  restarted,  // Each frame is launch 0 of a fresh, unrelated seed.
};

inline constexpr std::size_t max_pictures = 4;
inline constexpr std::string_view automatic_reference = "auto";
inline constexpr std::string_view no_reference = "none";

// One experiment as a plain value. Widgets, flags, lessons and saved files all make one.
struct Scene {
  std::string kernel;
  std::string reference{automatic_reference};
  RunSettings run;
  std::uint64_t launches = 0;  // 0 never ends.
  Streams streams = Streams::continued;
  std::uint64_t speed = 0;  // Samples a second; 0 is flat out.
  std::vector<PictureSpec> pictures;

  bool operator==(const Scene&) const = default;
};

}  // namespace rngscope
