#include "engine/kernel_words.hpp"

#include <cctype>

#include "base/cuda_syntax.hpp"
#include "base/text.hpp"

namespace rngscope {

KernelWords::KernelWords(const Kernel& kernel) {
  read(kernel.text, true);
  for (const auto& [file, text] : own_headers(kernel)) read(text, false);
}

void KernelWords::read(std::string_view text, bool own_file) {
  std::vector<std::pair<std::string, int>> tokens;
  bool in_comment = false;
  int line = 0;
  for (const std::string_view code : split(text, '\n')) {
    ++line;
    const bool names_a_header = trim(code).starts_with("#include");
    for (const auto& [kind, word] : tokenise_line(code, in_comment)) {
      if (kind != Token::Kind::comment && !names_a_header && !trim(word).empty())
        tokens.emplace_back(word, own_file ? line : 0);
    }
  }
  for (std::size_t at = 0; at < tokens.size(); ++at) {
    const auto& [word, on_line] = tokens[at];
    if (std::isalpha(static_cast<unsigned char>(word.front())) == 0 && word.front() != '_') continue;
    const bool has_member = at + 2 < tokens.size() && tokens[at + 1].first == ".";
    lines_.try_emplace(word, on_line);
    lines_.try_emplace(word + "." + (has_member ? tokens[at + 2].first : "*"), on_line);
  }
}

int KernelWords::line_of(const std::string& name) const { return contains(name) ? lines_.at(name) : 0; }

GridUse grid_use(const KernelWords& words) {
  // An index that is copied whole may have its y read under another name.
  for (const auto& [member, dimensions] : {std::pair{"z", 3U}, {"y", 2U}, {"*", 2U}}) {
    for (const std::string index : {"threadIdx", "blockIdx"}) {
      const std::string name = index + "." + member;
      if (words.contains(name))
        return {dimensions, words.line_of(name), name.ends_with('*') ? index + ".y" : name};
    }
  }
  return {};
}

}  // namespace rngscope
