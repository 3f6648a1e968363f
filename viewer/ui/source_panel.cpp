#include "ui/source_panel.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <utility>

#include "base/text.hpp"
#include "ui/widgets.hpp"

namespace rngscope {
namespace {

std::string code_of(const std::string& text) { return text.substr(header_length(text)); }

}  // namespace

bool SourcePanel::draw(Session& session, bool spoilers, bool compact) {
  const bool with_toolbar = !compact || session.document().can_undo() || session.document().can_redo();
  if (!spoilers || !with_toolbar) view_ = View::code;
  const Kernel& kernel = session.kernel();
  // The pane finds its height over a few frames, and the key line must stay in view through them.
  const auto shown =
      std::tuple(kernel.file.string(), spoilers,
                 editor_.focused() || session.document().edited() ? std::get<2>(shown_)
                                                                  : ImGui::GetContentRegionAvail().y);
  if (std::exchange(shown_, shown) != shown) {
    const std::size_t key = spoilers && !kernel.marks.empty()
                                ? kernel.text.find(kernel.marks.front(), kernel.code_offset)
                                : std::string::npos;
    const std::size_t first_kernel =
        std::min(kernel.text.find("__global__", kernel.code_offset), kernel.text.size());
    editor_.reveal_line(line_at(kernel.text, key == std::string::npos ? first_kernel : key),
                        key == std::string::npos ? 0.02F : 0.45F);
  }
  const bool wants_to_save = with_toolbar && draw_toolbar(session, spoilers);
  if (view_ == View::against_original || view_ == View::against_reference) {
    draw_diff(session);
  } else {
    draw_editor(session, spoilers);
    const float top = ImGui::GetCursorPosY();
    draw_messages(session, spoilers);
    messages_height_ = ImGui::GetCursorPosY() - top;
  }
  return wants_to_save;
}

bool SourcePanel::draw_toolbar(Session& session, bool spoilers) {
  const UseFont small(Font::regular, small_text + 1);
  const std::array<std::string, 4> views{"Code", "Code and settings", "Diff: original", "Diff: reference"};
  float buttons = ImGui::GetStyle().ItemSpacing.x;
  for (const char* name : {"Undo", "Redo", "Revert", "Save"}) buttons += button_width(name);
  ImGui::BeginDisabled(!spoilers);
  if (const auto picked =
          choice_box("source view", views[std::size_t(view_)], views,
                     std::clamp(ImGui::GetContentRegionAvail().x - buttons, px(60), px(160)))) {
    view_ = static_cast<View>(std::ranges::find(views, *picked) - views.begin());
  }
  ImGui::EndDisabled();

  const Document& document = session.document();
  const bool typing = editor_.focused() || !ImGui::GetIO().WantTextInput;
  const auto pressed = [&](ImGuiKeyChord keys) { return typing && ImGui::IsKeyChordPressed(keys); };
  ImGui::SameLine();
  ImGui::BeginDisabled(!document.can_undo());
  if (button("Undo", "Ctrl+Z", Emphasis::quiet) || pressed(ImGuiMod_Ctrl | ImGuiKey_Z))
    session.edit_text(&Document::undo);
  ImGui::EndDisabled();
  ImGui::SameLine(0, 0);
  ImGui::BeginDisabled(!document.can_redo());
  if (button("Redo", "Ctrl+Y", Emphasis::quiet) || pressed(ImGuiMod_Ctrl | ImGuiKey_Y) ||
      pressed(ImGuiMod_Ctrl | ImGuiMod_Shift | ImGuiKey_Z)) {
    session.edit_text(&Document::redo);
  }
  ImGui::EndDisabled();
  ImGui::SameLine(0, 0);
  ImGui::BeginDisabled(!document.edited());
  if (button("Revert", "Back to the saved text. Undo brings your edits back.", Emphasis::quiet))
    session.edit_text(&Document::revert);
  ImGui::EndDisabled();
  ImGui::SameLine(0, 0);
  return button("Save", "Ctrl+S", Emphasis::quiet);
}

void SourcePanel::draw_editor(Session& session, bool spoilers) {
  const std::string& whole = session.document().text();
  const std::size_t folded = view_ == View::code ? header_length(whole) : 0;
  std::string text = whole.substr(folded);
  const CodeEditor::Marks marks{line_at(whole, folded),
                                spoilers ? std::span(session.kernel().marks) : std::span<const std::string>(),
                                session.diagnostics()};
  const ImVec2 room = ImGui::GetContentRegionAvail();
  if (editor_.draw(text, {room.x, std::max(room.y - messages_height_, room.y / 3)}, marks)) {
    session.edit_text([&](Document& document) { document.edit(whole.substr(0, folded) + text); });
  }
  if (editor_.focused()) session.expect_edits();
}

void SourcePanel::draw_diff(const Session& session) {
  if (view_ == View::against_reference && !session.reference())
    return paragraph("Choose a kernel to show beside this one.", palette().muted);
  const Document& document = session.document();
  std::pair texts(
      code_of(view_ == View::against_original ? document.saved().text : session.reference()->text),
      code_of(document.text()));
  if (texts != compared_) diff_ = diff_lines(texts.first, texts.second);
  compared_ = std::move(texts);
  diff_view(diff_);
}

void SourcePanel::draw_messages(const Session& session, bool spoilers) {
  const UseFont small(Font::regular, small_text + 1);
  const std::vector<Diagnostic>& diagnostics = session.diagnostics();
  for (std::size_t at = 0; at < std::min<std::size_t>(diagnostics.size(), 2); ++at) {
    const auto& [line, message] = diagnostics[at];
    banner(at == 0 ? "diagnostic" : "next diagnostic",
           line == 0 ? message : fmt::format("Line {}: {}", line, message), palette().bad);
    if (!ImGui::IsItemClicked() || line == 0) continue;
    const std::string& text = session.document().text();
    if (line < line_at(text, header_length(text))) view_ = View::whole_file;
    editor_.reveal_line(line, 0.5F);
  }
  const Results& results = session.results();
  if (spoilers && diagnostics.empty() && !results.caveat.empty())
    banner("caveat", results.caveat, palette().mark);
  if (results.printed.empty()) return;
  const std::vector<std::string_view> lines = split(trim(results.printed), '\n');
  banner(
      "printed",
      fmt::format(
          "printf: {:.200}",
          fmt::format("{}", fmt::join(std::span(lines).first(std::min<std::size_t>(lines.size(), 3)), "\n"))),
      palette().muted);
  tooltip(results.printed);
}

}  // namespace rngscope
