#include "course/progress.hpp"

#include <fcntl.h>
#include <fmt/ranges.h>
#include <sys/file.h>

#include <utility>

#include "base/descriptor.hpp"
#include "base/files.hpp"
#include "base/folders.hpp"
#include "course/fields.hpp"

namespace rngscope {
namespace {

constexpr std::uint64_t format_version = 1;

Path file() { return state_folder() / "progress.toml"; }

struct FromTheFuture : Error {
  using Error::Error;
};

Progress parse(const std::string& text) {
  const toml::table table = parse_toml(text, file().string());
  if (Fields(table, file()).count("version", 1, 1000000) > format_version) {
    throw FromTheFuture("{} is from a newer rngscope, so it is left as it is and progress is not saved",
                        file().string());
  }
  const Fields fields(table, file(), {"version", "current", "seen", "solved", "agreed", "answers", "best"});
  const auto set_of = [&](std::string_view key) {
    const std::vector<std::string> list = fields.texts(key);
    return std::set(list.begin(), list.end());
  };
  const auto numbers = [&](std::string_view key) {
    std::map<std::string, std::size_t> all;
    const Fields inner = fields.child(key);
    for (const auto& [name, value] : inner.table()) all[std::string(name.str())] = inner.count(name, 0, 1000);
    return all;
  };
  return {fields.text_or("current"), set_of("seen"),  numbers("answers"),
          set_of("solved"),          numbers("best"), set_of("agreed")};
}

std::string to_toml(const Progress& progress) {
  std::string text =
      fmt::format("version = {}\ncurrent = {}\n", format_version, toml_string(progress.current));
  for (const auto& [key, set] :
       {std::pair{"seen", &progress.seen}, {"solved", &progress.solved}, {"agreed", &progress.agreed}}) {
    text += fmt::format("{} = [\n", key);
    for (const std::string& entry : *set) text += fmt::format("  {},\n", toml_string(entry));
    text += "]\n";
  }
  for (const auto& [key, map] : {std::pair{"answers", &progress.answers}, {"best", &progress.best}}) {
    text += fmt::format("\n[{}]\n", key);
    for (const auto& [name, number] : *map) text += fmt::format("{} = {}\n", toml_string(name), number);
  }
  return text;
}

Path set_aside() {
  for (int number = 1;; ++number) {
    Path spare = state_folder() / fmt::format("progress.damaged-{}.toml", number);
    if (std::filesystem::exists(spare)) continue;
    std::filesystem::rename(file(), spare);
    return spare;
  }
}

}  // namespace

ProgressFile::ProgressFile() {
  update([](Progress&) {});
}

void ProgressFile::reload() {
  if (!std::filesystem::exists(file())) return;
  try {
    Progress on_disk = parse(read_text(file()));
    if (!unsaved_) progress_ = std::move(on_disk);
  } catch (const FromTheFuture&) {
    throw;
  } catch (const Error& error) {
    complaint_ = fmt::format("Your progress file was damaged ({}). It is kept as {}.", error.what(),
                             set_aside().string());
  }
}

void ProgressFile::update(const std::function<void(Progress&)>& change) {
  bool changed = false;
  try {
    std::filesystem::create_directories(state_folder());
    const Descriptor lock(
        open((state_folder() / "progress.lock").c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0600));
    flock(lock.number(), LOCK_EX);
    reload();
    const Progress before = progress_;
    change(progress_);
    changed = true;
    if (unsaved_ || progress_ != before) write_file(file(), to_toml(progress_));
    unsaved_ = false;
  } catch (const std::exception& error) {
    if (!changed) change(progress_);
    unsaved_ = unsaved_ || changed;
    if (!std::exchange(warned_, true))
      complaint_ = fmt::format("Progress is not being saved: {}", error.what());
  }
}

}  // namespace rngscope
