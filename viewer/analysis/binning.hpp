// Sorts a sample into one of at most 256 cells. Both back ends run this same code.
#pragma once

#include <bit>
#include <cmath>
#include <cstdint>

#include "engine/samples.hpp"
#include "promise/promise.hpp"

namespace rngscope {

inline constexpr std::uint32_t max_cells = 256;

// Cells for samples that break the promise.
inline constexpr std::uint32_t cell_below = max_cells;
inline constexpr std::uint32_t cell_above = max_cells + 1;
inline constexpr std::uint32_t cell_not_a_number = max_cells + 2;
inline constexpr std::uint32_t single_cells = max_cells + 4;

// A float's rounding favours some values in the 24th binary place, so only 23 are read as bits.
inline constexpr int uniform_bits = 23;
// Other real numbers are read as a fixed-point number that covers twice the histogram's width.
inline constexpr int real_bits = 20;
// The top bits of either give up to 65,536 fine cells.
inline constexpr int fine_bits = 16;

// How a word is turned into a cell. Fair bits and the uniform from 0 to 1 have quick ways of their own.
enum class Reading : std::uint8_t { bits, uniform, integers, reals, one_bit };

struct Binning {
  Reading kind = Reading::bits;  // Never one_bit.
  int bit = -1;
  std::uint32_t cells = max_cells;
  bool flat = true;  // Every value is as likely as any other.

  // Whole numbers are counted by their index, from 0 for the lowest. Where a tail has no end, the
  // first and the last cell hold all of it.
  std::int64_t lowest = 0;
  std::uint32_t last_index = ~0U;
  std::uint32_t first_shown = 0, last_shown = 0;
  std::uint32_t width = 1;       // Indices in each cell but the last.
  std::uint64_t reciprocal = 0;  // 2^56 / width, rounded up: exact for values below 256 * width.

  // Real numbers from `low` to `high` keep the promise. `scale` is cells to the unit.
  float low = 0, high = 1;
  float centre = 0.5, scale = max_cells;
  bool logarithmic = false;

  // Fine cells cover these values of fixed_point.
  std::uint32_t first_fine = 0, last_fine = ~0U;
  int fine_shift = 32 - fine_bits;

  Binning() = default;
  Binning(const Promise& promise, int chosen_bit);

  int bits() const;  // How many can be chosen.
  // Where `cell` starts on a picture's axis; `cells` gives the end of the last.
  double edge(std::uint32_t cell) const;
  bool whole_numbers() const { return bit >= 0 || kind == Reading::integers; }
  std::uint32_t fine_cells() const { return ((last_fine - first_fine) >> fine_shift) + 1; }

  // The smallest value, as the kernel writes it, in a cell or a fine cell other than the first.
  double first_value_in(std::uint32_t cell) const;
  double first_value_in_fine(std::uint32_t fine) const;

  RNGSCOPE_ANYWHERE Reading reading() const { return bit >= 0 ? Reading::one_bit : kind; }
  RNGSCOPE_ANYWHERE bool holds_floats() const { return kind == Reading::uniform || kind == Reading::reals; }
  RNGSCOPE_ANYWHERE std::uint32_t index(std::uint32_t word) const {
    return word - static_cast<std::uint32_t>(lowest);
  }

  template <Reading How>
  RNGSCOPE_ANYWHERE bool valid(std::uint32_t word) const {
    if constexpr (How == Reading::bits)
      return true;
    else if constexpr (How == Reading::uniform)
      return word <= 0x3f800000 || word == 0x80000000;
    else if constexpr (How == Reading::integers)
      return index(word) <= last_index;
    else if constexpr (How == Reading::reals)
      // Without a branch.
      return (unsigned{std::bit_cast<float>(word) >= low} & unsigned{std::bit_cast<float>(word) <= high}) !=
             0;
    else
      return valid(word);
  }

  RNGSCOPE_ANYWHERE bool valid(std::uint32_t word) const {
    return kind == Reading::uniform    ? valid<Reading::uniform>(word)
           : kind == Reading::integers ? valid<Reading::integers>(word)
           : kind == Reading::reals    ? valid<Reading::reals>(word)
                                       : true;
  }

  // A valid sample as a whole number of `bits()` bits.
  RNGSCOPE_ANYWHERE std::uint32_t fixed_point(std::uint32_t word) const {
    if (kind == Reading::uniform) return scaled(std::bit_cast<float>(word), 1 << uniform_bits);
    if (kind == Reading::reals)
      return centred(in_cells(word) * (float{1 << real_bits} / (2 * max_cells)), 1 << real_bits);
    return index(word);
  }

  RNGSCOPE_ANYWHERE std::uint32_t fine_cell(std::uint32_t fixed) const {
    return (clamped(fixed, first_fine, last_fine) - first_fine) >> fine_shift;
  }

  // The cell of a valid sample.
  template <Reading How>
  RNGSCOPE_ANYWHERE std::uint32_t cell(std::uint32_t word) const {
    if constexpr (How == Reading::bits)
      return word >> 24;
    else if constexpr (How == Reading::uniform)
      return scaled(std::bit_cast<float>(word), max_cells);
    else if constexpr (How == Reading::integers)
      return cell_of_index(clamped(index(word), first_shown, last_shown) - first_shown);
    else if constexpr (How == Reading::reals)
      return centred(in_cells(word), max_cells);
    else
      return fixed_point(word) >> bit & 1;
  }

  // The cell of to - from, wrapped round. Flat samples then stay flat. For the others it is the
  // difference of their cells, with no difference in the middle.
  template <Reading How>
  RNGSCOPE_ANYWHERE std::uint32_t difference_cell(std::uint32_t from, std::uint32_t to) const {
    if constexpr (How == Reading::bits) {
      return cell<How>(to - from);
    } else if constexpr (How == Reading::uniform) {
      return (scaled(std::bit_cast<float>(to), 1 << 24) - scaled(std::bit_cast<float>(from), 1 << 24)) >> 16 &
             0xff;
    } else if constexpr (How == Reading::one_bit) {
      return cell<How>(from) ^ cell<How>(to);
    } else {
      if (How == Reading::integers && flat)
        return cell_of_index(to - from + (index(to) < index(from) ? last_index + 1 : 0));
      const std::uint32_t shifted = cell<How>(to) + cells / 2;
      const std::uint32_t step = shifted + (shifted < cell<How>(from) ? cells : 0) - cell<How>(from);
      return step < cells ? step : step - cells;
    }
  }
  bool centres_differences() const {
    return reading() == Reading::reals || (reading() == Reading::integers && !flat);
  }

  RNGSCOPE_ANYWHERE std::uint32_t guard_cell(std::uint32_t invalid_word) const {
    if (holds_floats()) {
      if ((invalid_word & 0x7fffffff) > 0x7f800000) return cell_not_a_number;
      return std::bit_cast<float>(invalid_word) < low ? cell_below : cell_above;
    }
    // With more than 2^31 values, a set top bit is no sign of a negative int.
    return index(invalid_word) >> 31 != 0 && last_index < 1U << 31 ? cell_below : cell_above;
  }

  // The sample as the kernel wrote it.
  RNGSCOPE_ANYWHERE double value(std::uint32_t word) const {
    if (holds_floats()) return std::bit_cast<float>(word);
    const bool below = !valid(word) && guard_cell(word) == cell_below;
    return static_cast<double>(lowest + index(word) - (below ? std::int64_t{1} << 32 : 0));
  }

  // Where a valid sample lies on a picture's axis.
  RNGSCOPE_ANYWHERE double position(std::uint32_t word) const {
    if (bit >= 0) return cell<Reading::one_bit>(word);
    return logarithmic ? coordinate(word) : value(word) * (kind == Reading::bits ? 0x1p-32 : 1);
  }

 private:
  RNGSCOPE_ANYWHERE float coordinate(std::uint32_t word) const {
    const auto number = std::bit_cast<float>(word);
    return logarithmic ? logf(number > 1e-37F ? number : 1e-37F) : number;
  }
  RNGSCOPE_ANYWHERE float in_cells(std::uint32_t word) const { return (coordinate(word) - centre) * scale; }
  RNGSCOPE_ANYWHERE std::uint32_t cell_of_index(std::uint32_t shown) const {
    return static_cast<std::uint32_t>(shown * reciprocal >> 56);
  }
  double value_at(double cells_from_centre) const;

  static RNGSCOPE_ANYWHERE std::uint32_t clamped(std::uint32_t number, std::uint32_t least,
                                                 std::uint32_t most) {
    number = number > least ? number : least;
    return number < most ? number : most;
  }

  // floor(value * count), with 1 counted in the last step.
  static RNGSCOPE_ANYWHERE std::uint32_t scaled(float value, std::uint32_t count) {
    const float stretched = value * static_cast<float>(count);
    const auto last = static_cast<float>(count - 1);
    return static_cast<std::int32_t>(stretched < last ? stretched : last);
  }

  // floor(value) + count / 2, with the tails counted in the end steps.
  static RNGSCOPE_ANYWHERE std::uint32_t centred(float value, std::int32_t count) {
    const float half = static_cast<float>(count) / 2;
    value = value > -half ? value : -half;
    value = value < half - 1 ? value : half - 1;
    const auto truncated = static_cast<std::int32_t>(value);
    return truncated - (static_cast<float>(truncated) > value ? 1 : 0) + count / 2;
  }
};

// Calls `use` with the binning's Reading as its template argument.
template <class Use>
void with_reading(const Binning& binning, Use use) {
  switch (binning.reading()) {
    case Reading::bits: return use.template operator()<Reading::bits>();
    case Reading::uniform: return use.template operator()<Reading::uniform>();
    case Reading::integers: return use.template operator()<Reading::integers>();
    case Reading::reals: return use.template operator()<Reading::reals>();
    case Reading::one_bit: return use.template operator()<Reading::one_bit>();
  }
}

}  // namespace rngscope
