#include "engine/data/text_lines.hpp"

#include <algorithm>
#include <array>
#include <boost/algorithm/string/predicate.hpp>
#include <boost/algorithm/string/replace.hpp>
#include <boost/tokenizer.hpp>
#include <charconv>
#include <regex>
#include <span>

#include "base/text.hpp"
#include "engine/data/number_array.hpp"

namespace rngscope {
namespace {

constexpr auto is_separator = [] {
  std::array<bool, 256> table{};
  for (const unsigned char letter : std::string_view(" \t\r\v\f,;|:=\"'()[]{}")) table[letter] = true;
  return table;
}();

// Enough of each line to tell its format by.
constexpr std::size_t sampled_length = 400;

template <class Number, class... Format>
bool parse_all(std::string_view text, Number& value, Format... format) {
  const auto [end, error] =
      std::from_chars(std::to_address(text.begin()), std::to_address(text.end()), value, format...);
  return error == std::errc{} && end == std::to_address(text.end());
}

std::vector<std::string> matches_in(const std::vector<std::string>& lines, const char* pattern) {
  const std::regex expression(pattern);
  std::vector<std::string> found;
  for (const std::string& line : lines)
    found.insert(found.end(), std::sregex_token_iterator(line.begin(), line.end(), expression), {});
  return found;
}

bool any_matches(const std::vector<std::string>& texts, const char* pattern) {
  const std::regex expression(pattern);
  return std::ranges::any_of(texts,
                             [&](const std::string& text) { return std::regex_search(text, expression); });
}

// Words printed with %08x have no 0x, but most of them have a letter that a decimal number cannot.
bool is_bare_hexadecimal(const std::vector<std::string>& lines) {
  const std::vector<std::string> fields = matches_in(lines, R"(\b[0-9a-fA-F]{4,16}\b)");
  const auto lettered = std::ranges::count_if(fields, [](const std::string& field) {
    return field.find_first_of("abcdfABCDF") != std::string::npos &&
           field.find_first_of("0123456789") != std::string::npos;
  });
  return 2 * static_cast<std::size_t>(lettered) > std::max(fields.size(), lines.size());
}

}  // namespace

TextFormat::TextFormat(const std::vector<std::string_view>& lines) {
  // The later lines, which are past any title.
  std::vector<std::string> sample;
  for (const std::string_view line : std::span(lines).last((lines.size() + 1) / 2)) {
    const std::size_t whole_fields =
        line.size() > sampled_length ? line.find_last_of(" \t;", sampled_length) : line.size();
    if (!trim(line).empty()) sample.emplace_back(line.substr(0, std::min(whole_fields, sampled_length)));
  }
  hexadecimal_ = is_bare_hexadecimal(sample);

  std::vector<std::string> with_comma = matches_in(sample, R"("-?[\d.]*\d,\d[\d.,eE+-]*")");
  only_in_quotes_ = !with_comma.empty();
  if (!only_in_quotes_) {
    with_comma = matches_in(sample, R"(-?[\d.]*\d,\d[\d.,]*)");
    // Between whole numbers a comma is never followed by a needless zero, nor does it come after -0.
    const bool in_numbers =
        any_matches(sample, R"(\d *[;\t] *[-\d])") ||
        (!any_matches(with_comma, R"(,.*[,.]|\.)") && any_matches(with_comma, R"(,0\d|^-0,)"));
    if (!in_numbers) return;
  }
  if (with_comma.empty()) return;
  if (any_matches(with_comma, R"(,.*[,.])")) {
    comma_ = Comma::thousands;
  } else if (any_matches(with_comma, R"(^"?-?(0|\d{4,}),|\.\d+,|,(\d{1,2}|\d{4,})(\D|$))")) {
    comma_ = Comma::decimal_point;
  } else {
    throw DataQuestion(
        "the comma in {} could be a decimal point or mark thousands; save the numbers with a point, "
        "or with no thousands separator",
        with_comma.front());
  }
}

std::size_t TextFormat::field_end(std::string_view text, std::size_t start, bool quoted) const {
  const bool comma_in_numbers = comma_ != Comma::separator && (quoted || !only_in_quotes_);
  const auto is_digit_at = [&](std::size_t at) {
    return at < text.size() && text[at] >= '0' && text[at] <= '9';
  };
  std::size_t end = start;
  while (end < text.size() &&
         (!is_separator[static_cast<unsigned char>(text[end])] ||
          (comma_in_numbers && text[end] == ',' && is_digit_at(end - 1) && is_digit_at(end + 1))))
    ++end;
  return end;
}

bool TextFormat::read_number(std::string_view field, TextNumber& number) const {
  std::string respelled;
  if (field.starts_with("−") || (comma_ != Comma::separator && field.find(',') != std::string_view::npos)) {
    respelled = boost::replace_all_copy(std::string(field), "−", "-");
    if (field.find(',') != std::string_view::npos) std::erase(respelled, decimal_comma() ? '.' : ',');
    std::ranges::replace(respelled, ',', '.');
    field = respelled;
  }
  if (field.starts_with('+')) field.remove_prefix(1);
  const bool prefixed = field.starts_with("0x") || field.starts_with("0X");
  const bool negative = field.starts_with('-');
  if (prefixed || hexadecimal_) {
    number.is_whole = parse_all(field.substr(prefixed ? 2 : 0), number.whole, 16);
  } else if (const std::size_t point = field.find('.'); point == std::string_view::npos) {
    number.is_whole = parse_all(field.substr(negative ? 1 : 0), number.whole, 10);
  } else if (field.find_first_of("eE", point) == std::string_view::npos) {
    number.decimals = static_cast<int>(field.size() - point - 1);
  }
  if (!number.is_whole) {
    if (parse_all(field, number.value)) return true;
    number.whole = boost::iequals(field, "true") ? 1 : 0;
    number.is_whole = number.whole == 1 || boost::iequals(field, "false");
  }
  number.value = static_cast<double>(number.whole) * (negative ? -1 : 1);
  if (negative) number.whole = -number.whole;
  return number.is_whole;
}

void TextFormat::read(std::string_view text, TextLine& line) const {
  line.numbers.clear();
  line.words.clear();
  std::string_view label;
  bool quoted = false;
  for (std::size_t at = 0; at < text.size();) {
    if (is_separator[static_cast<unsigned char>(text[at])]) {
      quoted ^= text[at++] == '"';
      continue;
    }
    const std::string_view field = text.substr(at, field_end(text, at, quoted) - at);
    at += field.size();
    if (field == "#" || field == "//" ||
        (field.starts_with('#') && line.numbers.empty() && line.words.empty()))
      break;
    if (TextNumber number{.label = label}; read_number(field, number)) {
      line.numbers.push_back(number);
      label = {};
    } else {
      // Labels such as t0 and t1 are the same word.
      std::ranges::copy_if(field, std::back_inserter(line.words),
                           [](char letter) { return letter < '0' || letter > '9'; });
      line.words += ' ';
      label = field;
    }
  }
}

std::vector<std::string> column_names(std::string_view text) {
  const std::size_t at = text.find_first_of(";\t");
  const char delimiter = at != std::string_view::npos               ? text[at]
                         : text.find(',') != std::string_view::npos ? ','
                                                                    : ' ';
  const std::string row(trim(text.substr(text.starts_with('#') ? 1 : 0)));
  std::vector<std::string> names;
  for (const std::string& cell :
       boost::tokenizer(row, boost::escaped_list_separator<char>('\0', delimiter, '"'))) {
    if (delimiter != ' ' || !cell.empty()) names.emplace_back(trim(cell));
  }
  return names;
}

}  // namespace rngscope
