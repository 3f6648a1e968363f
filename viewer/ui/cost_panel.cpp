#include "ui/cost_panel.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "base/text.hpp"
#include "engine/gpu.hpp"
#include "ui/outline.hpp"
#include "ui/widgets.hpp"

namespace rngscope {
namespace {

// Timings differ by factors of thousands, so a bar's length is their logarithm.
void draw_bar(const CostRow& row, const std::vector<CostRow>& rows, CostUnit unit, ImVec2 at, ImVec2 size) {
  const auto [least, most] =
      std::ranges::minmax(rows, {}, [](const CostRow& other) { return other.value.median; });
  const double floor = std::log10(least.value.median) - 0.5;
  const auto x = [&](double value) {
    return at.x + (size.x - px(84)) *
                      static_cast<float>(std::clamp(
                          (std::log10(value) - floor) / (std::log10(most.value.median) - floor), 0.0, 1.02));
  };
  const bool flawed = !row.verdict.empty() && row.verdict != "none";
  const float middle = at.y + size.y / 2;
  const float half = std::min(size.y * 0.36F, px(10));
  ImDrawList& canvas = *ImGui::GetWindowDrawList();
  canvas.AddRectFilled({at.x, middle - half}, {x(row.value.median), middle + half},
                       packed(flawed ? palette().too_many : palette().bars), px(2));
  canvas.AddLine({x(row.value.low), middle}, {x(row.value.high) + 1, middle}, packed(palette().text), px(2));
  draw_clipped({x(row.value.high) + px(7), middle - ImGui::GetTextLineHeight() / 2}, px(80),
               describe(row.value.median, unit), palette().text);
  outline::add(row.device + ": " + row.label, describe(row.value.median, unit), at,
               {at.x + size.x, at.y + size.y});
  if (!ImGui::IsWindowHovered() || !ImGui::IsMouseHoveringRect(at, {at.x + size.x, at.y + size.y})) return;
  show_tooltip(fmt::format("{}\nmedian {}, quartiles {} to {}\nset-up {}\nstate {}{}", row.device,
                           describe(row.value.median, unit), describe(row.value.low, unit),
                           describe(row.value.high, unit),
                           row.setup_seconds == 0 ? "none" : rounded_seconds(row.setup_seconds),
                           rounded_bytes(static_cast<double>(row.state_bytes)),
                           row.registers == 0 ? "" : fmt::format("\n{} registers a thread", row.registers)));
}

std::string side_note(const CostRow& row) {
  if (!row.verdict.empty()) return row.verdict == "none" ? "no flaw found" : row.verdict;
  return row.state_bytes == 0 ? "no state" : rounded_bytes(static_cast<double>(row.state_bytes));
}

}  // namespace

bool CostPanel::update(const std::optional<std::string>& study) {
  const bool switched = std::exchange(study_, study) != study;
  if (switched) meter_.cancel();
  session_.set_resting(study.has_value());
  if (!study) return switched;
  if (switched) session_.attempt([&] { recorded_ = recorded_rows(*study); });
  const CostMeter::Reading& reading = meter_.reading(session_, *study);
  const bool starts =
      session_.settled() &&
      (!reading.started || (switched && (reading.rows.empty() || reading.rows.back().progress < 1)));
  if (starts) meter_.start(session_, *study);
  const bool changed = meter_.update() || starts || switched;
  if (*study == "sweep" && (std::exchange(shown_, &reading) != &reading || changed)) {
    std::vector<Uploader::Job> none_needed;
    sweeps_[0].show(std::make_shared<const Figure>(sweep_figure(reading.rows)), none_needed);
    if (switched) sweeps_[1].show(std::make_shared<const Figure>(sweep_figure(recorded_)), none_needed);
  }
  return changed;
}

void CostPanel::draw(const Painter& painter) {
  if (!study_) return;
  const StudyInfo& study = study_info(*study_);
  const CostMeter::Reading& reading = meter_.reading(session_, study.name);
  const bool sweep = study.name == "sweep";
  heading(study.title);
  paragraph(study.method + (sweep ? ""
                            : study.unit == CostUnit::seconds
                                ? " Shorter is better; the bars are on a logarithmic scale."
                                : " Longer is better; the bars are on a logarithmic scale."),
            palette().muted);
  if (button(reading.measuring ? "Cancel###measure" : "Measure again###measure", {}, Emphasis::normal,
             px(120))) {
    reading.measuring ? meter_.cancel() : meter_.start(session_, study.name);
  }
  const double progress = reading.rows.empty() ? 0 : reading.rows.back().progress;
  outline::add_fact("measured", reading.measuring ? "measuring" : progress < 1 ? "stopped" : "done");
  if (reading.measuring) {
    ImGui::SameLine();
    ImGui::ProgressBar(static_cast<float>(progress), {std::min(px(220), ImGui::GetContentRegionAvail().x), 0},
                       "");
  }
  if (!reading.failure.empty()) banner("cost failure", reading.failure, palette().bad);

  const bool on_gpu = session_.backend() == Backend::cuda;
  std::vector machines{&reading.rows};
  if (!on_gpu) machines.push_back(&recorded_);
  if (!sweep) return draw_bars(study, machines);
  const ImVec2 corner = ImGui::GetCursorScreenPos();
  const ImVec2 room = ImGui::GetContentRegionAvail();
  const float width = (room.x + px(20)) / static_cast<float>(machines.size()) - px(20);
  for (std::size_t at = 0; at < machines.size() && sweeps_[at].figure() != nullptr; ++at) {
    ImGui::SetCursorScreenPos({corner.x + static_cast<float>(at) * (width + px(20)), corner.y + px(4)});
    ImGui::BeginGroup();
    label(at == 0 ? fmt::format("Measured here: {}", session_.kernel().name) : "Recorded on an H100: correct",
          palette().accent);
    draw_legend(*sweeps_[at].figure(), width);
    sweeps_[at].draw(painter, fmt::format("sweep {}", at + 1),
                     {width, std::min(room.y - px(52), width * 1.1F)});
    ImGui::EndGroup();
  }
}

void CostPanel::draw_bars(const StudyInfo& study,
                          const std::vector<const std::vector<CostRow>*>& machines) const {
  // Slowest last, once the ranking is the point; otherwise as measured.
  std::vector<const CostRow*> rows;
  for (const std::vector<CostRow>* machine : {machines.back(), machines.front()}) {
    for (const CostRow& row : *machine) {
      if (std::ranges::count(rows, row.label, &CostRow::label) == 0) rows.push_back(&row);
    }
  }
  if (study.name == "verdicts")
    std::ranges::sort(rows, std::greater(), [](const CostRow* row) { return row->value.median; });

  ImGui::BeginChild("bars", {0, 0});
  {
    const ImVec2 room = ImGui::GetContentRegionAvail();
    const float height =
        std::clamp(std::floor(room.y / static_cast<float>(rows.size() + 1)), px(small_text - 2), px(40));
    const UseFont small(Font::regular, std::min(std::floor(100 * height / px(100)) - 1,
                                                rows.size() > 14 ? small_text : small_text + 1));
    float names = px(100);
    for (const CostRow* const row : rows) names = std::max(names, text_width(row->label) + px(14));
    const float notes = px(92);
    const float column = std::max((room.x - names - notes) / static_cast<float>(machines.size()), px(100));
    ImVec2 at = ImGui::GetCursorScreenPos();
    const float lift = (height - ImGui::GetTextLineHeight()) / 2;
    draw_clipped({at.x + names, at.y + lift}, notes, study.name == "verdicts" ? "finding" : "state",
                 palette().muted);
    for (std::size_t machine = 0; machine < machines.size(); ++machine) {
      draw_clipped({at.x + names + notes + column * static_cast<float>(machine), at.y + lift}, column - px(6),
                   machine == 0 ? "Measured here: " + describe(session_.backend()) : "Recorded on an H100",
                   palette().accent);
    }
    for (const CostRow* const row : rows) {
      at.y += height;
      draw_clipped({at.x, at.y + lift}, names, row->label, palette().text);
      draw_clipped({at.x + names, at.y + lift}, notes - px(4), side_note(*row), palette().muted);
      for (std::size_t machine = 0; machine < machines.size(); ++machine) {
        const auto own = std::ranges::find(*machines[machine], row->label, &CostRow::label);
        const ImVec2 cell(at.x + names + notes + column * static_cast<float>(machine), at.y);
        if (own != machines[machine]->end()) {
          draw_bar(*own, *machines[machine], study.unit, cell, {column, height});
        } else if (!machines[machine]->empty() && machines[machine]->back().progress >= 1) {
          draw_clipped({cell.x, cell.y + lift}, column, machine == 0 ? "timed on a GPU only" : "not recorded",
                       palette().muted);
        }
      }
    }
    ImGui::Dummy({1, height * static_cast<float>(rows.size() + 1)});
  }
  ImGui::EndChild();
}

}  // namespace rngscope
