// Splits lines of text into numbers and words, as printf and spreadsheets write them.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace rngscope {

struct TextNumber {
  double value = 0;
  std::uint64_t whole = 0;  // Exact, with its sign extended, if `is_whole`.
  bool is_whole = false;    // It was written with digits alone.
  int decimals = 0;         // Digits after the point, unless it has an exponent.
  std::string_view label;   // The word before it, or nothing.
};

struct TextLine {
  std::vector<TextNumber> numbers;
  std::string words;  // All that is neither a number nor a separator.
};

// How one file writes its numbers.
class TextFormat {
 public:
  // Works it out from the first lines. Throws if a comma could mean either a decimal point or thousands.
  explicit TextFormat(const std::vector<std::string_view>& lines);

  void read(std::string_view text, TextLine& line) const;

  bool decimal_comma() const { return comma_ == Comma::decimal_point; }

 private:
  enum class Comma : std::uint8_t { separator, decimal_point, thousands };

  std::size_t field_end(std::string_view text, std::size_t start, bool quoted) const;
  bool read_number(std::string_view field, TextNumber& number) const;

  Comma comma_ = Comma::separator;  // What it means inside a number.
  bool only_in_quotes_ = false;     // Outside quotes it still separates.
  bool hexadecimal_ = false;
};

// The cells of a row of column names.
std::vector<std::string> column_names(std::string_view text);

}  // namespace rngscope
