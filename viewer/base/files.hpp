#pragma once

#include <cstddef>
#include <filesystem>
#include <string>
#include <string_view>

namespace rngscope {

using Path = std::filesystem::path;

inline constexpr std::size_t max_text_bytes = std::size_t{256} * 1024;

// ".toml", in lower case.
std::string ending_of(const Path& file);

std::string read_bytes(const Path& file, std::size_t limit);

// A UTF-8 file without its byte-order mark, with "\n" ending each line. No-break spaces, which come
// with text from web pages, read as spaces.
std::string read_text(const Path& file);

// Sets errno when it fails.
bool write_all(int descriptor, std::string_view bytes);

// A file that takes the place of `destination` only once it is whole. Pipes and devices are
// written directly. The kernels, lessons and assets that rngscope ships are refused.
class OutputFile {
 public:
  explicit OutputFile(const Path& destination);
  OutputFile(const OutputFile&) = delete;
  OutputFile& operator=(const OutputFile&) = delete;
  ~OutputFile();

  void write(std::string_view bytes);
  // Without `to_disk` it survives the end of the process, but perhaps not a power cut.
  void commit(bool to_disk = true);

 private:
  [[noreturn]] void fail() const;

  Path destination_;
  std::string draft_;
  int descriptor_ = -1;
  bool unnamed_ = false;
};

void write_file(const Path& destination, std::string_view bytes, bool to_disk = true);

class TemporaryFolder {
 public:
  explicit TemporaryFolder(const Path& parent);
  TemporaryFolder(const TemporaryFolder&) = delete;
  TemporaryFolder& operator=(const TemporaryFolder&) = delete;
  ~TemporaryFolder();

  const Path& path() const { return path_; }

 private:
  Path path_;
};

}  // namespace rngscope
