#include <glad/glad.h>

#include <GLFW/glfw3.h>

#include <algorithm>
#include <utility>

#include "base/error.hpp"
#include "base/folders.hpp"
#include "display/context.hpp"

namespace rngscope {
namespace {

std::string last_glfw_error() {
  const char* description = nullptr;
  glfwGetError(&description);
  return description != nullptr ? description : "no reason given";
}

bool on_wayland() { return glfwGetPlatform() == GLFW_PLATFORM_WAYLAND; }

Window::Size suitable_size() {
  GLFWmonitor* const monitor = glfwGetPrimaryMonitor();
  if (monitor == nullptr) return {1280, 720};
  Window::Size area;
  glfwGetMonitorWorkarea(monitor, nullptr, nullptr, &area.width, &area.height);
  if (on_wayland()) {
    // There the work area is in the monitor's pixels, but a window's size is in scaled ones.
    float scale = 1;
    glfwGetMonitorContentScale(monitor, &scale, nullptr);
    area = {static_cast<int>(static_cast<float>(area.width) / scale),
            static_cast<int>(static_cast<float>(area.height) / scale)};
  }
  return {std::max(area.width * 9 / 10, std::min(area.width, 1280)),
          std::max(area.height * 9 / 10, std::min(area.height, 720))};
}

}  // namespace

std::string describe_gl() {
  return fmt::format("{}, OpenGL {}.{}", reinterpret_cast<const char*>(glGetString(GL_RENDERER)),
                     GLVersion.major, GLVersion.minor);
}

Window::Window(Size size, bool visible) {
  constexpr std::string_view instead =
      "`rngscope render KERNEL --picture NAME -o FILE.png` draws without one";
  if (environment_or("DISPLAY", "").empty() && environment_or("WAYLAND_DISPLAY", "").empty()) {
    throw Error("there is no display; {}", instead);
  }
  if (environment_or("WAYLAND_DISPLAY", "").empty()) glfwInitHint(GLFW_PLATFORM, GLFW_PLATFORM_X11);
  if (glfwInit() == GLFW_FALSE) throw Error("there is no display ({}); {}", last_glfw_error(), instead);
  glfwWindowHint(GLFW_CONTEXT_VERSION_MAJOR, 3);
  glfwWindowHint(GLFW_CONTEXT_VERSION_MINOR, 3);
  glfwWindowHint(GLFW_OPENGL_PROFILE, GLFW_OPENGL_CORE_PROFILE);
  glfwWindowHint(GLFW_DEPTH_BITS, 0);
  glfwWindowHint(GLFW_STENCIL_BITS, 0);
  glfwWindowHint(GLFW_VISIBLE, visible ? GLFW_TRUE : GLFW_FALSE);
  glfwWindowHintString(GLFW_X11_CLASS_NAME, "rngscope");
  glfwWindowHintString(GLFW_X11_INSTANCE_NAME, "rngscope");
  glfwWindowHintString(GLFW_WAYLAND_APP_ID, "rngscope");
  if (size.width == 0) size = suitable_size();
  window_ = glfwCreateWindow(size.width, size.height, "rngscope", nullptr, nullptr);
  if (window_ == nullptr) {
    const std::string reason = last_glfw_error();
    glfwTerminate();
    throw Error(
        "cannot open a window with OpenGL 3.3 ({}); update the graphics driver, or set "
        "LIBGL_ALWAYS_SOFTWARE=1; {}",
        reason, instead);
  }
  glfwSetWindowSizeLimits(window_, 640, 400, GLFW_DONT_CARE, GLFW_DONT_CARE);
  glfwMakeContextCurrent(window_);
  gladLoadGLLoader(reinterpret_cast<GLADloadproc>(glfwGetProcAddress));
  glfwSwapInterval(1);
}

Window::~Window() { glfwTerminate(); }

Window::Size Window::framebuffer_size() const {
  Size size;
  glfwGetFramebufferSize(window_, &size.width, &size.height);
  return size;
}

float Window::scale() const {
  float content = 1;
  int width = 1;
  glfwGetWindowContentScale(window_, &content, nullptr);
  glfwGetWindowSize(window_, &width, nullptr);
  return content * static_cast<float>(std::max(width, 1)) /
         static_cast<float>(std::max(framebuffer_size().width, 1));
}

void Window::set_full_screen(bool full) {
  if (std::exchange(full_screen_, full) == full) return;
  if (!full && glfwGetWindowMonitor(window_) != nullptr) {
    return glfwSetWindowMonitor(window_, nullptr, windowed_.x, windowed_.y, windowed_.width, windowed_.height,
                                GLFW_DONT_CARE);
  }
  if (full) glfwGetWindowSize(window_, &windowed_.width, &windowed_.height);
  int count = 0;
  GLFWmonitor** const monitors = glfwGetMonitors(&count);
  if (!full || (on_wayland() && count > 1)) {
    // Wayland does not say which monitor a window is on, but a maximised window stays on its own.
    glfwSetWindowAttrib(window_, GLFW_DECORATED, full ? GLFW_FALSE : GLFW_TRUE);
    if (full) return glfwMaximizeWindow(window_);
    glfwRestoreWindow(window_);
    return glfwSetWindowSize(window_, windowed_.width, windowed_.height);
  }
  glfwGetWindowPos(window_, &windowed_.x, &windowed_.y);
  // The monitor that the window is on, which in a classroom is the projector.
  GLFWmonitor* chosen = glfwGetPrimaryMonitor();
  for (int at = 0; at < count; ++at) {
    int x = 0;
    int y = 0;
    glfwGetMonitorPos(monitors[at], &x, &y);
    const GLFWvidmode* const mode = glfwGetVideoMode(monitors[at]);
    x = windowed_.x + windowed_.width / 2 - x;
    y = windowed_.y + windowed_.height / 2 - y;
    if (mode != nullptr && x >= 0 && x < mode->width && y >= 0 && y < mode->height) chosen = monitors[at];
  }
  const GLFWvidmode* const mode = chosen != nullptr ? glfwGetVideoMode(chosen) : nullptr;
  if (mode == nullptr) return;
  glfwSetWindowAttrib(window_, GLFW_AUTO_ICONIFY, GLFW_FALSE);
  glfwSetWindowMonitor(window_, chosen, 0, 0, mode->width, mode->height, mode->refreshRate);
}

void Window::wake() { glfwPostEmptyEvent(); }

}  // namespace rngscope
