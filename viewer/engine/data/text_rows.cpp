#include "engine/data/text_rows.hpp"

#include <algorithm>
#include <bit>
#include <map>
#include <optional>

#include "base/error.hpp"
#include "base/text.hpp"
#include "engine/data/text_lines.hpp"

namespace rngscope {
namespace {

constexpr std::size_t sampled_lines = 400;
// More lines than this after the last row are rows that were not understood.
constexpr std::size_t longest_footer = 40;

// Hands out lines that end in \n, \r\n or \r.
class Lines {
 public:
  explicit Lines(std::string_view text)
      : rest_(text), ending_(text.find('\n') == std::string_view::npos ? '\r' : '\n') {}

  std::optional<std::string_view> next() {
    if (rest_.empty()) return std::nullopt;
    const std::string_view line = rest_.substr(0, rest_.find(ending_));
    rest_.remove_prefix(std::min(line.size() + 1, rest_.size()));
    ++number_;
    return line;
  }
  std::size_t number() const { return number_; }

 private:
  std::string_view rest_;
  char ending_;
  std::size_t number_ = 0;
};

std::vector<std::string_view> first_lines(std::string_view text) {
  std::vector<std::string_view> sample;
  Lines lines(text);
  for (auto line = lines.next(); line && sample.size() < sampled_lines; line = lines.next())
    sample.push_back(*line);
  return sample;
}

// What the rows of data have in common: their words, and how many numbers they hold.
using RowForm = std::pair<std::string, std::size_t>;

RowForm commonest_form(const std::vector<std::string_view>& sample, const TextFormat& format) {
  std::map<RowForm, std::size_t> numbers;
  TextLine line;
  for (const std::string_view text : sample) {
    format.read(text, line);
    numbers[{line.words, line.numbers.size()}] += line.numbers.size();
  }
  const auto& [form, count] =
      *std::ranges::max_element(numbers, {}, [](const auto& entry) { return entry.second; });
  if (count == 0) throw Error("it holds no numbers");
  return form;
}

class RowReader {
 public:
  // A list is one column, however many of its numbers stand on each line.
  RowReader(const TextFormat& format, RowForm form, bool as_list)
      : format_(format), form_(std::move(form)), as_list_(as_list) {
    table_.columns.resize(as_list ? 1 : form_.second);
  }

  // Gives nothing if the lines turn out to be a list that was wrapped.
  std::optional<TextRows> read(std::string_view text) && {
    Lines lines(text);
    TextLine line;
    while (const auto next = lines.next()) {
      format_.read(*next, line);
      const bool plain = form_.first.empty() && line.words.empty();
      if (line.numbers.empty() && line.words.empty()) {
        if (table_.cells.empty() && next->starts_with('#')) header_ = *next;
      } else if (line.words == form_.first && (line.numbers.size() == form_.second || (as_list_ && plain))) {
        add_row(line);
        latest_row_ = *next;
      } else if (plain && !table_.cells.empty() && is_wrapped(line, lines)) {
        return std::nullopt;
      } else if (table_.cells.empty()) {
        header_ = *next;
        skipped_numbers_ += line.numbers.empty() ? 0 : 1;
      } else if (trim(*next) != trim(header_) && odd_line_ == 0) {
        odd_line_ = lines.number();
        odd_text_ = trim(*next);
        odd_is_plain_ = line.words.empty();
      }
    }
    if (odd_is_plain_ || (odd_line_ != 0 && lines.number() - odd_line_ > longest_footer)) refuse_odd_line();
    if (odd_line_ != 0)
      table_.notes.push_back(fmt::format("The text from line {} on was left out.", with_commas(odd_line_)));
    if (skipped_numbers_ != 0)
      table_.notes.emplace_back("The lines above the first row of numbers were left out.");
    name_columns();
    return std::move(table_);
  }

 private:
  // A table's rows are all as long, but a list's last line is shorter, and NumPy wraps one at any length.
  bool is_wrapped(const TextLine& line, Lines later) const {
    if (latest_row_.find_first_of(",;\t") == std::string_view::npos && form_.second > 1) return true;
    while (const auto next = later.next()) {
      if (next->find_first_of("0123456789") != std::string_view::npos) return false;
    }
    return line.numbers.size() < form_.second && header_.empty();
  }

  [[noreturn]] void refuse_odd_line() const {
    throw Error("line {} reads {:?}, where the other rows hold {}{}; mend or delete that line",
                with_commas(odd_line_), odd_text_.substr(0, 60), counted(form_.second, "number"),
                form_.first.empty() ? " and no words" : " each");
  }

  void add_row(const TextLine& line) {
    if (odd_line_ != 0) refuse_odd_line();
    for (std::size_t at = 0; at < line.numbers.size(); ++at) {
      const TextNumber& number = line.numbers[at];
      const std::size_t index = as_list_ ? 0 : at;
      TextColumn& column = table_.columns[index];
      if (column.whole && !number.is_whole) make_real(index);
      if (table_.cells.size() < table_.columns.size()) column.name = number.label;
      column.negative |= number.value < 0;
      column.decimals = std::max(column.decimals, number.decimals);
      table_.cells.push_back(column.whole ? number.whole : std::bit_cast<std::uint64_t>(number.value));
    }
  }

  void make_real(std::size_t column) {
    for (std::size_t row = 0; row < table_.rows(); ++row)
      table_.cells[row * table_.columns.size() + column] =
          std::bit_cast<std::uint64_t>(table_.value(row, column));
    table_.columns[column].whole = false;
  }

  void name_columns() {
    const std::vector<std::string> names = column_names(header_);
    // R leaves out the name of its first column, which numbers the rows.
    if (names.size() > table_.columns.size() || names.size() + 1 < table_.columns.size() ||
        !form_.first.empty())
      return;
    for (std::size_t at = 0; at < names.size(); ++at)
      table_.columns[table_.columns.size() - names.size() + at].name = names[at];
  }

  const TextFormat& format_;
  RowForm form_;
  bool as_list_;
  std::string_view latest_row_;
  TextRows table_;
  std::string_view header_;
  std::size_t skipped_numbers_ = 0;
  std::size_t odd_line_ = 0;  // The first after the rows began that is not one of them.
  std::string_view odd_text_;
  bool odd_is_plain_ = false;
};

// pandas numbers its columns 0, 1, 2... in a first row, and a program may start with how many numbers follow.
bool first_row_is_header(const TextRows& table) {
  const std::size_t columns = table.columns.size();
  if (table.rows() < 20) return false;
  bool numbers_columns = true;
  for (std::size_t column = 0; column < columns; ++column)
    numbers_columns &= table.value(0, column) == static_cast<double>(column);
  const bool counts_rows = columns == 1 && table.value(0, 0) == static_cast<double>(table.rows() - 1);
  if (!numbers_columns && !counts_rows) return false;
  // Then it is no sample if no other row could be taken for it.
  for (std::size_t row = 1; row < table.rows(); ++row) {
    bool same = true;
    for (std::size_t column = 0; column < columns; ++column)
      same &= table.value(row, column) == table.value(0, column);
    if (same) return false;
  }
  return true;
}

}  // namespace

double TextRows::value(std::size_t row, std::size_t column) const {
  const std::uint64_t cell = cells[row * columns.size() + column];
  if (!columns[column].whole) return std::bit_cast<double>(cell);
  return columns[column].negative ? static_cast<double>(static_cast<std::int64_t>(cell))
                                  : static_cast<double>(cell);
}

TextRows read_text_rows(std::string_view text) {
  if (text.size() > max_data_text_bytes)
    throw Error("it is text of more than the limit of {}; save it with numpy.save",
                rounded_bytes(max_data_text_bytes));
  if (text.starts_with("\xEF\xBB\xBF")) text.remove_prefix(3);
  const std::vector<std::string_view> sample = first_lines(text);
  if (sample.empty()) throw Error("it holds no numbers");
  const TextFormat format(sample);
  const RowForm form = commonest_form(sample, format);
  std::optional<TextRows> table = RowReader(format, form, false).read(text);
  if (!table) {
    table = RowReader(format, form, true).read(text);
    table->notes.emplace_back("The lines are not all as long, so the numbers were read as one list.");
  }
  if (format.decimal_comma())
    table->notes.emplace_back("The commas in the numbers were read as decimal points.");
  if (first_row_is_header(*table)) {
    table->cells.erase(table->cells.begin(), table->cells.begin() + std::ssize(table->columns));
    table->notes.emplace_back("The first row of numbers was taken to be a header.");
  }
  return std::move(*table);
}

}  // namespace rngscope
