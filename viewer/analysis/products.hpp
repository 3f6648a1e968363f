// The sums behind a correlation picture. They are whole numbers, so both back ends agree exactly.
#pragma once

#include <cstdint>

#include "engine/samples.hpp"
#include "scene/scene.hpp"

namespace rngscope {

// A sample's cell, doubled and centred on zero.
using Level = std::int16_t;

struct Products {
  std::int64_t of_pairs = 0;  // The sum of a * b.
  std::int64_t of_members =
      0;  // The sum of a + b. Left out for thread by thread, where rows' own sums give it.
};

// Thread by thread, cells are worked out in squares, so that each level read is used several times.
// The levels are padded with rows of zeros to whole squares.
inline constexpr int square_side = 4;

struct Square {
  int pairs[square_side][square_side]{};  // By y, then x.

  RNGSCOPE_ANYWHERE void add(const Level* first, const Level* second, int pitch) {
    for (int y = 0; y < square_side; ++y) {
      for (int x = 0; x < square_side; ++x) pairs[y][x] += first[x * pitch] * second[y * pitch];
    }
  }
};

// Which levels one cell of the picture multiplies: `rows` runs of `length`, a pitch apart.
struct Overlap {
  int first = 0;
  int second = 0;
  int rows = 0;
  int length = 0;
};

// Levels lie in `rows` rows of `pitch`: a row for each thread in a picture of thread by thread, and
// otherwise for each draw.
struct ProductJob {
  CorrelationAxes axes = CorrelationAxes::lags;
  int rows = 0;
  int pitch = 0;
  int width = 0;
  int height = 0;
  bool mirrored = false;  // Samples are their own partners, so half of the cells repeat the others.
  const Level* first = nullptr;
  const Level* second = nullptr;
  Products* sums = nullptr;  // For each cell.

  RNGSCOPE_ANYWHERE int first_thread_lag() const {
    return axes == CorrelationAxes::lags ? -(width / 2) : mirrored ? 1 : 0;
  }

  // The cell that holds this one's sums, or -1 where samples would meet themselves.
  RNGSCOPE_ANYWHERE int keeper(int x, int y) const {
    const int cell = y * width + x;
    if (!mirrored || axes == CorrelationAxes::draws) return cell;
    const int mirror = axes == CorrelationAxes::threads ? x * width + y : width * height - 1 - cell;
    return mirror == cell ? -1 : mirror < cell ? mirror : cell;
  }

  RNGSCOPE_ANYWHERE Overlap overlap(int x, int y) const {
    if (axes == CorrelationAxes::threads) return {x * pitch, y * pitch, 1, pitch};
    const int lag = first_thread_lag() + x;
    if (axes == CorrelationAxes::draws) return {y * pitch, y * pitch + lag, 1, pitch - lag};
    const int rise = y - height / 2;
    const int start = (rise < 0 ? -rise : 0) * pitch + (lag < 0 ? -lag : 0);
    return {start, start + rise * pitch + lag, rows - (rise < 0 ? -rise : rise),
            pitch - (lag < 0 ? -lag : lag)};
  }

  // Whether any cell of the square with this corner keeps its own sums.
  RNGSCOPE_ANYWHERE bool needs_square(int x, int y) const { return x < width && (!mirrored || x >= y); }

  RNGSCOPE_ANYWHERE void add_pairs(int x, int y, int pairs) const {
    if (x < width && y < height) sums[y * width + x].of_pairs += pairs;
  }

  // Adds every `stride`th product from `start` on. Windows are small enough for the sums to fit 32 bits.
  RNGSCOPE_ANYWHERE void multiply(const Overlap& overlap, int start, int stride, int& pairs,
                                  int& members) const {
    for (int row = 0; row < overlap.rows; ++row) {
      const Level* const a = first + overlap.first + row * pitch;
      const Level* const b = second + overlap.second + row * pitch;
      RNGSCOPE_UNROLL
      for (int at = start; at < overlap.length; at += stride) {
        pairs += a[at] * b[at];
        members += static_cast<Level>(a[at] + b[at]);
      }
    }
  }
};

void add_products_on_cpu(const ProductJob& job);
void add_products_on_gpu(const ProductJob& job);

}  // namespace rngscope
