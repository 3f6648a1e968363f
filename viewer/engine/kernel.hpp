#pragma once

#include <cstdint>
#include <map>
#include <rngscope/abi.hpp>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/files.hpp"
#include "promise/promise.hpp"

namespace rngscope {

inline constexpr std::size_t max_parameters = 32;

// A value that the kernel reads as `parameters.NAME`: an int, a float or the index of a choice.
struct Parameter {
  std::string name;
  std::string initial;
  double min = 0;
  double max = 0;
  bool real = false;
  std::vector<std::string> choices;
  bool free_text = false;  // Only data files have these.

  // The 32 bits that the kernel sees for `text`. Throws when it is out of limits.
  std::uint32_t encode(std::string_view text) const;
};

// A kernel's source, and what its leading comment says.
struct Kernel {
  std::string name;  // A built-in name, or the file's name.
  Path file;
  std::string text;
  bool built_in = false;  // Shipped and unchanged, so it may run in the viewer's process.

  bool is_data = false;            // A file of numbers, which the text only describes.
  bool graded = false;             // It may include only files from its own folder.
  bool philox_for_xorwow = false;  // For an experiment: each XORWOW state that it names is a Philox state.

  std::string title;
  std::string summary;
  std::string family;
  std::string promise;             // Empty if the type of `out` says it all.
  std::vector<std::string> marks;  // Lines that contain one of these are the key lines.
  std::vector<Parameter> parameters;
  std::string header;           // The comment's TOML, on its original lines.
  std::size_t code_offset = 0;  // Where the text after the comment starts.

  bool runs_foreign_code() const { return !built_in && !is_data; }
  bool follows_generator() const;
  const Parameter* parameter(std::string_view wanted) const;
  std::vector<std::uint32_t> encode_parameters(const std::map<std::string, std::string>& chosen) const;
};

Kernel parse_kernel(std::string name, Path file, std::string text);

// Where the /* rngscope */ comment opens, or npos. Only other comments may come before it.
std::size_t header_start(std::string_view text);

// How far the text runs to the end of that comment's last line, or 0 if there is none.
std::size_t header_length(std::string_view text);

// The user's own headers that the kernel includes, directly or not, with their text.
std::map<Path, std::string> own_headers(const Kernel& kernel);

// In the order in which they are taught.
const std::vector<Kernel>& built_in_kernels();

// The built-in kernel that keeps a promise in the recommended way, if there is one.
std::optional<Kernel> sound_kernel(const Distribution& promised);

// Whether a line of code is one of those that a kernel's `marks` point at.
bool is_marked(std::string_view line, std::span<const std::string> marks);

bool names_a_file(const std::string& name_or_path);

// A built-in name, or the path of a kernel or a data file.
Kernel load_kernel(const std::string& name_or_path);

}  // namespace rngscope
