#include "ui/stage.hpp"

#include <algorithm>
#include <utility>

#include "display/context.hpp"
#include "scene/export_program.hpp"
#include "scene/scene_file.hpp"
#include "ui/diagram_view.hpp"
#include "ui/outline.hpp"
#include "ui/verdict_strip.hpp"
#include "ui/widgets.hpp"

namespace rngscope {
namespace {

void draw_curtain(std::string_view title, std::string_view text) {
  const ImVec2 room = ImGui::GetContentRegionAvail();
  ImGui::Dummy({1, std::max(room.y / 2 - px(70), 1.0F)});
  for (const auto& [line, size] :
       {std::pair<std::string_view, float>{"?", 56}, {title, heading_text}, {text, body_text}}) {
    const UseFont face(size > body_text ? Font::bold : Font::regular, size);
    ImGui::SetCursorPosX(ImGui::GetCursorPosX() + std::max(room.x - text_width(line), 0.0F) / 2);
    paragraph(line, size == heading_text ? palette().text : palette().muted);
  }
  outline::add_fact("curtain", title);
}

}  // namespace

Stage::Stage(Session& session, FileActions& files, DisplayChoice display)
    : session_(session),
      files_(files),
      display_choice_(display),
      path_backend_(session.backend()),
      path_(choose_display_path(path_backend_, display)),
      uploader_(path_.path),
      cost_(session, Window::wake) {}

bool Stage::update(const std::optional<std::string>& study) {
  if (std::exchange(path_backend_, session_.backend()) != session_.backend()) {
    session_.attempt([&] {
      path_ = choose_display_path(
          path_backend_, path_backend_ == Backend::cuda ? display_choice_ : DisplayChoice::automatic);
    });
    uploader_ = Uploader(path_.path);
  }
  if (!session_.attempt([&] { pictures_.update(session_, uploader_); }) &&
      path_.path == DisplayPath::interop) {
    path_ = {DisplayPath::copy, session_.notice().text};
    uploader_ = Uploader(path_.path);
  }
  return cost_.update(study);
}

void Stage::draw_notice() {
  const Session::Notice& notice = session_.notice();
  if (notice.text.empty()) return;
  banner("notice", notice.text, notice.is_error ? palette().bad : palette().accent);
  tooltip("Click to dismiss");
  if (ImGui::IsItemClicked()) session_.notify("");
}

std::optional<std::string> Stage::draw_experiment(ImVec2 corner, ImVec2 size, Options options) {
  std::optional<std::string> lesson;
  {
    const Pane pane("pictures", corner, {size.x, size.y - controls_height_}, {}, {px(16), px(8)});
    draw_notice();
    if (options.with_verdict) lesson = draw_verdict_strip(session_, !options.presenting);
    if (const auto save = pictures_.draw(session_, painter_, {options.anonymous, options.presenting})) {
      files_.save_picture(save->picture, save->ending, path_.path);
    }
  }
  // On a projector the controls come only when the mouse does.
  if (options.presenting && ImGui::GetMousePos().y < corner.y + size.y - std::max(controls_height_, px(30)) &&
      !ImGui::IsAnyItemActive() && !ImGui::IsPopupOpen("", ImGuiPopupFlags_AnyPopup)) {
    controls_height_ = 0;
    return lesson;
  }
  const Pane pane("controls", {corner.x, corner.y + size.y - controls_height_}, {size.x, controls_height_},
                  palette().panel, {px(16), px(8)});
  const UseFont small(Font::regular, small_text + 1);
  if (const auto backend = controls_.draw(session_, options.anonymous)) session_.set_backend(*backend);
  controls_height_ = std::max(ImGui::GetCursorPosY() + px(2), px(40));
  return lesson;
}

std::optional<std::string> Stage::draw_step(Tutor& tutor, ImVec2 corner, ImVec2 size) {
  const Step& step = tutor.step();
  const bool open = !tutor.needs_agreement() && !tutor.veiled();
  if (open && step.view == StepView::pictures)
    return draw_experiment(
        corner, size,
        {tutor.playlist().has_value(), tutor.source_hidden(), step.shows_verdict && !tutor.source_hidden()});
  const Pane pane("stage", corner, size, {}, {px(20), px(14)});
  draw_notice();
  if (tutor.needs_agreement()) {
    draw_curtain("This lesson brings code of its own",
                 "Nothing is compiled or run until you have seen it and agreed.");
    ImGui::SetCursorPosX((size.x - button_width("Show the code")) / 2);
    if (button("Show the code", {}, Emphasis::primary))
      files_.ask_consent(tutor.unagreed_code(), "The lesson " + tutor.lesson().id,
                         [&tutor] { tutor.agree(); });
  } else if (!open) {
    draw_curtain("Predict first", tutor.playlist() ? ""
                                  : step.question  ? "Pick an answer, and the experiment runs here."
                                                   : "Read the code, then press Next for the question.");
  } else if (step.view == StepView::streams) {
    draw_stream_diagram(session_, step.streams);
  } else if (step.view == StepView::program) {
    draw_program();
  } else {
    cost_.draw(painter_);
  }
  return std::nullopt;
}

void Stage::draw_cost(ImVec2 corner, ImVec2 size) {
  const Pane pane("stage", corner, size, {}, {px(20), px(14)});
  draw_notice();
  cost_.draw(painter_);
}

void Stage::draw_program() {
  const auto& signature = session_.results().signature;
  if (!signature) return;
  if (const std::string source = session_.kernel().text + to_toml(session_.scene(), {});
      std::exchange(program_.first, source) != source) {
    session_.attempt(
        [&] { program_.second = export_program(session_.kernel(), session_.scene(), *signature); });
  }
  heading("The host code", body_text + 1);
  ImGui::BeginChild("program");
  const std::size_t host = std::min(program_.second.rfind("using Sample"), program_.second.size());
  code_block(std::string_view(program_.second).substr(host, program_.second.rfind("\n\n}  //") - host));
  outline::add_fact("program", program_.second);
  ImGui::EndChild();
}

}  // namespace rngscope
