#include "engine/data/file_bytes.hpp"

#include <fcntl.h>
#include <sys/stat.h>

#include <boost/interprocess/file_mapping.hpp>
#include <mutex>

#include "base/descriptor.hpp"

namespace rngscope {
namespace {

std::array<std::int64_t, 4> version_of(const Path& file) {
  struct stat status{};
  stat(file.c_str(), &status);
  return {static_cast<std::int64_t>(status.st_ino), status.st_size, status.st_mtim.tv_sec,
          status.st_mtim.tv_nsec};
}

}  // namespace

std::shared_ptr<const FileBytes> FileBytes::of(const Path& file) {
  static std::mutex mutex;
  static std::shared_ptr<const FileBytes> latest;
  const std::scoped_lock lock(mutex);
  if (!latest || latest->path_ != file || latest->changed()) latest = std::make_shared<const FileBytes>(file);
  return latest;
}

FileBytes::FileBytes(const Path& file) : path_(file) {
  namespace mapping = boost::interprocess;
  if (file == standard_input_name || std::filesystem::is_other(file)) {
    read_pipe(file);
  } else if (std::filesystem::file_size(file) != 0) {
    version_ = version_of(file);
    region_ = {mapping::file_mapping(file.c_str(), mapping::read_only), mapping::read_only};
    bytes_ = {static_cast<const char*>(region_.get_address()), region_.get_size()};
  }
  if (bytes_.empty()) throw Error("it is empty");
}

void FileBytes::read_pipe(const Path& file) {
  const Descriptor pipe(file == standard_input_name ? dup(STDIN_FILENO)
                                                    : open(file.c_str(), O_RDONLY | O_CLOEXEC));
  if (isatty(pipe.number()) != 0) throw Error("it is a terminal; pipe the numbers in, or name their file");
  std::array<char, 1 << 16> piece{};
  while (piped_.size() <= max_piped_bytes) {
    const ssize_t count = TEMP_FAILURE_RETRY(read(pipe.number(), piece.data(), piece.size()));
    if (count < 0) throw Error("{}", std::strerror(errno));
    if (count == 0) break;
    piped_.append(piece.data(), count);
  }
  cut_off_ = piped_.size() > max_piped_bytes;
  bytes_ = std::string_view(piped_).substr(0, max_piped_bytes);
}

bool FileBytes::changed() const { return version_ && version_of(path_) != *version_; }

}  // namespace rngscope
