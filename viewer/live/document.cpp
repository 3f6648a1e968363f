#include "live/document.hpp"

#include <utility>

#include "base/digest.hpp"
#include "base/folders.hpp"

namespace rngscope {
namespace {

constexpr std::size_t undo_steps = 200;

std::vector<Path> files_of(const Kernel& kernel) {
  if (!kernel.runs_foreign_code()) return {};
  std::vector<Path> files{kernel.file};
  for (const auto& [header, text] : own_headers(kernel)) files.push_back(header);
  return files;
}

}  // namespace

Document::Document(Kernel saved, const std::string& draft_key, Start start)
    : saved_(std::move(saved)),
      text_(saved_.text),
      base_(digest(text_)),
      draft_(draft_key, start == Start::with_draft),
      watched_(files_of(saved_)),
      stamp_(disk_stamp()) {
  const std::optional<std::string> draft = draft_.read();
  if (!draft || *draft == text_) return;
  past_.push_back(std::exchange(text_, *draft));
  base_ = draft_.base();
}

bool Document::read_only() const { return is_shipped(saved_.file); }

bool Document::in_conflict() const { return edited() && !read_only() && base_ != digest(saved_.text); }

Kernel Document::kernel() const {
  if (text_.size() > max_text_bytes)
    throw Error("{} is larger than the limit of {} KiB", saved_.name, max_text_bytes / 1024);
  return edited() ? parse_kernel(saved_.name, saved_.file, text_) : saved_;
}

void Document::edit(std::string text) {
  // A burst of typing is undone as one.
  const auto now = std::chrono::steady_clock::now();
  const bool paused = now - std::exchange(typed_at_, now) > std::chrono::milliseconds(700);
  replace(std::move(text), paused);
}

void Document::replace_whole(std::string text) {
  typed_at_ = {};
  replace(std::move(text), true);
}

void Document::replace(std::string text, bool separate_step) {
  if (text == text_) return;
  if (separate_step || past_.empty()) past_.push_back(text_);
  if (past_.size() > undo_steps) past_.pop_front();
  future_.clear();
  text_ = std::move(text);
  keep_draft();
}

void Document::undo() {
  if (past_.empty()) return;
  future_.push_back(std::exchange(text_, std::move(past_.back())));
  past_.pop_back();
  typed_at_ = {};
  keep_draft();
}

void Document::redo() {
  if (future_.empty()) return;
  past_.push_back(std::exchange(text_, std::move(future_.back())));
  future_.pop_back();
  keep_draft();
}

void Document::keep_draft() {
  if (edited()) return draft_.write(text_, base_);
  base_ = digest(text_);
  draft_.discard();
}

void Document::save_as(const Path& file) {
  write_file(file, text_);
  if (std::error_code other; !std::filesystem::equivalent(file, saved_.file, other)) return draft_.discard();
  saved_.text = text_;
  keep_draft();
  stamp_.clear();  // The next look at the disk reads its leading comment again.
}

std::string Document::disk_stamp() const {
  std::string stamp;
  for (const Path& file : watched_) {
    std::error_code missing;
    stamp += fmt::format("{} {};", std::filesystem::last_write_time(file, missing).time_since_epoch().count(),
                         std::filesystem::file_size(file, missing));
  }
  return stamp;
}

Document::Disk Document::follow_disk() {
  // Editors that save by renaming leave a moment with no file.
  std::error_code missing;
  if (disk_stamp() == stamp_ || !std::filesystem::exists(saved_.file, missing)) return Disk::unchanged;
  stamp_ = disk_stamp();
  const bool had_edits = edited();
  const std::string before = std::exchange(saved_.text, read_text(saved_.file));
  if (!had_edits) revert();
  if (!edited()) keep_draft();
  saved_ = parse_kernel(saved_.name, saved_.file, saved_.text);
  watched_ = files_of(saved_);
  stamp_ = disk_stamp();
  return edited() && before != saved_.text ? Disk::conflict : Disk::reloaded;
}

}  // namespace rngscope
