#include "ui/dialogs.hpp"

#include <fmt/format.h>
#include <imgui.h>
#include <imgui_stdlib.h>

#include <algorithm>
#include <utility>

#include "base/folders.hpp"
#include "base/text.hpp"
#include "ui/code_view.hpp"
#include "ui/outline.hpp"
#include "ui/widgets.hpp"

namespace rngscope {
namespace fs = std::filesystem;
namespace {

bool cancelled() {
  ImGui::SameLine();
  return button("Cancel") || ImGui::IsKeyPressed(ImGuiKey_Escape);
}

}  // namespace

bool begin_dialog(const char* name, bool& opening, std::string_view title, float width) {
  if (std::exchange(opening, false)) ImGui::OpenPopup(name);
  const ImVec2 display = ImGui::GetIO().DisplaySize;
  ImGui::SetNextWindowPos({display.x / 2, display.y / 2}, ImGuiCond_Always, {0.5F, 0.5F});
  ImGui::SetNextWindowSize({std::min(px(width), display.x - 20), 0});
  ImGui::SetNextWindowSizeConstraints({0, 0}, display);
  if (!ImGui::BeginPopupModal(
          name, nullptr, ImGuiWindowFlags_NoTitleBar | ImGuiWindowFlags_NoResize | ImGuiWindowFlags_NoMove))
    return false;
  heading(title);
  outline::add_item("dialog", title);
  return true;
}

void FileDialog::ask_to_open(std::string title, std::vector<std::string> endings, Action action) {
  title_ = std::move(title);
  endings_ = std::move(endings);
  action_ = std::move(action);
  saving_ = false;
  opening_ = true;
  name_.clear();
  std::error_code deleted;
  enter(folder_.empty() ? fs::current_path(deleted) : folder_);
}

void FileDialog::ask_to_save(std::string title, const std::string& suggestion, Action action) {
  ask_to_open(std::move(title), {Path(suggestion).extension()}, std::move(action));
  saving_ = true;
  name_ = suggestion;
}

void FileDialog::enter(const Path& folder) {
  folder_ = folder.lexically_normal();
  chosen_.clear();
  remark_.clear();
  entries_.clear();
  std::error_code unreadable;
  for (fs::directory_iterator entry(folder_, unreadable), end; entry != end && entries_.size() < 2000;
       entry.increment(unreadable)) {
    const std::string name = entry->path().filename();
    if (name.starts_with('.')) continue;
    if (entry->is_directory(unreadable)) {
      entries_.push_back(name + "/");
    } else if (std::ranges::count(endings_, ending_of(entry->path())) != 0) {
      entries_.push_back(name);
    }
  }
  std::ranges::sort(entries_, {},
                    [](const std::string& name) { return std::pair(!name.ends_with('/'), name); });
  entries_.insert(entries_.begin(), "../");
}

// Returns whether a file was double-clicked.
bool FileDialog::draw_listing() {
  bool chosen = false;
  std::string entered;
  ImGui::BeginChild("listing", {0, std::min(px(220), ImGui::GetIO().DisplaySize.y / 3)},
                    ImGuiChildFlags_Borders);
  for (const std::string& entry : entries_) {
    if (list_item("entry:" + entry, entry, entry == name_)) (entry.ends_with('/') ? entered : name_) = entry;
    chosen = chosen ||
             (entry == name_ && ImGui::IsItemHovered() && ImGui::IsMouseDoubleClicked(ImGuiMouseButton_Left));
  }
  ImGui::EndChild();
  if (!entered.empty()) enter(folder_ / entered);
  return chosen;
}

bool FileDialog::accept() {
  const std::string typed(trim(name_));
  Path file = typed.starts_with("~/") ? Path(environment_or("HOME", "/")) / typed.substr(2) : folder_ / typed;
  std::error_code missing;
  if (fs::is_directory(file, missing)) {
    enter(file);
    name_.clear();
    return false;
  }
  if (saving_ && ending_of(file) != endings_.front()) file += endings_.front();
  const bool confirmed = std::exchange(chosen_, file) == file;
  if (!saving_ || confirmed || !fs::exists(file, missing)) return true;
  remark_ = fmt::format("{} exists. Save again to replace it.", file.filename().string());
  return false;
}

std::function<void()> FileDialog::draw() {
  if (!begin_dialog("file", opening_, title_, 560)) return {};
  paragraph(folder_.string(), palette().muted);
  bool wanted = draw_listing();
  if (ImGui::IsWindowAppearing()) ImGui::SetKeyboardFocusHere();
  ImGui::SetNextItemWidth(-1);
  wanted |=
      ImGui::InputTextWithHint("##name", "A name or a path", &name_,
                               ImGuiInputTextFlags_EnterReturnsTrue | ImGuiInputTextFlags_AutoSelectAll);
  outline::add_item("file name", name_);
  if (!remark_.empty()) banner("remark", remark_, palette().mark);
  wanted |= button(saving_ ? "Save###accept" : "Open###accept", {}, Emphasis::primary, px(80));
  const bool accepted = wanted && accept();
  if (cancelled() || accepted) ImGui::CloseCurrentPopup();
  ImGui::EndPopup();
  if (!accepted) return {};
  return [action = action_, file = chosen_] { action(file); };
}

void ConsentDialog::ask(std::string origin, std::map<Path, std::string> files,
                        std::function<void()> on_agreement) {
  origin_ = std::move(origin);
  files_ = std::move(files);
  on_agreement_ = std::move(on_agreement);
  opening_ = true;
}

std::function<void()> ConsentDialog::draw() {
  if (!begin_dialog("consent", opening_, "Run this code?", 720)) return {};
  paragraph(origin_ +
                " wants to compile and run the code below. It would run with your permissions, like any "
                "program, so agree only if you trust it.",
            palette().text);
  ImGui::BeginChild("files", {0, ImGui::GetIO().DisplaySize.y / 2}, 0, ImGuiWindowFlags_HorizontalScrollbar);
  for (const auto& [path, text] : files_) {
    paragraph(path.string(), palette().accent);
    outline::add_fact("consent " + path.filename().string(), text);
    // Wrapped, so that no part of a long line stays out of sight.
    const UseFont code(Font::code, code_text);
    paragraph(text, palette().text);
  }
  ImGui::EndChild();
  const bool agreed = button("Compile and run");
  if (cancelled() || agreed) ImGui::CloseCurrentPopup();
  ImGui::EndPopup();
  return agreed ? on_agreement_ : nullptr;
}

}  // namespace rngscope
