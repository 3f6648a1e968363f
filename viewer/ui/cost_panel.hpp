#pragma once

#include <array>

#include "course/cost_meter.hpp"
#include "ui/figure_view.hpp"

namespace rngscope {

// One cost study: this machine's timings, beside the recorded H100's where it has no GPU.
class CostPanel {
 public:
  CostPanel(Session& session, std::function<void()> wake_window)
      : session_(session), meter_(std::move(wake_window)) {}

  // Between frames. Measuring starts when a study comes into view, and stops when it leaves.
  bool update(const std::optional<std::string>& study);

  // Fills the rest of the pane.
  void draw(const Painter& painter);

 private:
  void draw_bars(const StudyInfo& study, const std::vector<const std::vector<CostRow>*>& machines) const;

  Session& session_;
  CostMeter meter_;
  std::optional<std::string> study_;
  std::vector<CostRow> recorded_;
  const CostMeter::Reading* shown_ = nullptr;
  std::array<FigureView, 2> sweeps_;
};

}  // namespace rngscope
