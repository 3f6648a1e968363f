#include "support/window_driver.hpp"

#include <fmt/format.h>

#include <fstream>
#include <thread>
#include <utility>

#include "base/error.hpp"
#include "base/folders.hpp"
#include "base/text.hpp"

namespace rngscope::tests {

using namespace std::chrono_literals;

void WindowDriver::SetUp() {
  OnBackend::SetUp();
  if (IsSkipped()) return;
  environment_["WAYLAND_DISPLAY"] = "";
  environment_["DISPLAY"] = environment_or("RNGSCOPE_TEST_DISPLAY", "");
  reproc::options options;
  options.stop = {{reproc::stop::terminate, 2s}, {reproc::stop::kill, reproc::infinite}};
  options.redirect.err.type = reproc::redirect::discard;
  if (reproc::process().start(Words{"xdotool", "version"}, options)) GTEST_SKIP() << "needs xdotool";
  if (!environment_["DISPLAY"].empty()) return;
  if (server_.start(
          Words{"Xvfb", "-displayfd", "1", "-nolisten", "tcp", "-noreset", "-screen", "0", "1920x1080x24"},
          options)) {
    GTEST_SKIP() << "needs Xvfb";
  }
  // Xvfb writes the number and the line's end separately, and stops if nobody reads the second.
  std::string number;
  for (std::uint8_t letter = 0; letter != '\n'; number += static_cast<char>(letter)) {
    ASSERT_FALSE(server_.read(reproc::stream::out, &letter, 1).second) << "Xvfb did not start";
  }
  environment_["DISPLAY"] = fmt::format(":{}", trim(number));
}

void WindowDriver::start(const Words& arguments, const Environment& extra) {
  viewer_.reset();
  std::filesystem::remove(path("outline.json"));
  Environment environment = extra;
  environment["RNGSCOPE_OUTLINE"] = path("outline.json");
  reproc::options options = options_with(environment);
  options.redirect.parent = true;
  options.stop.first = {reproc::stop::kill, reproc::infinite};
  const Words command =
      Words{rngscope_program(), "view", "--geometry", "1280x720"} + arguments + common_flags_;
  ASSERT_FALSE(viewer_.emplace().start(command, options));
  wait_for("frame");
  xdotool({"mousemove", "3", "3"});
}

bool WindowDriver::viewer_is_alive() { return viewer_ && viewer_->wait(0ms).second == std::errc::timed_out; }

nlohmann::json WindowDriver::outline() const {
  std::ifstream file(path("outline.json"));
  return file ? nlohmann::json::parse(file) : nlohmann::json::object();
}

std::string WindowDriver::text(const std::string& name) const {
  const nlohmann::json items = outline();
  return items.contains(name) ? items[name]["text"].get<std::string>() : "";
}

void WindowDriver::wait_until(const std::string& what, const std::function<bool()>& condition) {
  const auto deadline = std::chrono::steady_clock::now() + 30s;
  while (!condition()) {
    if (!viewer_is_alive()) throw Error("the viewer ended while the test waited for {}", what);
    if (std::chrono::steady_clock::now() > deadline) {
      std::string shown;
      const nlohmann::json items = outline();
      for (const auto& [name, item] : items.items())
        shown += fmt::format("{}={:.90}; ", name, item["text"].get<std::string>());
      throw Error("waited in vain for {}. The window shows: {}", what, shown);
    }
    std::this_thread::sleep_for(10ms);
  }
}

std::string WindowDriver::wait_for(const std::string& name, const std::string& part) {
  std::string found;
  wait_until(fmt::format("'{}' in {}", part, name), [&] {
    const nlohmann::json items = outline();
    return items.contains(name) &&
           (found = items[name]["text"].get<std::string>()).find(part) != std::string::npos;
  });
  return found;
}

void WindowDriver::wait_until_gone(const std::string& name) {
  wait_until(name + " to go", [&] { return !shows(name); });
}

void WindowDriver::xdotool(const Words& arguments) const {
  ASSERT_EQ(execute(Words{"xdotool"} + arguments).status, 0);
}

// Input always brings frames, so a count of them says that it has been seen, however slow the machine.
void WindowDriver::settle() {
  const int before = std::stoi(text("frame"));
  wait_until("more frames", [&] {
    if (std::stoi(text("frame")) >= before + 3) return true;
    xdotool({"mousemove_relative", "1", "0", "mousemove_relative", "--", "-1", "0"});
    std::this_thread::sleep_for(30ms);
    return false;
  });
}

void WindowDriver::hover(const std::string& name, double across, double down) {
  // A panel above may still be finding its size.
  for (nlohmann::json box; wait_for(name), std::exchange(box, outline()[name]["box"]) != box; settle()) {
    if (box.is_null()) continue;
    xdotool({"mousemove",
             fmt::format("{:.0f}", std::lerp(box[0].get<double>(), box[2].get<double>(), across)),
             fmt::format("{:.0f}", std::lerp(box[1].get<double>(), box[3].get<double>(), down))});
  }
}

void WindowDriver::click(const std::string& name, double across, double down) {
  hover(name, across, down);
  xdotool({"click", "--delay", "1", "1"});
  settle();
}

void WindowDriver::press(const std::string& keys) {
  xdotool({"key", keys});
  settle();
}

void WindowDriver::type(const std::string& characters) {
  xdotool({"type", "--delay", "12", "--", characters});
  settle();
}

void WindowDriver::enter(const std::string& box, const std::string& value) {
  if (!shows(box) && text("more").starts_with("More")) click("more");
  click(box);
  type(value);
  press("Return");
}

void WindowDriver::choose(const std::string& box, const std::string& choice) {
  click(box);
  click(box + ":" + choice);
}

void WindowDriver::name_file(const std::string& name) {
  wait_for("file name");
  settle();
  type(name);
  wait_for("file name", name);
  press("Return");
}

}  // namespace rngscope::tests
