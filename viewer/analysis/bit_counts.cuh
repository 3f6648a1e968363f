// How often each bit of some words is set: what the bits and avalanche pictures share.
#pragma once

#include <algorithm>

#include "analysis/for_each.cuh"
#include "analysis/labels.hpp"
#include "analysis/raster.hpp"
#include "analysis/statistics.hpp"

namespace rngscope {

namespace bit_counts {

inline constexpr int stride = 33;  // 32 bits, then the number of words.
inline constexpr int batch = 128;

// `Words` gives word(column, index, value), which is false where there is none.
template <class Words>
struct Count {
  Words words;
  std::int64_t first_column;
  std::uint64_t* counts;

  RNGSCOPE_ANYWHERE void operator()(std::int64_t batch_number, std::int64_t column) const {
    // Eight sums of four bytes count all 32 bits at once.
    std::uint32_t sums[8] = {};
    std::uint32_t total = 0;
    for (std::int64_t index = batch_number * batch; index < (batch_number + 1) * batch; ++index) {
      std::uint32_t word = 0;
      total += words(column, index, word) ? 1 : 0;
      for (int shift = 0; shift < 8; ++shift) sums[shift] += word >> shift & 0x01010101;
    }
    for (int bit = 0; bit < stride && total != 0; ++bit) {
      const std::uint32_t count = bit < 32 ? sums[bit % 8] >> bit / 8 * 8 & 0xff : total;
      add_shared(counts[(first_column + column) * stride + bit], count);
    }
  }
};

struct Shade {
  const std::uint64_t* counts;
  double chances[32];
  std::int64_t columns;
  double* shares;
  float* shades;

  RNGSCOPE_ANYWHERE void operator()(std::int64_t column, std::int64_t bit) const {
    const auto ones = static_cast<double>(counts[column * stride + bit]);
    const auto total = static_cast<double>(counts[column * stride + 32]);
    shares[bit * columns + column] = total > 0 ? ones / total : NAN;
    shades[bit * columns + column] =
        total > 0 ? static_cast<float>(binomial_sigmas(ones, total, chances[bit])) : NAN;
  }
};

}  // namespace bit_counts

// Counts for each bit in each of several columns, which are draws or flipped input bits.
class BitCounts {
 public:
  BitCounts(Backend backend, std::int64_t columns)
      : counts_(backend, columns * bit_counts::stride), backend_(backend), columns_(columns) {}

  template <class Words>
  void add(const Words& words, std::int64_t first_column, std::int64_t columns, std::int64_t length) const {
    using bit_counts::batch;
    for_each(backend_, (length + batch - 1) / batch, columns,
             bit_counts::Count<Words>{words, first_column, counts_.data()}, batch);
  }

  // Fills in the raster for the figure's axes; `chances` are those of each bit being set.
  void draw(Figure& figure, const std::vector<double>& chances, std::string value_name) const {
    const auto bits = static_cast<int>(chances.size());
    figure.raster = make_raster(backend_, Raster::Scale::sigmas, figure.x, static_cast<int>(columns_),
                                figure.y, bits, {std::move(value_name)});
    bit_counts::Shade shade{
        counts_.data(), {}, columns_, figure.raster.values.data(), figure.raster.shades.data()};
    std::ranges::copy(chances, shade.chances);
    for_each(backend_, columns_, bits, shade);
    figure.caption += "\n" + furthest_note(figure.raster);
  }

 private:
  Buffer<std::uint64_t> counts_;
  Backend backend_;
  std::int64_t columns_;
};

}  // namespace rngscope
