#include "live/draft.hpp"

#include <fcntl.h>
#include <sys/file.h>

#include <fstream>

#include "base/digest.hpp"
#include "base/folders.hpp"

namespace rngscope {

Draft::Draft(const std::string& kernel_address, bool resumed) {
  constexpr int slots = 16;
  const Path folder = state_folder() / "drafts";
  std::error_code reported_on_write;
  std::filesystem::create_directories(folder, reported_on_write);
  const auto slot_file = [&](int slot) {
    return folder / fmt::format("{}-{}.cu", digest(kernel_address), slot);
  };
  file_ = slot_file(slots);
  // A draft that no viewer holds comes before an empty slot.
  for (const bool with_text : {resumed, false}) {
    for (int slot = 0; slot < slots; ++slot) {
      if (std::filesystem::exists(slot_file(slot), reported_on_write) != with_text) continue;
      const int number =
          open(slot_file(slot).replace_extension("lock").c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0600);
      if (number < 0) return;
      Descriptor lock(number);
      if (flock(number, LOCK_EX | LOCK_NB) != 0) continue;
      file_ = slot_file(slot);
      lock_ = std::move(lock);
      return;
    }
  }
}

std::optional<std::string> Draft::read() const {
  if (std::error_code none; !std::filesystem::exists(file_, none)) return std::nullopt;
  return read_bytes(file_, 64 * max_text_bytes);
}

std::string Draft::base() const {
  std::string digest;
  std::ifstream(base_file()) >> digest;
  return digest;
}

void Draft::write(std::string_view text, std::string_view base) const {
  write_file(file_, text, false);
  if (base != this->base()) write_file(base_file(), base, false);
}

void Draft::discard() const {
  std::error_code none;
  std::filesystem::remove(file_, none);
  std::filesystem::remove(base_file(), none);
}

}  // namespace rngscope
