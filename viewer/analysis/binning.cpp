#include "analysis/binning.hpp"

#include <algorithm>
#include <bit>
#include <limits>

#include "base/error.hpp"

namespace rngscope {
namespace {

// A picture shows a tail out to where a normal would be at four standard deviations.
const double shown_tail = standard_normal().below(-4);
constexpr double fine_tail = 1e-15;

void fit_to_whole_numbers(Binning& binning, const Distribution& distribution) {
  const auto index_of = [&](double value) {
    return static_cast<std::uint32_t>(std::clamp(value, distribution.lowest(), distribution.highest()) -
                                      distribution.lowest());
  };
  binning.kind = Reading::integers;
  binning.lowest = static_cast<std::int64_t>(distribution.lowest());
  binning.last_index = std::isfinite(distribution.highest()) ? index_of(distribution.highest())
                                                             : std::numeric_limits<std::int32_t>::max();
  binning.last_shown = binning.last_fine = binning.last_index;
  if (distribution.family == Family::poisson || distribution.family == Family::binomial) {
    binning.first_shown = std::min(index_of(distribution.lower_quantile(shown_tail)), binning.last_index - 1);
    binning.last_shown = std::max(index_of(distribution.upper_quantile(shown_tail)), binning.first_shown + 1);
    binning.first_fine = std::min(index_of(distribution.lower_quantile(fine_tail)), binning.first_shown);
    binning.last_fine = std::max(index_of(distribution.upper_quantile(fine_tail)), binning.last_shown);
  }
  binning.width = (binning.last_shown - binning.first_shown) / max_cells + 1;
  binning.cells = (binning.last_shown - binning.first_shown) / binning.width + 1;
  binning.reciprocal = ((std::uint64_t{1} << 56) + binning.width - 1) / binning.width;
  binning.fine_shift =
      std::max(static_cast<int>(std::bit_width(binning.last_fine - binning.first_fine)) - fine_bits, 0);
}

void fit_to_real_numbers(Binning& binning, const Promise& promise) {
  const Distribution& distribution = promise.distribution;
  binning.kind = Reading::reals;
  binning.logarithmic = distribution.family == Family::lognormal;
  const double lowest = distribution.lowest();
  const double highest = distribution.highest();
  double from =
      std::isfinite(lowest) && !binning.logarithmic ? lowest : distribution.lower_quantile(shown_tail);
  double to = std::isfinite(highest) ? highest : distribution.upper_quantile(shown_tail);
  if (binning.logarithmic) from = std::log(from), to = std::log(to);
  binning.centre = static_cast<float>((from + to) / 2);
  binning.scale = static_cast<float>(max_cells / (to - from));
  if (distribution.family == Family::normal) binning.centre = static_cast<float>(distribution.mean());

  // a + (b - a) * u can round to just beyond an end, and so can printing it.
  const double size = std::max({std::abs(lowest), std::abs(highest), highest - lowest});
  const double rounding = distribution.flat()
                              ? promise.precision.binary_step(size) + promise.precision.decimal_step(size) / 2
                              : 0;
  constexpr double largest = std::numeric_limits<float>::max();
  binning.low = static_cast<float>(std::max(lowest - rounding, -largest));
  binning.high = static_cast<float>(std::min(highest + rounding, largest));
}

}  // namespace

Binning::Binning(const Promise& promise, int chosen_bit) : flat(promise.distribution.flat()) {
  const Distribution& distribution = promise.distribution;
  if (distribution == unit_uniform()) {
    kind = Reading::uniform;
  } else if (distribution.continuous()) {
    fit_to_real_numbers(*this, promise);
  } else if (distribution.family != Family::bits) {
    fit_to_whole_numbers(*this, distribution);
  }
  if (holds_floats()) {
    last_fine = (1U << bits()) - 1;
    fine_shift = bits() - fine_bits;
  }
  bit = chosen_bit;
  if (bit >= bits()) throw Error("these samples have bits 0 to {}, so there is no bit {}", bits() - 1, bit);
  if (bit >= 0) cells = 2;
}

int Binning::bits() const {
  switch (kind) {
    case Reading::uniform: return uniform_bits;
    case Reading::reals: return real_bits;
    default: return static_cast<int>(std::bit_width(last_fine));
  }
}

double Binning::edge(std::uint32_t at) const {
  if (bit >= 0) return std::min(at, 2U) - 0.5;
  if (kind == Reading::integers)
    return std::min(first_value_in(at), static_cast<double>(lowest + last_shown + 1)) - 0.5;
  return centre + (at - max_cells / 2.0) / scale;
}

double Binning::value_at(double cells_from_centre) const {
  const double place = centre + cells_from_centre / scale;
  return logarithmic ? std::exp(place) : place;
}

double Binning::first_value_in(std::uint32_t at) const {
  if (kind == Reading::integers) return static_cast<double>(lowest + first_shown + std::int64_t{at} * width);
  return kind == Reading::bits ? std::ldexp(at, 24) : value_at(at - max_cells / 2.0);
}

double Binning::first_value_in_fine(std::uint32_t fine) const {
  if (!holds_floats()) return static_cast<double>(lowest + first_fine + (std::int64_t{fine} << fine_shift));
  const double cells_covered = kind == Reading::uniform ? max_cells : 2 * max_cells;
  return value_at((std::ldexp(fine, -fine_bits) - 0.5) * cells_covered);
}

}  // namespace rngscope
