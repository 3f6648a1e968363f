#include "engine/data/data_file.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <fstream>
#include <mutex>

#include "base/text.hpp"
#include "engine/data/npy.hpp"
#include "engine/data/raw_words.hpp"
#include "engine/data/text_array.hpp"

namespace rngscope {
namespace {

enum class Format : std::uint8_t { npy, npz, text, raw };

Format format_of(std::string_view bytes, const Path& file) {
  if (starts_like_npz(bytes)) return Format::npz;
  if (starts_like_npy(bytes) || ending_of(file) == ".npy" || ending_of(file) == ".npz") return Format::npy;
  const std::string_view start = bytes.substr(0, 4096);
  const auto controls = std::ranges::count_if(start, [](unsigned char letter) {
    return letter < '\t' || (letter > '\r' && letter < ' ' && letter != '\x1a');
  });
  if (controls == 0) return Format::text;
  const bool wide_text = (start.starts_with("\xFF\xFE") || start.starts_with("\xFE\xFF")) &&
                         3 * std::ranges::count(start, '\0') > std::ssize(start);
  if (wide_text || std::ranges::count(std::array{".txt", ".csv", ".tsv"}, ending_of(file)) != 0)
    throw Error("it is not UTF-8 text; if it is UTF-16, save it as UTF-8");
  return Format::raw;
}

// Runs `read`, and says in any error which file it was.
auto naming_the_file(const Path& file, const auto& read) {
  const std::string name = file == standard_input_name ? "standard input" : file.string();
  try {
    return read();
  } catch (const DataQuestion& question) {
    throw DataQuestion("cannot tell how to read {}: {}", name, question.what());
  } catch (const std::filesystem::filesystem_error& error) {
    throw Error("cannot read {}: {}", name, error.code().message());
  } catch (const std::exception& error) {
    throw Error("cannot read {}: {}", name, error.what());
  }
}

// Every way to name the axes of an array of one, two or three dimensions.
std::vector<std::string> axis_orders() {
  std::vector<std::string> orders{"auto", "draws", "threads"};
  for (std::vector<std::string> names :
       {std::vector<std::string>{"draws", "threads"}, {"draws", "launches", "threads"}}) {
    do {
      orders.push_back(fmt::to_string(fmt::join(names, ",")));
    } while (std::ranges::next_permutation(names).found);
  }
  return orders;
}

std::string array_to_read(std::string_view bytes, const std::string& chosen) {
  const std::vector<std::string> names = npz_array_names(bytes);
  if (chosen != "auto") return names[find_name("array", chosen, names)];
  if (names.size() == 1) return names.front();
  throw DataQuestion("it holds the arrays {:.200}; pick one with --array NAME",
                     fmt::to_string(fmt::join(names, ", ")));
}

// "64,1024" or "64x1024". One length may be left as -1, as in NumPy.
void reshape(NumberArray& array, std::string text) {
  std::ranges::replace(text, 'x', ',');
  std::vector<std::uint64_t> shape;
  std::uint64_t known = 1;
  for (const std::string_view length : split(text, ',')) {
    const auto count = trim(length) == "-1" ? 0 : parse_count(length);
    if (!count || __builtin_mul_overflow(known, std::max<std::uint64_t>(*count, 1), &known))
      throw Error("--shape looks like 64,1024 or -1,1024, and not '{:.40}'", text);
    shape.push_back(*count);
  }
  if (std::ranges::count(shape, 0) == 1 && array.items % known == 0) {
    std::ranges::replace(shape, 0, array.items / known);
    known = array.items;
  }
  if (known != array.items || std::ranges::count(shape, 0) != 0 || array.fortran_order)
    throw Error("its {} numbers cannot take the shape ({})", with_commas(array.items), text);
  array.shape = shape;
  array.order.clear();
}

NumberArray read_array(const FileBytes& file, const Path& path,
                       const std::map<std::string, std::string>& chosen) {
  std::string_view bytes = file.bytes();
  const Format format = format_of(bytes, path);
  if (file.cut_off() && format != Format::text && format != Format::raw)
    throw Error("it is over the limit of {} for a pipe; give the file's name instead",
                rounded_bytes(max_piped_bytes));
  if (file.cut_off() && format == Format::text)
    bytes = bytes.substr(0, bytes.find_last_of(bytes.find('\n') != bytes.npos ? "\n" : " ,;\t"));
  NumberArray array = format == Format::npy ? read_npy(bytes)
                      : format == Format::npz
                          ? read_npz(bytes, array_to_read(bytes, chosen_or_auto(chosen, "array")))
                      : format == Format::raw ? read_raw_words(bytes, chosen_or_auto(chosen, "type"))
                                              : read_text_array(bytes, chosen_or_auto(chosen, "column"));
  if (file.cut_off())
    array.notes.push_back(
        fmt::format("Only the first {} of the pipe were read.", rounded_bytes(max_piped_bytes)));
  if (array.items == 0) throw Error("it holds no numbers");
  if (const std::string shape = chosen_or_auto(chosen, "shape"); shape != "auto") reshape(array, shape);
  if (array.shape.empty()) array.shape = {1};
  if (array.shape.size() > 3) {
    throw DataQuestion(
        "its shape is ({}), and not (draws, threads) or (launches, draws, threads); give one of those with "
        "--shape",
        fmt::join(array.shape, ", "));
  }
  return array;
}

}  // namespace

std::string chosen_or_auto(const std::map<std::string, std::string>& chosen, const std::string& name) {
  return chosen.contains(name) && !trim(chosen.at(name)).empty() ? std::string(trim(chosen.at(name)))
                                                                 : "auto";
}

bool holds_data(const Path& file) {
  const std::string ending = ending_of(file);
  if (std::ranges::count(std::array{".cu", ".cuh", ".cpp", ".hpp", ".c", ".h"}, ending) != 0) return false;
  // Looking into a pipe would use it up.
  if (std::error_code missing;
      file == standard_input_name || !std::filesystem::is_regular_file(file, missing))
    return true;
  std::string start(max_text_bytes, '\0');
  std::ifstream(file, std::ios::binary).read(start.data(), std::ssize(start));
  return start.find("__global__") == std::string::npos;
}

Kernel describe_data(const Path& file) {
  const bool piped = file == standard_input_name;
  Kernel data{
      .name = piped ? "standard input" : file.filename().string(),
      .file = piped ? file : std::filesystem::absolute(file).lexically_normal(),
      .is_data = true,
      .summary =
          "Numbers from another program. Set what they promise, and how they are read, below the pictures.",
      .parameters = {{.name = "order", .initial = "auto", .choices = axis_orders()},
                     {.name = "shape", .initial = "auto", .free_text = true}}};
  data.title = data.name;
  naming_the_file(data.file, [&] {
    const auto bytes = FileBytes::of(data.file);
    const Format format = format_of(bytes->bytes(), file);
    if (format == Format::npz) {
      data.parameters.push_back(
          {.name = "array", .initial = "auto", .choices = npz_array_names(bytes->bytes())});
      data.parameters.back().choices.emplace_back("auto");
    }
    if (format == Format::raw)
      data.parameters.push_back({.name = "type", .initial = "auto", .choices = raw_type_names()});
    if (format == Format::text)
      data.parameters.push_back({.name = "column", .initial = "auto", .free_text = true});
  });
  data.text = "// A data file, with no source to show.\n";
  try {
    const NumberArray array = read_data_file(data, {})->array;
    data.text +=
        fmt::format("//\n// shape  ({})\n// items  {}\n", fmt::join(array.shape, ", "), array.type.name());
  } catch (const DataQuestion&) {  // NOLINT(bugprone-empty-catch): it is asked again unless a parameter
                                   // answers it.
  }
  return data;
}

std::shared_ptr<const DataFile> read_data_file(const Kernel& data,
                                               const std::map<std::string, std::string>& chosen) {
  static std::mutex mutex;
  static std::shared_ptr<const DataFile> latest;
  static std::vector<std::string> latest_choices;
  std::vector<std::string> choices;
  for (const char* name : {"array", "type", "column", "shape"})
    choices.push_back(chosen_or_auto(chosen, name));
  const std::scoped_lock lock(mutex);
  return naming_the_file(data.file, [&] {
    const auto bytes = FileBytes::of(data.file);
    if (latest && latest->bytes == bytes && latest_choices == choices) return latest;
    latest = std::make_shared<const DataFile>(bytes, read_array(*bytes, data.file, chosen));
    latest_choices = choices;
    return latest;
  });
}

}  // namespace rngscope
