#pragma once

#include <string>

struct GLFWwindow;

namespace rngscope {

// "llvmpipe (LLVM 15.0.6, 256 bits), OpenGL 4.5", for the context that is current.
std::string describe_gl();

// A window with an OpenGL 3.3 context, current on the thread that made it, which must be the main one.
class Window {
 public:
  struct Size {
    int width = 0;
    int height = 0;
  };

  // A size of zero picks one to suit the monitor.
  explicit Window(Size size, bool visible = true);
  Window(const Window&) = delete;
  Window& operator=(const Window&) = delete;
  ~Window();

  GLFWwindow* handle() const { return window_; }
  Size framebuffer_size() const;

  // How much larger than usual the monitor wants things drawn, beyond what the framebuffer does.
  float scale() const;

  void set_full_screen(bool full);

  // Ends a wait for events, from any thread.
  static void wake();

 private:
  GLFWwindow* window_ = nullptr;
  struct {
    int x, y, width, height;
  } windowed_{};
  bool full_screen_ = false;
};

// An OpenGL 3.3 context that needs no display, for drawing Offscreen.
class HeadlessContext {
 public:
  HeadlessContext();
  HeadlessContext(const HeadlessContext&) = delete;
  HeadlessContext& operator=(const HeadlessContext&) = delete;
  ~HeadlessContext();

 private:
  void* display_ = nullptr;
};

}  // namespace rngscope
