#include "base/files.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <atomic>
#include <boost/algorithm/string/case_conv.hpp>
#include <boost/algorithm/string/replace.hpp>
#include <cerrno>
#include <cstdlib>
#include <cstring>
#include <fstream>

#include "base/error.hpp"
#include "base/folders.hpp"

namespace rngscope {
namespace fs = std::filesystem;

std::string ending_of(const Path& file) { return boost::to_lower_copy(file.extension().string()); }

std::string read_bytes(const Path& file, std::size_t limit) {
  std::error_code error;
  const std::uintmax_t size = fs::file_size(file, error);
  if (error) throw Error("cannot read {}: {}", file.string(), error.message());
  if (size > limit) throw Error("{} is larger than the limit of {} KiB", file.string(), limit / 1024);
  std::string bytes(size, '\0');
  if (!std::ifstream(file, std::ios::binary).read(bytes.data(), static_cast<std::streamsize>(size))) {
    throw Error("cannot read {}: {}", file.string(), std::strerror(errno));
  }
  return bytes;
}

std::string read_text(const Path& file) {
  const std::string bytes = read_bytes(file, max_text_bytes);
  if (bytes.find('\0') != std::string::npos) {
    throw Error("{} is not UTF-8 text; if it is UTF-16, save it as UTF-8", file.string());
  }
  std::string text;
  for (std::size_t at = bytes.starts_with("\xEF\xBB\xBF") ? 3 : 0; at < bytes.size(); ++at) {
    if (bytes[at] == '\r' && bytes[at + 1] == '\n') continue;
    text += bytes[at] == '\r' ? '\n' : bytes[at];
  }
  return boost::replace_all_copy(text, "\u00A0", " ");
}

OutputFile::OutputFile(const Path& destination) : destination_(destination) {
  if (is_shipped(destination)) {
    throw Error("{} is among rngscope's own files, which are never overwritten; choose another folder",
                destination.string());
  }
  struct stat existing{};
  const bool exists = stat(destination.c_str(), &existing) == 0;
  if (exists && !S_ISREG(existing.st_mode)) {
    descriptor_ = open(destination.c_str(), O_WRONLY | O_CLOEXEC);
  } else {
    if (exists && access(destination.c_str(), W_OK) != 0) fail();
    if (exists) destination_ = fs::canonical(destination);  // Writes through a link instead of replacing it.
    static std::atomic<unsigned> drafts = 0;
    draft_ = destination_.parent_path() / fmt::format(".rngscope-{}-{}.part", getpid(), drafts++);
    // A file with no name leaves nothing behind if the process is killed, but not every file system has them.
    const mode_t mode = exists ? existing.st_mode : 0666;
    descriptor_ = open((destination_.parent_path() / ".").c_str(), O_WRONLY | O_TMPFILE | O_CLOEXEC, mode);
    unnamed_ = descriptor_ >= 0;
    if (!unnamed_) descriptor_ = open(draft_.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode);
  }
  if (descriptor_ < 0) fail();
}

OutputFile::~OutputFile() {
  close(descriptor_);
  if (!draft_.empty()) unlink(draft_.c_str());
}

bool write_all(int descriptor, std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t written = write(descriptor, bytes.data(), bytes.size());
    if (written < 0 && errno != EINTR) return false;
    if (written > 0) bytes.remove_prefix(written);
  }
  return true;
}

void OutputFile::write(std::string_view bytes) {
  if (!write_all(descriptor_, bytes)) fail();
}

void OutputFile::commit(bool to_disk) {
  if (draft_.empty()) return;
  if (to_disk && fdatasync(descriptor_) != 0) fail();
  const std::string itself = fmt::format("/proc/self/fd/{}", descriptor_);
  if (unnamed_ && linkat(AT_FDCWD, itself.c_str(), AT_FDCWD, draft_.c_str(), AT_SYMLINK_FOLLOW) != 0) fail();
  if (rename(draft_.c_str(), destination_.c_str()) != 0) fail();
  draft_.clear();
}

void OutputFile::fail() const {
  throw Error("cannot write {}: {}", destination_.string(), std::strerror(errno));
}

void write_file(const Path& destination, std::string_view bytes, bool to_disk) {
  OutputFile file(destination);
  file.write(bytes);
  file.commit(to_disk);
}

TemporaryFolder::TemporaryFolder(const Path& parent) {
  std::error_code reported_below;
  fs::create_directories(parent, reported_below);
  std::string name = parent / "work-XXXXXX";
  if (mkdtemp(name.data()) == nullptr)
    throw Error("cannot write in {}: {}", parent.string(), std::strerror(errno));
  path_ = name;
}

TemporaryFolder::~TemporaryFolder() {
  std::error_code ignored;
  fs::remove_all(path_, ignored);
}

}  // namespace rngscope
