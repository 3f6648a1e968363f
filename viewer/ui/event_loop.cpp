#include <GLFW/glfw3.h>
#include <imgui_impl_glfw.h>
#include <imgui_internal.h>

#include <algorithm>
#include <chrono>
#include <cmath>
#include <future>
#include <thread>
#include <utility>

#include "display/context.hpp"
#include "display/screenshot.hpp"
#include "ui/gui.hpp"
#include "ui/outline.hpp"
#include "ui/theme.hpp"
#include "ui/workspace.hpp"

namespace rngscope {
namespace {

using Clock = std::chrono::steady_clock;

// Dear ImGui sizes things from the frame before, so a change takes a few frames to settle.
constexpr int settling_frames = 5;

// What GLFW reports besides input, which Dear ImGui queues itself.
struct Events {
  std::vector<Path> dropped;
  bool exposed = true;

  static Events& of(GLFWwindow* window) { return *static_cast<Events*>(glfwGetWindowUserPointer(window)); }

  explicit Events(GLFWwindow* window) {
    glfwSetWindowUserPointer(window, this);
    glfwSetDropCallback(window, [](GLFWwindow* target, int count, const char** paths) {
      of(target).dropped.assign(paths, paths + count);
    });
    glfwSetWindowRefreshCallback(window, [](GLFWwindow* target) { of(target).exposed = true; });
    glfwSetFramebufferSizeCallback(window, [](GLFWwindow* target, int, int) { of(target).exposed = true; });
    ImGui_ImplGlfw_InitForOpenGL(window, true);
  }
  Events(const Events&) = delete;
  Events& operator=(const Events&) = delete;
  ~Events() { ImGui_ImplGlfw_Shutdown(); }
};

bool input_waits() { return !ImGui::GetCurrentContext()->InputEventsQueue.empty(); }

// If Ctrl were let go in the same frame in which S is pressed, Dear ImGui would see a plain S.
std::vector<ImGuiInputEvent> take_events_for_later() {
  ImVector<ImGuiInputEvent>& queue = ImGui::GetCurrentContext()->InputEventsQueue;
  const auto is_key = [](bool down) {
    return [down](const ImGuiInputEvent& event) {
      return event.Type == ImGuiInputEventType_Key && event.Key.Down == down;
    };
  };
  ImGuiInputEvent* const release =
      std::find_if(std::ranges::find_if(queue, is_key(true)), queue.end(), is_key(false));
  std::vector<ImGuiInputEvent> later(release, queue.end());
  queue.shrink(static_cast<int>(release - queue.begin()));
  return later;
}

// Holds the frame rate down where the driver does not wait for the monitor, and measures it.
class Pace {
 public:
  void note_input() { frames_by_hand_ = settling_frames; }

  void end_frame() {
    constexpr std::chrono::milliseconds period(16);
    std::this_thread::sleep_until(due_);
    Clock::time_point now = Clock::now();
    // A software renderer would take the cores that sampling needs, so it rests until there is input.
    if (software_ && frames_by_hand_ == 0) {
      due_ += period;
      for (; now < due_ && !input_waits(); now = Clock::now())
        glfwWaitEventsTimeout(std::chrono::duration<double>(due_ - now).count());
      due_ = std::min(due_, now);
    }
    due_ = std::max(due_ + period, now + period / 2);
    frames_by_hand_ = std::max(frames_by_hand_ - 1, 0);
    rested_ = true;
    ++frames_;
    if (const std::chrono::duration<double> counted = now - since_; counted.count() > 0.5) {
      rate_ = std::exchange(frames_, 0) / counted.count();
      since_ = now;
    }
  }

  // Resting between frames may have used up the event that announces new results.
  bool take_rested() { return std::exchange(rested_, false); }

  double frames_per_second() const { return rate_; }

 private:
  bool software_ = describe_gl().starts_with("llvmpipe") || describe_gl().starts_with("softpipe");
  Clock::time_point due_ = Clock::now();
  Clock::time_point since_ = due_;
  int frames_by_hand_ = 0;
  bool rested_ = false;
  int frames_ = 0;
  double rate_ = 0;
};

void draw_frame(const Window& window, Workspace& workspace, double frames_per_second) {
  // A slide is laid out for one size, and grows with the display.
  const ImVec2 display = ImGui::GetIO().DisplaySize;
  const float slide_scale =
      std::round(20 * std::clamp(std::min(display.x / 1020, display.y / 575), 0.6F, 8.0F)) / 20;
  apply_theme(workspace.preferences().dark,
              workspace.preferences().zoom * (workspace.presenting() ? slide_scale : window.scale()));
  ImGui_ImplGlfw_NewFrame();
  const std::vector<ImGuiInputEvent> later = take_events_for_later();
  Gui::begin_frame();
  for (const ImGuiInputEvent& event : later) ImGui::GetCurrentContext()->InputEventsQueue.push_back(event);
  workspace.draw(frames_per_second);
  Gui::end_frame();
}

}  // namespace

void run_viewer(const ViewerOptions& options) {
  // CUDA and OpenGL each take a good part of a second to start.
  auto backend = std::async(std::launch::async, [&] {
    const Backend chosen = choose_backend(options.backend);
    if (chosen == Backend::cuda) release_gpu_stacks();
    return chosen;
  });
  Window window({options.width, options.height});
  const Gui gui;
  Events events(window.handle());
  Workspace workspace(options, backend.get());
  Pace pace;

  for (int frames_due = 1; glfwWindowShouldClose(window.handle()) == GLFW_FALSE;) {
    if (pace.take_rested() || frames_due > 0 || workspace.files().has_queued()) {
      glfwPollEvents();
    } else if (const auto seconds = workspace.session().seconds_until_update()) {
      glfwWaitEventsTimeout(*seconds);
    } else {
      glfwWaitEvents();
    }
    const bool input =
        std::exchange(events.exposed, false) || !events.dropped.empty() || input_waits() ||
        ImGui::IsAnyMouseDown() ||
        (ImGui::GetIO().WantTextInput && std::ranges::any_of(ImGui::GetIO().KeysData, &ImGuiKeyData::Down));
    for (const Path& file : std::exchange(events.dropped, {})) workspace.files().open(file);
    if (workspace.update() || input) frames_due = settling_frames;
    if (input) pace.note_input();
    window.set_full_screen(workspace.presenting());
    if (glfwGetWindowAttrib(window.handle(), GLFW_ICONIFIED) == GLFW_TRUE) frames_due = 0;
    if (frames_due == 0) continue;
    --frames_due;

    draw_frame(window, workspace, pace.frames_per_second());
    if (const auto file = workspace.files().take_screenshot_request()) {
      const Window::Size size = window.framebuffer_size();
      if (workspace.session().attempt([&] { write_file(*file, capture_png(size.width, size.height)); })) {
        workspace.session().notify("Saved " + file->string());
      }
    }
    glfwSwapBuffers(window.handle());
    outline::write();
    pace.end_frame();
  }
}

}  // namespace rngscope
