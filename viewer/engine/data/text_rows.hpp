// Finds the rows of numbers in a text file, between any title, header and footer.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace rngscope {

inline constexpr std::size_t max_data_text_bytes = std::size_t{1} << 30;

struct TextColumn {
  std::string name;  // From the header, or the word before each number.
  bool whole = true;
  bool negative = false;
  int decimals = 0;
};

struct TextRows {
  std::vector<TextColumn> columns;
  // Row by row. Each is a 64-bit integer if its column is whole, and otherwise a double.
  std::vector<std::uint64_t> cells;
  std::vector<std::string> notes;

  std::size_t rows() const { return cells.size() / columns.size(); }
  double value(std::size_t row, std::size_t column) const;
};

// Throws, naming the line, where a row among the others has another form.
TextRows read_text_rows(std::string_view text);

}  // namespace rngscope
