#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "base/error.hpp"

namespace rngscope {

// Thrown when a file can be read in more than one way. The message names the flag that answers it.
struct DataQuestion : Error {
  using Error::Error;
};

struct ItemType {
  char kind = 'u';  // As NumPy has it: 'u', 'i', 'f' or 'b'.
  unsigned bytes = 4;
  bool big_endian = false;

  std::string name() const;  // "float32"
};

// The numbers of a data file, whatever its format.
struct NumberArray {
  ItemType type;
  std::vector<std::uint64_t> shape;
  bool fortran_order = false;
  std::uint64_t items = 0;
  const char* data = nullptr;
  std::shared_ptr<const void> owner;  // Of `data`.

  std::string order;               // Of the axes, as --order takes it, if the file says.
  int printed_decimals = 0;        // Of a text file, counting zeros at the end.
  std::vector<std::string> notes;  // What was assumed.

  // A whole number, with its sign extended. For a float, its bits.
  std::uint64_t raw(std::uint64_t item) const;
  double real(std::uint64_t item) const;

  // Up to `most` items, spread evenly over the array.
  std::vector<std::uint64_t> spread_items(std::uint64_t most) const;
};

}  // namespace rngscope
