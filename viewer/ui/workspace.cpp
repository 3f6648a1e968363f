#include "ui/workspace.hpp"

#include <imgui_internal.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "display/context.hpp"
#include "ui/bars.hpp"
#include "ui/contents_page.hpp"
#include "ui/outline.hpp"
#include "ui/presenter.hpp"
#include "ui/widgets.hpp"

namespace rngscope {
namespace {

bool pressed(ImGuiKeyChord keys) { return ImGui::IsKeyChordPressed(keys); }

}  // namespace

Workspace::Workspace(const ViewerOptions& options, Backend backend)
    : session_(backend, Window::wake),
      files_(session_,
             [this] {
               if (presenting()) tutor_.stop_presenting(false);
               preferences_.mode = Mode::explore;
             }),
      tutor_(session_, Window::wake),
      stage_(session_, files_, options.display),
      lesson_panel_(tutor_, later()) {
  start(options);
  if (!session_.is_open() && !session_.open_kernel("correct")) throw Error("{}", session_.notice().text);
}

void Workspace::start(const ViewerOptions& options) {
  const Course& course = tutor_.course();
  if (!options.playlist.empty()) {
    preferences_.mode = Mode::lessons;
    return tutor_.present(course.find_playlist(options.playlist));
  }
  if (!options.lesson.empty()) return open_lesson(course.find_step(options.lesson));
  if (options.scene || course.lessons.empty()) preferences_.mode = Mode::explore;
  if (!options.scene_file.empty()) return files_.open_with_consent(*options.scene, options.scene_file);
  if (options.scene) {
    session_.open(*options.scene);
  } else if (preferences_.mode == Mode::lessons) {
    tutor_.resume();
  } else {
    open_own_scene();
  }
}

void Workspace::open_own_scene() {
  if (!preferences_.scene || !session_.open(*preferences_.scene)) session_.open_kernel("correct");
}

void Workspace::open_lesson(Position position) {
  preferences_.mode = Mode::lessons;
  contents_shown_ = false;
  tutor_.go_to(position);
}

void Workspace::switch_to(Mode mode) {
  const Mode before = std::exchange(preferences_.mode, mode);
  if (mode == Mode::lessons) {
    contents_shown_ = before == Mode::lessons && !contents_shown_;
    tutor_.reload();
    if (!contents_shown_) tutor_.resume();
  } else if (before == Mode::lessons) {
    open_own_scene();
  }
}

bool Workspace::update() {
  bool changed = files_.run_queued();
  changed |= tutor_.update();
  changed |= session_.update();
  std::optional<std::string> study;
  if (preferences_.mode == Mode::cost) study = study_;
  if (preferences_.mode == Mode::lessons && !contents_shown_ && tutor_.step().view == StepView::cost &&
      !tutor_.veiled() && !tutor_.needs_agreement()) {
    study = tutor_.step().study;
  }
  changed |= stage_.update(study);
  remember();
  return changed;
}

void Workspace::remember() {
  const bool refused = session_.results().failure && session_.diagnostics().empty();
  if (preferences_.mode != Mode::lessons && session_.settled() && !refused)
    preferences_.scene = session_.scene();
  if (preferences_ == written_ || ImGui::IsMouseDown(ImGuiMouseButton_Left)) return;
  written_ = preferences_;
  session_.attempt([&] { write_preferences(preferences_); });
}

void Workspace::draw(double frames_per_second) {
  const ImVec2 display = ImGui::GetIO().DisplaySize;
  const float top = px(44);
  const float bottom = display.y - px(26);
  handle_keys();
  if (presenting()) {
    draw_slide(tutor_, session_, lesson_panel_, stage_);
    return files_.draw_dialogs();
  }
  {
    const Pane bar("top", {0, 0}, {display.x, top}, palette().panel, {px(14), px(9)});
    draw_top_bar();
  }
  draw_body({0, top + 1}, {display.x, bottom - top - 1});
  {
    const Pane status("status", {0, bottom + 1}, {display.x, display.y - bottom}, palette().panel,
                      {px(14), px(5)});
    draw_status(session_, stage_.path(), frames_per_second);
  }
  for (const float y : {top, bottom})
    ImGui::GetWindowDrawList()->AddLine({0, y}, {display.x, y}, packed(palette().border));
  files_.draw_dialogs();
}

void Workspace::draw_body(ImVec2 corner, ImVec2 size) {
  const Mode mode = preferences_.mode;
  if (mode == Mode::lessons && contents_shown_) {
    const Pane page("contents", corner, size, {}, {});
    if (const auto wanted = draw_contents(tutor_, later()))
      files_.later([this, wanted] { open_lesson(*wanted); });
    return;
  }
  if (mode == Mode::lessons && tutor_.step().view == StepView::page) {
    const float width = std::min(size.x, px(940));
    return draw_lesson({(size.x - width) / 2, corner.y}, {width, size.y});
  }
  const float split = std::round(size.x * preferences_.split);
  const ImVec2 stage_corner(split, corner.y);
  const ImVec2 stage_size(size.x - split, size.y);
  std::optional<std::string> lesson;
  if (mode == Mode::lessons) {
    draw_lesson(corner, {split, size.y});
    lesson = stage_.draw_step(tutor_, stage_corner, stage_size);
  } else {
    {
      const Pane left("left", corner, {split, size.y}, palette().panel, {px(14), px(12)});
      mode == Mode::cost ? draw_studies() : draw_explanation();
      if (source_.draw(session_, true)) files_.save_kernel(false);
    }
    if (mode == Mode::cost) stage_.draw_cost(stage_corner, stage_size);
    if (mode == Mode::explore) lesson = stage_.draw_experiment(stage_corner, stage_size, {});
  }
  if (lesson) files_.later([this, lesson] { open_lesson(tutor_.course().find_step(*lesson)); });
  if (const float moved = splitter("splitter", stage_corner, size.y); moved != 0) {
    preferences_.split = std::clamp((split + moved) / size.x, 0.15F, 0.7F);
  }
}

// The text takes the room that it needs, and leaves the rest to the code.
void Workspace::draw_lesson(ImVec2 corner, ImVec2 size) {
  const float navigation = px(42);
  const bool with_code =
      tutor_.step().view != StepView::page && !tutor_.source_hidden() && !tutor_.needs_agreement();
  const float room = size.y - navigation;
  const float least_code = std::min(px(tutor_.step().exercise || tutor_.veiled() ? 270 : 150), room / 2);
  const float text = with_code ? std::clamp(text_height_, 1.0F, std::max(room - least_code, 1.0F)) : room;
  {
    const Pane pane("text", corner, {size.x, text}, palette().panel, {px(16), px(12)}, true);
    if (tutor_.step().view == StepView::page) stage_.draw_notice();
    text_height_ = lesson_panel_.draw_step(body_text);
    outline::add_fact("text overflow", std::to_string(static_cast<int>(ImGui::GetScrollMaxY())));
  }
  if (with_code) {
    const Pane pane("source", {corner.x, corner.y + text}, {size.x, room - text}, palette().panel,
                    {px(12), px(2)});
    if (source_.draw(session_, !tutor_.veiled(), !tutor_.step().exercise)) files_.save_kernel(false);
  }
  const Pane pane("navigation", {corner.x, corner.y + room}, {size.x, navigation}, palette().panel,
                  {px(14), px(8)});
  lesson_panel_.draw_navigation();
}

void Workspace::draw_top_bar() {
  {
    const UseFont bold(Font::bold, heading_text);
    ImGui::SetCursorPosY(px(11));
    label("rngscope", palette().accent);
  }
  ImGui::SetCursorScreenPos({ImGui::GetItemRectMax().x + px(18), px(9)});
  ImGui::BeginGroup();
  for (const auto& [name, mode] :
       {std::pair{"Lessons", Mode::lessons}, {"Explore", Mode::explore}, {"Cost", Mode::cost}}) {
    if (mode == Mode::lessons && tutor_.course().lessons.empty()) continue;
    if (button(name, {}, mode == preferences_.mode ? Emphasis::selected : Emphasis::quiet))
      files_.later([this, mode] { switch_to(mode); });
    ImGui::SameLine(0, px(mode == Mode::cost ? 22 : 2));
  }
  if (preferences_.mode != Mode::lessons) {
    draw_kernel_pickers(session_, preferences_.mode == Mode::explore);
  } else {
    if (button("☰ Contents###Contents", "All the lessons, and an index of symptoms",
               contents_shown_ ? Emphasis::selected : Emphasis::normal)) {
      files_.later([this] { switch_to(Mode::lessons); });
    }
    ImGui::SameLine(0, px(12));
    label(contents_shown_ ? "" : tutor_.lesson().numbered_title());
  }
  ImGui::SameLine();
  const float menus = button_width("Present") + button_width("File") + button_width("View") + px(4);
  ImGui::SetCursorPosX(ImGui::GetCursorPosX() + std::max(ImGui::GetContentRegionAvail().x - menus, 0.0F));
  for (const char* name : {"Present", "File", "View"}) {
    if (button(name, {}, Emphasis::quiet)) ImGui::OpenPopup(name);
    ImGui::SameLine(0, px(2));
  }
  ImGui::EndGroup();
  draw_menus();
}

void Workspace::draw_menus() {
  if (ImGui::BeginPopup("Present")) {
    const auto present = [this](std::optional<Playlist> playlist) {
      files_.later([this, playlist = std::move(playlist)] {
        preferences_.mode = Mode::lessons;
        contents_shown_ = false;
        playlist ? tutor_.present(*playlist) : tutor_.present_from_here();
      });
    };
    if (menu_item("From the current step", "F5", !tutor_.course().lessons.empty())) present({});
    for (const Playlist& playlist : tutor_.course().playlists) {
      if (list_item("playlist " + playlist.id, playlist.title)) present(playlist);
    }
    ImGui::Separator();
    label("Page Down and Page Up step, Home restores, Escape leaves.", palette().muted);
    ImGui::EndPopup();
  }
  if (ImGui::BeginPopup("File")) {
    files_.draw_menu();
    ImGui::EndPopup();
  }
  if (ImGui::BeginPopup("View")) {
    if (menu_item(preferences_.dark ? "Light theme" : "Dark theme", "T"))
      preferences_.dark = !preferences_.dark;
    if (menu_item("Zoom in", "Ctrl +")) zoom_by(1.1F);
    if (menu_item("Zoom out", "Ctrl −")) zoom_by(1 / 1.1F);
    if (menu_item("Usual size", "Ctrl 0")) preferences_.zoom = 1;
    ImGui::EndPopup();
  }
}

void Workspace::draw_explanation() {
  heading(session_.kernel().title);
  outline::add_item("title", session_.kernel().title);
  if (!session_.kernel().summary.empty()) {
    paragraph(fmt::format("{}{:.400}", session_.document().edited() ? "Before your edits: " : "",
                          session_.kernel().summary),
              palette().muted);
  }
  ImGui::Spacing();
}

void Workspace::draw_studies() {
  heading("What it costs");
  for (const StudyInfo& study : study_catalogue()) {
    if (list_item("study " + study.name, study.title, study.name == study_)) study_ = study.name;
  }
  paragraph("The first study times the kernel below. A kernel of your own joins the comparisons too.",
            palette().muted);
  ImGui::Spacing();
}

void Workspace::zoom_by(float factor) {
  preferences_.zoom = std::clamp(preferences_.zoom * factor, min_zoom, max_zoom);
}

void Workspace::handle_keys() {
  if (ImGui::IsPopupOpen("", ImGuiPopupFlags_AnyPopup)) {
    if (pressed(ImGuiKey_Escape) && !ImGui::GetIO().WantTextInput) ImGui::ClosePopupsExceptModals();
    return;
  }
  files_.handle_keys();
  if (pressed(ImGuiMod_Ctrl | ImGuiKey_Equal) || pressed(ImGuiMod_Ctrl | ImGuiMod_Shift | ImGuiKey_Equal) ||
      pressed(ImGuiMod_Ctrl | ImGuiKey_KeypadAdd))
    zoom_by(1.1F);
  if (pressed(ImGuiMod_Ctrl | ImGuiKey_Minus) || pressed(ImGuiMod_Ctrl | ImGuiKey_KeypadSubtract))
    zoom_by(1 / 1.1F);
  if (pressed(ImGuiMod_Ctrl | ImGuiKey_0)) preferences_.zoom = 1;
  if (preferences_.mode == Mode::lessons && !contents_shown_) handle_lesson_keys();
  if (ImGui::GetIO().WantTextInput) return;
  if (pressed(ImGuiKey_Space)) session_.set_running(!session_.running());
  if (pressed(ImGuiKey_S)) session_.step();
  if (pressed(ImGuiKey_R)) session_.reset();
  if (pressed(ImGuiKey_T)) preferences_.dark = !preferences_.dark;
}

void Workspace::handle_lesson_keys() {
  if (pressed(ImGuiMod_Ctrl | ImGuiKey_Enter) && !presenting()) files_.later([this] { tutor_.grade(); });
  if (ImGui::GetIO().WantTextInput) return;
  for (const auto& [key, arrow, direction] :
       {std::tuple{ImGuiKey_PageDown, ImGuiKey_RightArrow, 1}, {ImGuiKey_PageUp, ImGuiKey_LeftArrow, -1}}) {
    if (!pressed(key) && !pressed(arrow)) continue;
    files_.later([this, direction] {
      if (presenting()) return tutor_.advance_slide(direction);
      if (const auto next = tutor_.neighbour(direction)) tutor_.go_to(*next);
    });
  }
  for (std::size_t choice = 0; choice < 8; ++choice) {
    if (pressed(static_cast<ImGuiKeyChord>(ImGuiKey_A + choice)))
      files_.later([this, choice] { tutor_.choose(choice); });
  }
  if (pressed(ImGuiKey_Home)) files_.later([this] { tutor_.restore(); });
  if (pressed(ImGuiKey_F5) && !presenting()) files_.later([this] { tutor_.present_from_here(); });
  if (pressed(ImGuiKey_Escape) && presenting()) files_.later([this] { tutor_.stop_presenting(true); });
}

}  // namespace rngscope
