#include "engine/data/text_array.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <bit>
#include <boost/algorithm/string/case_conv.hpp>
#include <cmath>
#include <numeric>
#include <regex>

#include "base/text.hpp"
#include "engine/data/text_rows.hpp"

namespace rngscope {
namespace {

// A wider table is a matrix, with a column for each thread, and not a record with fields.
constexpr std::size_t widest_record = 8;

using Columns = std::vector<std::size_t>;

std::string title_of(const TextRows& table, std::size_t column) {
  const std::string& name = table.columns[column].name;
  return name.empty() ? fmt::format("column {}", column + 1)
                      : fmt::format("column {} ({:.30})", column + 1, name);
}

// A column that numbers something: it holds each whole number of a range equally often.
struct IndexColumn {
  std::size_t column;
  double first;
  std::uint64_t count;
};

std::optional<IndexColumn> as_index(const TextRows& table, std::size_t column) {
  if (!table.columns[column].whole || table.columns[column].negative) return std::nullopt;
  std::vector<std::size_t> times;
  for (std::size_t row = 0; row < table.rows(); ++row) {
    const std::uint64_t value = table.cells[row * table.columns.size() + column];
    if (value > table.rows()) return std::nullopt;
    times.resize(std::max<std::size_t>(times.size(), value + 1));
    ++times[value];
  }
  const std::size_t first = times.front() == 0 ? 1 : 0;
  const std::span used = std::span(times).subspan(first);
  if (used.size() < 2 || std::ranges::count(used, used.front()) != std::ssize(used)) return std::nullopt;
  return IndexColumn{column, static_cast<double>(first), used.size()};
}

std::vector<IndexColumn> leading_indices(const TextRows& table) {
  const bool matrix = table.columns.size() > widest_record;
  std::vector<IndexColumn> indices;
  std::uint64_t places = 1;
  for (std::size_t column = 0; column + 1 < table.columns.size() && places < table.rows(); ++column) {
    const auto index = as_index(table, column);
    if (!index || (matrix && index->count != table.rows()) || table.rows() % (places * index->count) != 0)
      break;
    places *= index->count;
    indices.push_back(*index);
  }
  return indices;
}

// Columns of samples from one distribution span about the same values, from their 10th to their 90th
// percentile.
void require_alike(const TextRows& table, const Columns& columns) {
  if (columns.size() > widest_record || table.rows() < 100) return;
  std::vector<std::pair<double, double>> spans;
  for (const std::size_t column : columns) {
    std::vector<double> values;
    for (std::size_t row = 0; row < table.rows(); row += 1 + table.rows() / 4096) {
      if (!std::isnan(table.value(row, column))) values.push_back(table.value(row, column));
    }
    std::ranges::sort(values);
    if (!values.empty()) spans.emplace_back(values[values.size() / 10], values[values.size() * 9 / 10]);
  }
  if (spans.size() != columns.size()) return;
  const auto [low, high] = spans.front();
  for (std::size_t at = 1; at < columns.size(); ++at) {
    const double step = table.columns[columns[at]].whole ? 1 : 0;
    if (std::max(std::abs(spans[at].first - low), std::abs(spans[at].second - high)) <=
        (high - low) / 4 + step)
      continue;
    throw DataQuestion(
        "{} and {} hold different kinds of number; pick one with --column, or say --column all",
        title_of(table, columns.front()), title_of(table, columns[at]));
  }
}

Columns choose_columns(const TextRows& table, std::size_t first, std::string_view wanted) {
  Columns columns(table.columns.size() - first);
  std::iota(columns.begin(), columns.end(), first);
  if (wanted == "all") return columns;
  if (wanted == "auto") {
    require_alike(table, columns);
    return columns;
  }
  std::vector<std::string> names;
  std::ranges::transform(table.columns, std::back_inserter(names), &TextColumn::name);
  const auto number = parse_count(wanted);
  if (number && (*number == 0 || *number > names.size()))
    throw Error("it has {}, counted from 1, so there is no column {}", counted(names.size(), "column"),
                *number);
  return {number ? *number - 1 : find_name("column", wanted, names)};
}

std::string axis_named_by(const std::string& column_name) {
  static const std::regex thread(R"(thread.*|tid|gid)");
  static const std::regex launch(R"(launch.*|frame|call)");
  const std::string name = boost::to_lower_copy(column_name);
  return std::regex_match(name, thread) ? "threads" : std::regex_match(name, launch) ? "launches" : "draws";
}

// The file says how its axes lie if one of its indices is called "thread" and each other has one meaning
// left.
std::string order_named_by(const TextRows& table, const std::vector<IndexColumn>& indices, std::size_t axes) {
  std::vector<std::string> names(axes, "draws");
  for (std::size_t at = 0; at < indices.size(); ++at)
    names[at] = axis_named_by(table.columns[indices[at].column].name);
  const bool plain = std::ranges::count(names, "threads") == 1 &&
                     std::ranges::count(names, "draws") == (axes > 1 ? 1 : 0) &&
                     std::ranges::count(names, "launches") == (axes > 2 ? 1 : 0);
  return plain ? fmt::to_string(fmt::join(names, ",")) : "";
}

// Each row's place in the array. A GPU prints its threads' lines in any order.
std::optional<std::vector<std::uint64_t>> places_of_rows(const TextRows& table,
                                                         const std::vector<IndexColumn>& indices,
                                                         std::uint64_t repeats) {
  std::vector<std::uint64_t> seen(table.rows() / repeats);
  std::vector<std::uint64_t> places;
  places.reserve(table.rows());
  for (std::size_t row = 0; row < table.rows(); ++row) {
    std::uint64_t place = 0;
    for (const IndexColumn& index : indices)
      place = place * index.count + static_cast<std::uint64_t>(table.value(row, index.column) - index.first);
    if (seen[place] == repeats) return std::nullopt;
    places.push_back(place * repeats + seen[place]++);
  }
  return places;
}

}  // namespace

NumberArray read_text_array(std::string_view text, std::string_view column) {
  const TextRows table = read_text_rows(text);
  NumberArray array{.notes = table.notes};
  std::vector<IndexColumn> indices = leading_indices(table);
  const Columns columns = choose_columns(table, indices.size(), column);
  std::erase_if(indices, [&](const IndexColumn& index) { return index.column >= columns.front(); });

  std::optional<std::vector<std::uint64_t>> places;
  for (;; indices.pop_back()) {
    array.shape.clear();
    std::ranges::transform(indices, std::back_inserter(array.shape), &IndexColumn::count);
    const std::uint64_t repeats =
        table.rows() / std::reduce(array.shape.begin(), array.shape.end(), 1ULL, std::multiplies());
    for (const std::uint64_t length : {repeats, columns.size()}) {
      if (length > 1) array.shape.push_back(length);
    }
    if (array.shape.size() <= 3) places = places_of_rows(table, indices, repeats);
    if (places) break;
  }
  array.order = order_named_by(table, indices, array.shape.size());
  for (const IndexColumn& index : indices)
    array.notes.push_back(fmt::format("The numbers in {} were taken to be positions, and not samples.",
                                      title_of(table, index.column)));

  const auto any_column = [&](const auto& holds) {
    return std::ranges::any_of(columns, [&](std::size_t at) { return holds(table.columns[at]); });
  };
  const bool real = any_column([](const TextColumn& one) { return !one.whole; });
  array.type = {real ? 'f' : any_column(std::mem_fn(&TextColumn::negative)) ? 'i' : 'u', 8};
  array.items = table.rows() * columns.size();
  const auto cells = std::make_shared<std::vector<std::uint64_t>>(array.items);
  for (std::size_t row = 0; row < table.rows(); ++row) {
    for (std::size_t at = 0; at < columns.size(); ++at) {
      (*cells)[(*places)[row] * columns.size() + at] =
          real ? std::bit_cast<std::uint64_t>(table.value(row, columns[at]))
               : table.cells[row * table.columns.size() + columns[at]];
    }
  }
  for (const std::size_t at : columns)
    array.printed_decimals = std::max(array.printed_decimals, table.columns[at].decimals);
  array.data = reinterpret_cast<const char*>(cells->data());
  array.owner = cells;
  return array;
}

}  // namespace rngscope
