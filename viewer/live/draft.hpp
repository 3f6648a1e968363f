#pragma once

#include <optional>
#include <string>

#include "base/descriptor.hpp"
#include "base/files.hpp"

namespace rngscope {

// Where the unsaved edits to one kernel are kept, so that they outlive the viewer. A draft is locked
// while it is open; a second viewer on the same kernel gets a draft of its own.
class Draft {
 public:
  // Unless `resumed`, an earlier draft is left alone for later.
  Draft(const std::string& kernel_address, bool resumed);

  std::optional<std::string> read() const;
  std::string base() const;  // The digest of the saved text from which the edits began.
  void write(std::string_view text, std::string_view base) const;
  void discard() const;

 private:
  Path base_file() const { return Path(file_).replace_extension("base"); }

  Path file_;
  Descriptor lock_;
};

}  // namespace rngscope
