#include "ui/controls_panel.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "engine/gpu.hpp"
#include "ui/setting_widgets.hpp"
#include "ui/widgets.hpp"

namespace rngscope {

std::optional<Backend> ControlsPanel::draw(Session& session, bool anonymous) {
  const bool running = session.running();
  if (button(running ? "Pause###run" : "Run###run", "Space", Emphasis::primary, px(60)))
    session.set_running(!running);
  ImGui::SameLine();
  if (button("Step", "One launch, or one second's worth at a low speed (S)")) session.step();
  ImGui::SameLine();
  if (button("Reset", "Forget the samples and start from launch 0 (R)")) session.reset();
  speed_widget(session);
  if (session.kernel().follows_generator() && !anonymous) scene_setting_widget(session, "generator");
  const RunSettings& run = session.scene().run;
  const bool data = session.kernel().is_data;
  const bool integers = (!data || run.promise == "integers") &&
                        session.results().promised == integers_between(0, run.range - 1.0);
  if (integers) range_widget(session);
  if (data) scene_setting_widget(session, "promise");
  if (!anonymous) parameter_widgets(session);
  // What does not fit on the first line is folded away.
  const std::string more = unfolded_ ? "Less ▴" : "More ▾";
  const std::string_view set_before = std::exchange(just_set_, {});
  std::vector<std::string_view> folded{"seed", "threads", "draws", "block", "launches", "streams"};
  const float right = ImGui::GetWindowPos().x + ImGui::GetWindowWidth() - button_width(more) - px(28);
  while (folded.size() > 3 &&
         ImGui::GetItemRectMax().x + scene_setting_width(session, folded.front()) < right) {
    if (scene_setting_widget(session, folded.front())) just_set_ = folded.front();
    folded.erase(folded.begin());
  }
  // A longer number may no longer fit, and must not vanish from under the hand.
  unfolded_ |= std::ranges::count(folded, set_before) != 0;
  same_line_if_room(button_width(more));
  if (button(more + "###more", {}, Emphasis::quiet)) unfolded_ = !unfolded_;
  if (!unfolded_) return std::nullopt;
  for (const std::string_view name : folded) scene_setting_widget(session, name);
  if (!integers) scene_setting_widget(session, "range");
  if (!data) scene_setting_widget(session, "dimensions");
  if (!data && !anonymous) scene_setting_widget(session, "promise");
  if (!find_gpu().gpu) return std::nullopt;
  same_line_if_room(px(80));
  const auto picked =
      choice_box("backend", flag_name(session.backend()), std::array<std::string, 2>{"cuda", "cpu"}, px(80));
  if (!picked) return std::nullopt;
  return *picked == "cuda" ? Backend::cuda : Backend::cpu;
}

}  // namespace rngscope
