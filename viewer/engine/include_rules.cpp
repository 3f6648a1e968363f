#include "engine/include_rules.hpp"

#include <algorithm>
#include <array>
#include <future>

#include "base/folders.hpp"
#include "base/landlock.hpp"
#include "base/text.hpp"
#include "engine/diagnostics.hpp"
#include "engine/toolchain.hpp"

namespace rngscope {
namespace {

constexpr std::string_view blanks = " \t\v\f";

// The text as the preprocessor sees it, with continued lines joined.
std::string spliced(std::string_view text) {
  std::string joined;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const std::size_t next =
        text[at] == '\\' ? text.find_first_not_of(blanks, at + 1) : std::string_view::npos;
    if (next != std::string_view::npos && (text[next] == '\n' || text[next] == '\r')) {
      at = next + (text.substr(next).starts_with("\r\n") ? 1 : 0);
    } else {
      joined += text[at] == '\r' ? '\n' : text[at] == '\0' ? ' ' : text[at];
    }
  }
  return joined;
}

std::string_view after_blanks_and_comments(std::string_view text) {
  for (;;) {
    text.remove_prefix(std::min(text.find_first_not_of(blanks), text.size()));
    const std::size_t end = text.starts_with("/*") ? text.find("*/", 2) : std::string_view::npos;
    if (end == std::string_view::npos) return text;
    text.remove_prefix(end + 2);
  }
}

// A directive starts a line, though a comment or a byte-order mark may come before it.
bool can_start_directive(std::string_view before) {
  before = before.substr(0, before.find_last_not_of(blanks) + 1);
  return before.empty() || before.ends_with('\n') || before.ends_with("*/") || before == "\xEF\xBB\xBF";
}

bool is_inside(const Path& file, const Path& folder) {
  std::error_code missing;
  const Path real_folder = std::filesystem::weakly_canonical(folder, missing);
  const Path real_file = std::filesystem::weakly_canonical(file, missing);
  return std::ranges::mismatch(real_folder, real_file).in1 == real_folder.end();
}

// `operand` is what follows the directive's name. Gives the reason if it is not allowed.
std::string objection_to(std::string_view operand, const Path& including_folder, const Path& own_folder) {
  if (!operand.starts_with('"') && !operand.starts_with('<'))
    return "write out the name of the file to include";
  const Path name =
      operand.substr(1, operand.find_first_of(operand.starts_with('"') ? "\"\n" : ">\n", 1) - 1);
  const bool climbs = std::ranges::count(name, "..") != 0;
  // A name that climbs is also tried from the toolchain's folders, unless it is found beside the file.
  const bool local =
      !name.is_absolute() && is_inside(including_folder / name, own_folder) &&
      (climbs ? operand.starts_with('"') && std::filesystem::is_regular_file(including_folder / name)
              : is_inside(own_folder / name, own_folder));
  return local ? "" : fmt::format("{:.80} is outside this file's folder", name.string());
}

void require_local(const Kernel& kernel, const Path& file, std::string_view raw_text) {
  constexpr std::array<std::string_view, 4> directives{"include_next", "include", "import", "embed"};
  const std::string joined = spliced(raw_text);
  const std::string_view text = joined;
  for (std::size_t at = 0; (at = text.find_first_of("#%", at)) != std::string_view::npos; ++at) {
    const bool digraph = text[at] == '%';
    if ((digraph && !text.substr(at).starts_with("%:")) || !can_start_directive(text.substr(0, at))) continue;
    const std::string_view rest = after_blanks_and_comments(text.substr(at + (digraph ? 2 : 1)));
    const auto* const directive =
        std::ranges::find_if(directives, [&](std::string_view name) { return rest.starts_with(name); });
    if (directive == directives.end()) continue;
    const std::string objection = objection_to(after_blanks_and_comments(rest.substr(directive->size())),
                                               file.parent_path(), kernel.file.parent_path());
    if (objection.empty()) continue;
    throw KernelError(
        kernel.name,
        {{file == kernel.file ? line_at(text, at) : 0,
          "a graded kernel can include only files in its own folder and CUDA's headers; " + objection}});
  }
}

}  // namespace

void require_local_includes(const Kernel& kernel) {
  require_local(kernel, kernel.file, kernel.text);
  for (const auto& [file, text] : own_headers(kernel)) require_local(kernel, file, text);
}

void with_local_files_only(const Kernel& kernel, const Path& scratch, const std::function<void()>& compile) {
  std::filesystem::create_directories(scratch);
  std::vector<Path> readable = toolchain().folders;
  readable.insert(readable.end(),
                  {kernel.file.parent_path(), scratch, resource_folder() / "kernels/include"});
  std::async(std::launch::async, [&] {
    limit_reading_to(readable);
    compile();
  }).get();
}

}  // namespace rngscope
