#pragma once

#include <chrono>
#include <deque>
#include <string>

#include "engine/kernel.hpp"
#include "live/draft.hpp"

namespace rngscope {

// A kernel's text as the user edits it. Each change is written to a draft at once.
class Document {
 public:
  enum class Start : std::uint8_t { with_draft, as_saved };

  // Drafts are filed under `draft_key`, so that a lesson's copy and the kernel itself can differ.
  Document(Kernel saved, const std::string& draft_key, Start start);

  const Kernel& saved() const { return saved_; }
  const std::string& text() const { return text_; }
  bool edited() const { return text_ != saved_.text; }

  // Whether it came with rngscope, and so must not be overwritten.
  bool read_only() const;

  // Whether the file has changed since the edits began, so that saving would lose that change.
  bool in_conflict() const;

  // Throws if the leading comment has a mistake.
  Kernel kernel() const;

  // These throw if the draft cannot be written; the text has changed all the same.
  void edit(std::string text);
  void replace_whole(std::string text);
  void revert() { replace_whole(saved_.text); }
  void undo();
  void redo();
  bool can_undo() const { return !past_.empty(); }
  bool can_redo() const { return !future_.empty(); }

  void save_as(const Path& file);

  enum class Disk : std::uint8_t { unchanged, reloaded, conflict };
  // Follows what another editor saves, unless that would replace unsaved edits.
  Disk follow_disk();

 private:
  void replace(std::string text, bool separate_step);
  void keep_draft();
  std::string disk_stamp() const;

  Kernel saved_;
  std::string text_;
  std::string base_;  // See Draft::base.
  Draft draft_;
  std::vector<Path> watched_;
  std::string stamp_;
  std::deque<std::string> past_;
  std::deque<std::string> future_;
  std::chrono::steady_clock::time_point typed_at_;
};

}  // namespace rngscope
