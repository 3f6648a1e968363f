#include "engine/data/raw_words.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <set>

#include "base/text.hpp"

namespace rngscope {
namespace {

constexpr std::array<ItemType, 11> raw_types{{{'u', 1},
                                              {'u', 2},
                                              {'u', 4},
                                              {'u', 8},
                                              {'i', 1},
                                              {'i', 2},
                                              {'i', 4},
                                              {'i', 8},
                                              {'f', 2},
                                              {'f', 4},
                                              {'f', 8}}};

NumberArray read_as(std::string_view file, ItemType type) {
  const std::uint64_t items = file.size() / type.bytes;
  return {.type = type, .shape = {items}, .items = items, .data = std::to_address(file.begin())};
}

bool nearly_all(const NumberArray& array, const auto& holds) {
  const std::vector<std::uint64_t> items = array.spread_items(4096);
  return 100 * static_cast<std::size_t>(std::ranges::count_if(items, holds)) >= 98 * items.size();
}

// Random bits read as floats have any exponent at all, and small whole numbers the very lowest.
bool holds_ordinary_floats(const NumberArray& array) {
  const auto ordinary = [&](std::uint64_t item) {
    return std::abs(array.real(item)) > 1e-12 && std::abs(array.real(item)) < 1e12;
  };
  return nearly_all(array, [&](std::uint64_t item) { return ordinary(item) || array.real(item) == 0; }) &&
         std::ranges::any_of(array.spread_items(4096), ordinary);
}

// The upper half of each item only repeats the sign of the lower.
bool holds_small_integers(const NumberArray& array) {
  return nearly_all(array, [&](std::uint64_t item) {
    const std::int64_t upper = static_cast<std::int64_t>(array.raw(item)) >> 4 * array.type.bytes;
    return upper == 0 || upper == -1;
  });
}

// Doubles that were once floats end in zeros, and floats read two at a time make ordinary doubles.
bool holds_floats_and_not_doubles(const NumberArray& floats) {
  return holds_ordinary_floats(floats) && !nearly_all(floats, [&](std::uint64_t item) {
           return (floats.raw(item & ~1ULL) & 0x1fffffff) == 0;
         });
}

// Both halves of a word leave out many values of their top byte, as they do when each is an item itself.
bool holds_narrow_items(const NumberArray& words) {
  std::array<std::set<std::uint64_t>, 2> top_bytes;
  const std::vector<std::uint64_t> items = words.spread_items(4096);
  for (const std::uint64_t item : items) {
    for (const int half : {0, 1}) top_bytes[half].insert(words.raw(item) >> (8 + 16 * half) & 0xff);
  }
  return items.size() >= 2048 && top_bytes[0].size() < 200 && top_bytes[1].size() < 200;
}

ItemType guess_type(std::string_view file) {
  const auto fits = [&](ItemType type) { return file.size() % type.bytes == 0; };
  const auto ask = [](std::string_view reason) {
    return DataQuestion("{}; say what they are with --type, such as uint8, int16, float16 or uint32", reason);
  };
  if (!fits({'u', 4})) throw ask("its size is no multiple of 4 bytes, so its numbers are not 32-bit words");
  if (holds_floats_and_not_doubles(read_as(file, {'f', 4}))) return {'f', 4};
  if (fits({'f', 8}) && holds_ordinary_floats(read_as(file, {'f', 8}))) return {'f', 8};
  if (fits({'i', 8}) && holds_small_integers(read_as(file, {'i', 8}))) return {'i', 8};
  if (holds_small_integers(read_as(file, {'i', 4}))) return {'i', 4};
  const NumberArray words = read_as(file, {'u', 4});
  if (holds_narrow_items(words)) throw ask("its numbers seem to be narrower than 32 bits");
  return words.type;
}

}  // namespace

const std::vector<std::string>& raw_type_names() {
  static const std::vector<std::string> names = [] {
    std::vector<std::string> all;
    std::ranges::transform(raw_types, std::back_inserter(all), &ItemType::name);
    all.emplace_back("auto");
    return all;
  }();
  return names;
}

NumberArray read_raw_words(std::string_view file, std::string_view type_name) {
  const std::size_t chosen = find_name("type", type_name, raw_type_names());
  const bool guessed = chosen == raw_types.size();
  NumberArray array = read_as(file, guessed ? guess_type(file) : raw_types[chosen]);
  if (file.size() % array.type.bytes != 0)
    throw Error("its {} are no whole number of {} items", counted(file.size(), "byte"), array.type.name());
  if (guessed)
    array.notes.push_back(fmt::format(
        "The bytes were taken to be little-endian {}; use --type to change that.", array.type.name()));
  return array;
}

}  // namespace rngscope
