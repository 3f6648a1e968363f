#include "ui/verdict_strip.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/text.hpp"
#include "ui/outline.hpp"
#include "ui/widgets.hpp"

namespace rngscope {
namespace {

void show_evidence(Session& session, const Finding& finding) {
  session.change([&](Scene& scene) { finding.exhibit.apply_to(scene); });
  if (!session.running() && !session.settled()) session.set_running(true);
}

void labelled(std::string_view name, std::string_view text, const ImVec4& colour) {
  if (text.empty()) return;
  label(name, palette().muted);
  ImGui::SameLine(px(96));
  paragraph(text, colour);
}

std::optional<std::string> draw_details(Session& session, const Verdict& verdict) {
  std::optional<std::string> lesson;
  for (const Finding& finding : verdict.findings) {
    if (finding.echo) continue;
    ImGui::PushID(&finding);
    heading(headline(finding), body_text + 1);
    labelled("Seen", finding.summary, palette().text);
    labelled("Cause", finding.cause, palette().text);
    labelled("Fix", finding.fix, palette().text);
    outline::add_fact("fix for " + finding.id, finding.fix);
    labelled("Stakes", finding.matters, palette().text);
    ImGui::SetCursorPosX(px(96));
    const bool show = button("Show it in the pictures");
    ImGui::SameLine();
    if (button("Read the lesson")) lesson = finding.lesson;
    if (show) show_evidence(session, finding);
    if (show || lesson) ImGui::CloseCurrentPopup();
    const auto echoes = std::ranges::count(verdict.findings, true, &Finding::echo);
    if (&finding == verdict.findings.data() && echoes > 0 &&
        ImGui::TreeNode("echoes", "Probable echoes of it (%td)", echoes)) {
      for (const Finding& echo : verdict.findings) {
        if (echo.echo) paragraph(echo.id + ": " + echo.summary, palette().muted);
      }
      ImGui::TreePop();
    }
    ImGui::Separator();
    ImGui::PopID();
  }
  if (!verdict.flawed())
    paragraph(
        "No test can prove numbers random. These found nothing, and would raise a false alarm less than once "
        "in a million checks.",
        palette().text);
  for (const std::string& note : verdict.notes) labelled("Note", note, palette().text);
  for (const std::string& part : verdict.coverage)
    labelled(&part == verdict.coverage.data() ? "Covered" : " ", part, palette().muted);
  return lesson;
}

}  // namespace

std::optional<std::string> draw_verdict_strip(Session& session, bool with_buttons) {
  const Results& results = session.results();
  const Verdict* const verdict =
      results.verdict && session.diagnostics().empty() ? &*results.verdict : nullptr;
  const bool flawed = verdict != nullptr && verdict->flawed();
  const bool stopped = !session.diagnostics().empty() || results.failure || !results.verdict_failure.empty();
  const ImVec4 colour = flawed                                    ? palette().bad
                        : verdict != nullptr && verdict->complete ? palette().good
                                                                  : palette().muted;
  const std::string status = flawed                                    ? "FLAWED"
                             : verdict != nullptr && verdict->complete ? "No flaw found"
                             : stopped                                 ? "No verdict"
                                                                       : "Checking…";
  const std::string text = flawed                             ? verdict->findings.front().summary
                           : !results.verdict_failure.empty() ? results.verdict_failure
                           : verdict != nullptr ? (verdict->complete ? "in " : "nothing so far in ") +
                                                      counted(verdict->samples, "sample")
                           : stopped            ? "The kernel is not running."
                                                : "";

  const ImVec2 corner = ImGui::GetCursorScreenPos();
  const float width = ImGui::GetContentRegionAvail().x;
  const float buttons = !with_buttons || verdict == nullptr
                            ? 0
                            : button_width("Details") + (flawed ? button_width("Show") + px(6) : 0) + px(8);
  ImDrawList& canvas = *ImGui::GetWindowDrawList();
  ImGui::PushFont(font(Font::bold), 0);
  const float left = corner.x + px(20) + text_width(status);
  ImGui::PopFont();
  const float wrap = std::max(corner.x + width - buttons - left - px(4), px(60));
  const std::string lines = wrapped(text, wrap);
  const ImVec2 size(
      width,
      std::max(ImGui::CalcTextSize(lines.c_str(), nullptr, false, wrap).y, ImGui::GetFontSize()) + px(16));
  canvas.AddRectFilled(corner, {corner.x + size.x, corner.y + size.y}, packed(faded(colour, 0.13F)), px(4));
  if (!stopped && (verdict == nullptr || !verdict->complete)) {
    canvas.AddRectFilled({corner.x, corner.y + size.y - px(2)},
                         {corner.x + size.x * static_cast<float>(results.check_progress), corner.y + size.y},
                         packed(colour));
  }
  canvas.AddText(font(Font::bold), 0, {corner.x + px(12), corner.y + px(8)}, packed(colour), status.c_str());
  canvas.AddText(nullptr, 0, {left, corner.y + px(8)}, packed(palette().text), lines.c_str(), nullptr, wrap);
  outline::add("verdict", status + " " + text, corner, {corner.x + size.x, corner.y + size.y});

  std::optional<std::string> lesson;
  if (buttons > 0) {
    ImGui::SetCursorScreenPos({corner.x + width - buttons + px(5), corner.y + px(3)});
    if (flawed && button("Show", "Set the pictures to the evidence"))
      show_evidence(session, verdict->findings.front());
    if (flawed) ImGui::SameLine(0, px(6));
    if (button("Details", flawed ? "The cause, the fix and the lesson" : "Notes, and what was covered"))
      ImGui::OpenPopup("details");
    const float popup = std::min(px(620), width);
    ImGui::SetNextWindowPos({corner.x + width - popup, corner.y + size.y + px(4)});
    ImGui::SetNextWindowSizeConstraints(
        {popup, 0}, {popup, std::max(ImGui::GetIO().DisplaySize.y - corner.y - size.y - px(12), px(60))});
    if (ImGui::BeginPopup("details")) {
      lesson = draw_details(session, *verdict);
      ImGui::EndPopup();
    }
  }
  ImGui::SetCursorScreenPos(corner);
  ImGui::Dummy({size.x, size.y + px(3)});
  return lesson;
}

}  // namespace rngscope
