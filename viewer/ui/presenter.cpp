#include "ui/presenter.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "base/text.hpp"
#include "ui/outline.hpp"
#include "ui/prose_view.hpp"
#include "ui/widgets.hpp"

namespace rngscope {
namespace {

constexpr float slide_text = 18;

std::string key_lines(const Kernel& kernel) {
  std::string lines;
  for (const std::string_view line : split(std::string_view(kernel.text).substr(kernel.code_offset), '\n')) {
    if (!is_marked(line, kernel.marks)) continue;
    lines += fmt::format("{}{}", lines.empty() ? "" : "\n", trim(line));
  }
  return lines;
}

// The kernels themselves, and their helpers if those fit a slide too.
std::string_view code_for_slide(const Kernel& kernel) {
  constexpr int most_lines = 27;
  const auto from = [&](std::string_view word) {
    return trim(std::string_view(kernel.text)
                    .substr(std::min(kernel.text.find(word, kernel.code_offset), kernel.text.size())));
  };
  std::string_view code = from("\n__global__");
  for (const std::string_view longer : {from("\n__device__"), from("\nstruct")}) {
    if (longer.size() > code.size() && std::ranges::count(longer, '\n') < most_lines) code = longer;
  }
  return code.empty() ? trim(std::string_view(kernel.text).substr(kernel.code_offset)) : code;
}

void draw_code(const Kernel& kernel, ImVec2 corner, ImVec2 size) {
  const Pane pane("code", corner, size, {}, {px(20), px(8)}, true);
  const std::string_view code = code_for_slide(kernel);
  const float fitting =
      (size.y - px(36)) / px(107) * 100 / static_cast<float>(std::ranges::count(code, '\n') + 1);
  code_block(code, std::clamp(std::floor(fitting), 11.0F, 22.0F));
  outline::add_fact("slide code", code);
}

// The step's links that set the scene, without the text around them.
Line scene_links(const Step& step) {
  Line links;
  for (const Span& span : scene_link_spans(step)) {
    if (links.empty() || links.back().link != span.link)
      links.push_back({.text = links.empty() ? "Try: " : " · "});
    links.push_back(span);
  }
  return links;
}

float draw_head(const Tutor& tutor, const Session& session, LessonPanel& panel, bool with_results) {
  const Step& step = tutor.step();
  const std::string place = fmt::format("{}   {} / {}", tutor.lesson().numbered_title(), tutor.slide() + 1,
                                        tutor.playlist()->steps.size());
  draw_clipped({ImGui::GetWindowWidth() - text_width(place) - px(20), px(16)}, text_width(place) + 1, place,
               palette().muted);
  outline::add_fact("slide", tutor.course().address(tutor.position()));
  heading(step.title, 26);
  // Its point would answer its question.
  if (!step.slide.empty() && (!step.question || tutor.revealed()))
    draw_line(step.slide, palette().text, slide_text);
  if (!with_results) return ImGui::GetCursorPosY();
  if (const std::string lines = key_lines(session.kernel()); !lines.empty()) {
    code_block(lines, slide_text);
    outline::add_fact("key lines", lines);
  }
  if (const Line links = scene_links(step); !links.empty())
    panel.follow(draw_line(links, palette().muted, body_text));
  return ImGui::GetCursorPosY();
}

}  // namespace

void draw_slide(Tutor& tutor, const Session& session, LessonPanel& panel, Stage& stage) {
  const Step& step = tutor.step();
  const ImVec2 display = ImGui::GetIO().DisplaySize;
  const bool asking = step.question && !tutor.revealed();
  const bool page = step.view == StepView::page;
  const bool reading_code = !page && !tutor.needs_agreement() && tutor.veiled();
  float top = 0;
  {
    const Pane head(
        "head", {0, 0},
        {display.x, page ? display.y : ImGui::GetStateStorage()->GetFloat(ImGui::GetID("head height"))}, {},
        {px(20), px(10)}, page);
    top = draw_head(tutor, session, panel,
                    !reading_code && !asking && !step.mystery && !step.exercise &&
                        (step.view == StepView::pictures || step.view == StepView::streams));
    if (page) {
      panel.follow(draw_prose(step.before, slide_text - 2));
      if (step.question) panel.draw_question(slide_text - 2, false);
      if (step.question && !asking) panel.follow(draw_prose(step.after, slide_text - 2));
      return;
    }
  }
  ImGui::GetStateStorage()->SetFloat(ImGui::GetID("head height"), top);

  const bool with_exercise = step.exercise && !tutor.needs_agreement();
  const float side = reading_code                    ? 0.45F
                     : with_exercise                 ? 0.52F
                     : asking                        ? 0.34F
                     : step.question || step.mystery ? 0.28F
                                                     : 0;
  const float left = std::round(display.x * side);
  if (with_exercise) {
    draw_code(session.kernel(), {0, top}, {left, display.y - top});
  } else if (side > 0) {
    const Pane pane("question", {0, top}, {left, display.y - top}, {}, {px(20), px(8)}, true);
    // A question needs the text that leads up to it.
    if (asking || reading_code) draw_prose(step.before, reading_code ? slide_text - 1 : body_text);
    if (step.question) panel.draw_question(reading_code ? slide_text : body_text + 1, false);
    if (step.mystery) panel.draw_mystery(body_text);
    outline::add_fact("text overflow", std::to_string(static_cast<int>(ImGui::GetScrollMaxY())));
  }
  if (!reading_code) {
    stage.draw_step(tutor, {left, top}, {display.x - left, display.y - top});
    return;
  }
  draw_code(session.kernel(), {left, top}, {display.x - left, display.y - top});
  outline::add_fact("curtain", "code");
}

}  // namespace rngscope
