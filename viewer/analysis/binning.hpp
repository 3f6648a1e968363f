// Sorts a sample into one of at most 256 cells. Both back ends run this same code.
#pragma once

#include <bit>
#include <cmath>
#include <cstdint>
#include <vector>

#include "engine/samples.hpp"

namespace rngscope {

inline constexpr std::uint32_t max_cells = 256;

// Cells for samples that break the promise.
inline constexpr std::uint32_t cell_below = max_cells;
inline constexpr std::uint32_t cell_above = max_cells + 1;
inline constexpr std::uint32_t cell_not_a_number = max_cells + 2;
inline constexpr std::uint32_t single_cells = max_cells + 4;

// A float's rounding favours some values in the 24th binary place, so only 23 are read as bits.
inline constexpr int uniform_bits = 23;
// A normal is read in two's complement with 16 binary places; by symmetry every bit is fair.
inline constexpr int normal_bits = 20;
inline constexpr float normal_edge = 4;

// The four promises, and one bit of any of them.
enum class Reading : std::uint8_t { bits, uniform, integers, normal, one_bit };

struct Binning {
  Promise promise = Promise::bits;
  std::uint32_t range = 0;
  int bit = -1;
  std::uint32_t cells = max_cells;
  std::uint32_t width = 1;       // Integers in each cell but the last.
  std::uint64_t reciprocal = 0;  // 2^56 / width, rounded up: exact for values below 256 * width.

  Binning() = default;
  Binning(Promise promised, std::uint32_t integer_range, int chosen_bit);

  int bits() const;  // How many can be chosen.
  std::vector<double> probabilities() const;
  double chance_of_one(int of_bit) const { return Binning(promise, range, of_bit).probabilities()[1]; }
  // How far a float's rounding alone can move the probability of `cell`.
  double rounding_slack(std::uint32_t cell) const;
  // Where `cell` starts on a picture's axis; `cells` gives the end of the last.
  double edge(std::uint32_t cell) const;
  bool whole_numbers() const { return bit >= 0 || promise == Promise::integers; }

  RNGSCOPE_ANYWHERE Reading reading() const {
    return bit >= 0 ? Reading::one_bit : static_cast<Reading>(promise);
  }

  template <Reading How>
  RNGSCOPE_ANYWHERE bool valid(std::uint32_t word) const {
    if constexpr (How == Reading::bits)
      return true;
    else if constexpr (How == Reading::uniform)
      return word <= 0x3f800000 || word == 0x80000000;
    else if constexpr (How == Reading::integers)
      return word < range;
    else if constexpr (How == Reading::normal)
      return (word & 0x7fffffff) < 0x7f800000;
    else
      return valid(word);
  }

  RNGSCOPE_ANYWHERE bool valid(std::uint32_t word) const {
    return promise == Promise::uniform    ? valid<Reading::uniform>(word)
           : promise == Promise::integers ? valid<Reading::integers>(word)
           : promise == Promise::normal   ? valid<Reading::normal>(word)
                                          : true;
  }

  // A valid sample as a whole number of `bits()` bits.
  RNGSCOPE_ANYWHERE std::uint32_t fixed_point(std::uint32_t word) const {
    const auto value = std::bit_cast<float>(word);
    if (promise == Promise::uniform) return scaled(value, 1 << uniform_bits);
    if (promise == Promise::normal) return centred(value * (1 << 16), 1 << normal_bits);
    return word;
  }

  // The cell of a valid sample.
  template <Reading How>
  RNGSCOPE_ANYWHERE std::uint32_t cell(std::uint32_t word) const {
    if constexpr (How == Reading::bits)
      return word >> 24;
    else if constexpr (How == Reading::uniform)
      return scaled(std::bit_cast<float>(word), max_cells);
    else if constexpr (How == Reading::integers)
      return static_cast<std::uint32_t>(word * reciprocal >> 56);
    else if constexpr (How == Reading::normal)
      return centred(std::bit_cast<float>(word) * (max_cells / (2 * normal_edge)), max_cells);
    else
      return fixed_point(word) >> bit & 1;
  }

  // The cell of to - from, wrapped or scaled so that independent samples keep the promise.
  template <Reading How>
  RNGSCOPE_ANYWHERE std::uint32_t difference_cell(std::uint32_t from, std::uint32_t to) const {
    const auto a = std::bit_cast<float>(from);
    const auto b = std::bit_cast<float>(to);
    if constexpr (How == Reading::bits)
      return cell<How>(to - from);
    else if constexpr (How == Reading::uniform)
      return (scaled(b, 1 << 24) - scaled(a, 1 << 24)) >> 16 & 0xff;
    else if constexpr (How == Reading::integers)
      return cell<How>(to - from + (to < from ? range : 0));
    else if constexpr (How == Reading::normal)
      return cell<How>(std::bit_cast<std::uint32_t>((b - a) * 0.70710678F));
    else
      return cell<How>(from) ^ cell<How>(to);
  }

  RNGSCOPE_ANYWHERE std::uint32_t guard_cell(std::uint32_t invalid_word) const {
    const bool is_float = is_real(promise);
    if (is_float && (invalid_word & 0x7fffffff) > 0x7f800000) return cell_not_a_number;
    // With a range past 2^31, a set top bit is no sign of a negative int.
    return invalid_word >> 31 != 0 && (is_float || range <= 1U << 31) ? cell_below : cell_above;
  }

  // The sample as the kernel wrote it.
  RNGSCOPE_ANYWHERE double value(std::uint32_t word) const {
    if (is_real(promise)) return std::bit_cast<float>(word);
    if (!valid(word) && guard_cell(word) == cell_below) return static_cast<std::int32_t>(word);
    return word;
  }

  // Where a valid sample lies on a picture's axis.
  RNGSCOPE_ANYWHERE double position(std::uint32_t word) const {
    return bit >= 0 ? cell<Reading::one_bit>(word) : value(word) * (promise == Promise::bits ? 0x1p-32 : 1);
  }

  // A valid sample as a fraction from 0 to 1, evenly spread if the promise is kept.
  RNGSCOPE_ANYWHERE double fraction(std::uint32_t word) const {
    if (promise == Promise::normal) return erfc(-value(word) * 0.7071067811865476) / 2;
    return promise == Promise::integers ? (word + 0.5) / range : position(word);
  }

 private:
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
    case Reading::normal: return use.template operator()<Reading::normal>();
    case Reading::one_bit: return use.template operator()<Reading::one_bit>();
  }
}

}  // namespace rngscope
