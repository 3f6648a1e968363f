#pragma once

#include <array>
#include <boost/interprocess/mapped_region.hpp>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "base/files.hpp"

namespace rngscope {

inline constexpr std::string_view standard_input_name = "-";

// A pipe may never end, so only this much of one is read.
inline constexpr std::size_t max_piped_bytes = std::size_t{256} << 20;

// All the bytes of a data file. A regular file is mapped, and a pipe is read into memory.
class FileBytes {
 public:
  // A pipe can be read only once, so the latest file is remembered for as long as it stays the same.
  static std::shared_ptr<const FileBytes> of(const Path& file);

  explicit FileBytes(const Path& file);

  std::string_view bytes() const { return bytes_; }
  bool cut_off() const { return cut_off_; }  // The pipe had more.

  // numpy.save rewrites a file in place, and reading a mapping past the file's new end is fatal.
  bool changed() const;

 private:
  using Version = std::array<std::int64_t, 4>;
  void read_pipe(const Path& file);

  Path path_;
  boost::interprocess::mapped_region region_;
  std::optional<Version> version_;  // Of a regular file.
  std::string piped_;
  std::string_view bytes_;
  bool cut_off_ = false;
};

}  // namespace rngscope
