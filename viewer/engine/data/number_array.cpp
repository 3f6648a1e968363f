#include "engine/data/number_array.hpp"

#include <algorithm>
#include <bit>
#include <boost/endian/conversion.hpp>
#include <cstring>

#include "rngscope/mix.hpp"

namespace rngscope {
namespace {

template <class Unsigned>
std::uint64_t load(const char* at, const ItemType& type) {
  Unsigned value = 0;
  std::memcpy(&value, at, sizeof value);
  if (type.big_endian) value = boost::endian::endian_reverse(value);
  return type.kind == 'i' ? static_cast<std::uint64_t>(static_cast<std::make_signed_t<Unsigned>>(value))
                          : value;
}

}  // namespace

std::string ItemType::name() const {
  if (kind == 'b') return "bool";
  return fmt::format("{}{}", kind == 'f' ? "float" : kind == 'u' ? "uint" : "int", 8 * bytes);
}

std::uint64_t NumberArray::raw(std::uint64_t item) const {
  const char* const at = data + item * type.bytes;
  switch (type.bytes) {
    case 1: return load<std::uint8_t>(at, type);
    case 2: return load<std::uint16_t>(at, type);
    case 4: return load<std::uint32_t>(at, type);
    default: return load<std::uint64_t>(at, type);
  }
}

double NumberArray::real(std::uint64_t item) const {
  if (type.kind == 'i') return static_cast<double>(static_cast<std::int64_t>(raw(item)));
  if (type.kind != 'f') return static_cast<double>(raw(item));
  switch (type.bytes) {
    case 2: return static_cast<double>(std::bit_cast<_Float16>(static_cast<std::uint16_t>(raw(item))));
    case 4: return std::bit_cast<float>(static_cast<std::uint32_t>(raw(item)));
    case 8: return std::bit_cast<double>(raw(item));
    default: {
      long double extended = 0;
      std::memcpy(&extended, data + item * type.bytes, sizeof extended);
      return static_cast<double>(extended);
    }
  }
}

std::vector<std::uint64_t> NumberArray::spread_items(std::uint64_t most) const {
  // One from each stretch, at a random place in it, so that no period in the data is followed.
  const std::uint64_t stretch = (items + most - 1) / most;
  std::vector<std::uint64_t> chosen;
  for (std::uint64_t start = 0; start < items; start += stretch)
    chosen.push_back(start + mix(start) % std::min(stretch, items - start));
  return chosen;
}

}  // namespace rngscope
