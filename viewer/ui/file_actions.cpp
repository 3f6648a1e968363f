#include "ui/file_actions.hpp"

#include <utility>

#include "base/folders.hpp"
#include "scene/export_program.hpp"
#include "scene/scene_file.hpp"
#include "scene/setting_table.hpp"
#include "ui/figure_png.hpp"
#include "ui/outline.hpp"
#include "ui/widgets.hpp"

namespace rngscope {

void FileActions::open(const Path& file) {
  session_.attempt([&] {
    if (is_scene_file(file)) return open_with_consent(read_scene(file), file.filename());
    if (session_.open_kernel(std::filesystem::absolute(file))) on_open_();
  });
}

void FileActions::open_with_consent(const Scene& scene, const std::string& origin) {
  ask_consent(foreign_code(scene), origin, [this, scene] {
    if (session_.open(scene, {.start = Document::Start::as_saved})) on_open_();
  });
}

void FileActions::ask_consent(std::map<Path, std::string> code, const std::string& origin,
                              std::function<void()> on_agreement) {
  if (code.empty()) return on_agreement();
  consent_dialog_.ask(origin, std::move(code), std::move(on_agreement));
}

std::string FileActions::stem() const { return Path(session_.kernel().name).stem(); }

void FileActions::ask_to_open() {
  file_dialog_.ask_to_open("Open a kernel, a scene or a data file",
                           {".cu", ".toml", ".npy", ".npz", ".csv", ".tsv", ".txt", ".dat", ".bin", ".raw"},
                           [this](const Path& file) { open(file); });
}

void FileActions::ask_to_write(std::string title, const std::string& ending,
                               std::function<std::string(const Path&)> contents) {
  file_dialog_.ask_to_save(std::move(title), stem() + ending,
                           [this, contents = std::move(contents)](const Path& file) {
                             write_file(file, contents(file));
                             session_.notify("Saved " + file.string());
                           });
}

void FileActions::new_kernel(const std::string& output) {
  file_dialog_.ask_to_save(
      "Where should the new kernel go?", "my-kernel.cu", [this, output](const Path& file) {
        write_file(file, read_text(resource_folder() / "assets/templates" / (output + ".cu")));
        if (session_.open(default_scene(load_kernel(file)), {.start = Document::Start::as_saved})) on_open_();
      });
}

void FileActions::save_kernel(bool ask_where) {
  const bool conflict = session_.document().in_conflict();
  if (!ask_where && !conflict && !session_.document().read_only())
    return session_.save_text_as(session_.kernel().file);
  file_dialog_.ask_to_save(
      conflict ? "The file has changed on disk. Save your version as" : "Save the kernel as",
      (conflict || session_.document().read_only() ? "my-" : "") + stem() + ".cu", [this](const Path& file) {
        session_.save_text_as(file);
        on_open_();
      });
}

void FileActions::save_picture(std::size_t picture, const std::string& ending, DisplayPath path) {
  if (picture >= session_.results().figures.size()) return;
  ask_to_write("Save the picture", "-" + info(session_.scene().pictures[picture].kind).name + ending,
               [figure = session_.results().figures[picture],
                subject = describe_run(session_.kernel(), session_.scene()), ending, path](const Path&) {
                 return ending == ".csv" ? to_csv(*figure) : figure_png(figure, subject, path);
               });
}

void FileActions::draw_menu() {
  if (ImGui::BeginMenu("New kernel")) {
    for (const char* const output : {"Uniform", "Normal", "Integers", "Bits", "Reals"}) {
      if (menu_item(output)) new_kernel(output);
    }
    ImGui::EndMenu();
  }
  outline::add_item("New kernel");
  if (menu_item("Open…", "Ctrl+O")) ask_to_open();
  ImGui::Separator();
  if (menu_item("Save kernel", "Ctrl+S")) save_kernel(false);
  if (menu_item("Save kernel as…")) save_kernel(true);
  if (menu_item("Export a complete program…", nullptr,
                session_.results().signature && session_.diagnostics().empty())) {
    ask_to_write("Export a program for nvcc", "-program.cu", [this](const Path&) {
      return export_program(session_.kernel(), session_.scene(), *session_.results().signature);
    });
  }
  ImGui::Separator();
  if (menu_item("Save scene…")) {
    ask_to_write("Save the scene", ".toml", [this](const Path& file) {
      if (session_.document().edited())
        throw Error("a scene names its kernel's file: save your edits to the kernel first");
      return to_toml(session_.scene(), file.parent_path());
    });
  }
  if (menu_item("Save the window as PNG…", "F12")) ask_for_screenshot();
}

void FileActions::ask_for_screenshot() {
  file_dialog_.ask_to_save("Save the window", stem() + "-window.png",
                           [this](const Path& file) { screenshot_ = file; });
}

void FileActions::handle_keys() {
  if (ImGui::IsKeyChordPressed(ImGuiMod_Ctrl | ImGuiKey_O)) ask_to_open();
  if (ImGui::IsKeyChordPressed(ImGuiMod_Ctrl | ImGuiKey_S)) save_kernel(false);
  if (ImGui::IsKeyPressed(ImGuiKey_F12, false)) ask_for_screenshot();
}

void FileActions::draw_dialogs() {
  for (std::function<void()> action : {file_dialog_.draw(), consent_dialog_.draw()}) {
    if (action) queued_.push_back(std::move(action));
  }
}

bool FileActions::run_queued() {
  const auto actions = std::exchange(queued_, {});
  for (const auto& action : actions) session_.attempt(action);
  return !actions.empty();
}

}  // namespace rngscope
