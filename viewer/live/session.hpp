#pragma once

#include <array>
#include <chrono>
#include <functional>
#include <optional>
#include <string>

#include "live/document.hpp"
#include "live/lane.hpp"
#include "scene/scene.hpp"

namespace rngscope {

// What the viewer shows: a scene, its kernel's text, and the runs of the kernel and its reference.
// No method waits for sampling or compiling. What cannot be done leaves a notice and changes nothing.
class Session {
 public:
  Session(Backend backend, const std::function<void()>& wake_window);

  struct Opening {
    Document::Start start = Document::Start::with_draft;
    std::string draft_key;  // The kernel's address, unless given.
  };
  // The caller has made sure that the user agrees to run the files that the scene names.
  bool open(const Scene& scene, const Opening& opening);
  bool open(const Scene& scene) { return open(scene, {}); }
  bool open_kernel(const std::string& address);

  void change(const std::function<void(Scene&)>& edit);
  void edit_text(const std::function<void(Document&)>& edit);
  void save_text_as(const Path& file);
  void set_backend(Backend backend);
  void expect_edits() { lanes_[0].warm_up(backend_); }

  void set_running(bool running);
  // Stops all work, the check too, while something else is being timed.
  void set_resting(bool resting);
  void step();
  void reset();

  // Takes in results, follows the file on disk and compiles edits that have settled. Returns whether
  // there is anything new to draw.
  bool update();
  // How long update can wait when nothing wakes the window.
  std::optional<double> seconds_until_update() const;

  // Runs `action`, turning a failure into a notice. Returns whether it succeeded.
  bool attempt(const std::function<void()>& action);
  struct Notice {
    std::string text;
    bool is_error = false;
  };
  void notify(std::string text, bool is_error = false) { notice_ = {std::move(text), is_error}; }
  const Notice& notice() const { return notice_; }

  bool is_open() const { return document_.has_value(); }
  const Scene& scene() const { return scene_; }
  const Kernel& kernel() const { return kernel_; }
  const Document& document() const { return *document_; }
  const std::optional<Kernel>& reference() const { return reference_; }
  // Until a kernel has run its promise is unknown, and most promises have a sound kernel.
  bool has_reference_row() const { return scene_.reference != no_reference && (reference_ || !promise_); }
  bool reference_is_same_kernel() const { return reference_ && reference_->text == kernel_.text; }
  const Lane& lane(std::size_t row) const { return lanes_[row]; }
  const Results& results() const { return lanes_[0].results(); }
  const std::vector<Diagnostic>& diagnostics() const;
  Backend backend() const { return backend_; }
  bool running() const { return running_ && !(lanes_[0].answered() && results().done); }
  bool settled() const { return !compile_at_ && lanes_[0].answered(); }

 private:
  using Clock = std::chrono::steady_clock;

  void submit();
  void submit_reference();
  void compile_text();
  void take_results();
  void follow_disk();

  Backend backend_;
  std::array<Lane, 2> lanes_;
  std::optional<Document> document_;
  Kernel kernel_;
  std::optional<Kernel> reference_;
  Scene scene_;
  std::optional<Scene> last_good_;
  std::optional<Distribution> promise_;
  std::vector<Diagnostic> header_mistakes_;
  Notice notice_;
  bool running_ = true;
  bool judged_ = true;
  std::uint64_t steps_ = 0;
  std::uint64_t resets_ = 0;
  std::optional<Clock::time_point> compile_at_;
  Clock::time_point disk_at_;
};

}  // namespace rngscope
