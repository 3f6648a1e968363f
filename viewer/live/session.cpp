#include "live/session.hpp"

#include <algorithm>
#include <utility>

#include "base/text.hpp"
#include "engine/program.hpp"
#include "scene/scene_file.hpp"
#include "scene/setting_table.hpp"

namespace rngscope {
namespace {

constexpr std::chrono::milliseconds typing_pause(60);
constexpr std::chrono::milliseconds disk_period(50);

// "kernel.cu:3: message" as a mark on line 3.
Diagnostic place(std::string_view message, std::string_view kernel_name) {
  if (!message.starts_with(kernel_name)) return {0, std::string(message)};
  message.remove_prefix(std::min(kernel_name.size() + 1, message.size()));
  const auto line = parse_count(message.substr(0, message.find(':')));
  return {static_cast<int>(line.value_or(0)),
          std::string(trim(line ? message.substr(message.find(':') + 1) : message))};
}

std::string conflict_notice(const Kernel& kernel) {
  return kernel.name + " has changed on disk. Your unsaved edits are kept; Revert loads the file.";
}

void keep_known_parameters(Scene& scene, const Kernel& kernel) {
  std::erase_if(scene.run.parameters, [&](const auto& chosen) {
    try {
      kernel.encode_parameters({chosen});
      return false;
    } catch (const Error&) {
      return true;
    }
  });
}

}  // namespace

Session::Session(Backend backend, const std::function<void()>& wake_window)
    : backend_(backend), lanes_{Lane(wake_window), Lane(wake_window)} {}

bool Session::attempt(const std::function<void()>& action) {
  try {
    action();
    return true;
  } catch (const std::exception& error) {
    notify(error.what(), true);
    return false;
  }
}

bool Session::open(const Scene& scene, const Opening& opening) {
  return attempt([&] {
    Kernel saved = load_kernel(scene.kernel);
    validate_with_reference(scene, saved);
    document_.reset();  // Frees its draft, which may be the one wanted next.
    document_.emplace(saved, opening.draft_key.empty() ? scene.kernel : opening.draft_key, opening.start);
    kernel_ = std::move(saved);
    scene_ = scene;
    last_good_.reset();
    promise_.reset();
    notice_ = {};
    if (document_->in_conflict()) notify(conflict_notice(kernel_));
    running_ = judged_;
    ++resets_;
    for (Lane& lane : lanes_) lane.forget_results();
    compile_text();
  });
}

bool Session::open_kernel(const std::string& address) {
  Scene scene;
  return attempt([&] { scene = default_scene(load_kernel(address)); }) && open(scene);
}

void Session::change(const std::function<void(Scene&)>& edit) {
  attempt([&] {
    Scene changed = scene_;
    edit(changed);
    if (changed == scene_) return;
    if (kernel_.is_data &&
        (changed.run.parameters != scene_.run.parameters || changed.run.promise != scene_.run.promise))
      fit_to_data(changed, kernel_);
    validate_with_reference(changed, kernel_);
    scene_ = std::move(changed);
    notice_ = {};
    submit();
  });
}

void Session::edit_text(const std::function<void(Document&)>& edit) {
  if (kernel_.is_data) return;
  attempt([&] { edit(*document_); });
  compile_at_ = Clock::now() + typing_pause;
}

void Session::save_text_as(const Path& file) {
  if (kernel_.is_data) return notify("A data file has no source to save.");
  if (!attempt([&] { document_->save_as(file); })) return;
  if (std::error_code other; !std::filesystem::equivalent(file, kernel_.file, other)) {
    Scene moved = scene_;
    moved.kernel = std::filesystem::absolute(file).lexically_normal();
    if (!open(moved, {.start = Document::Start::as_saved})) return;
  }
  notify("Saved " + file.string());
}

void Session::compile_text() {
  compile_at_.reset();
  header_mistakes_.clear();
  try {
    Kernel edited = document_->kernel();
    if (edited.header != kernel_.header) {
      // Someone who edits the defaults wants to see them.
      const Scene defaults = default_scene(edited);
      validate(defaults, edited);
      if (defaults != default_scene(kernel_)) scene_ = defaults;
    }
    kernel_ = std::move(edited);
    keep_known_parameters(scene_, kernel_);
    last_good_.reset();
  } catch (const Error& error) {
    header_mistakes_ = {place(error.what(), kernel_.name)};
  }
  submit();
}

void Session::set_backend(Backend backend) {
  backend_ = backend;
  submit();
}

void Session::set_running(bool running) {
  if (running && results().done) scene_.launches = 0;
  running_ = running;
  submit();
}

void Session::set_resting(bool resting) {
  if (std::exchange(judged_, !resting) == !resting) return;
  running_ = !resting;
  submit();
}

void Session::step() {
  if (results().done && lanes_[0].answered()) ++scene_.launches;
  running_ = false;
  ++steps_;
  submit();
}

void Session::reset() {
  ++resets_;
  submit();
}

void Session::submit() {
  lanes_[0].submit({0, kernel_, scene_, backend_, running_, steps_, resets_, judged_});
  submit_reference();
}

void Session::submit_reference() {
  const bool automatic = scene_.reference == automatic_reference;
  if (automatic && !promise_) return;
  if (scene_.reference == no_reference) {
    reference_.reset();
  } else if (!attempt(
                 [&] { reference_ = automatic ? sound_kernel(*promise_) : load_kernel(scene_.reference); })) {
    return;
  }
  if (!reference_) return lanes_[1].clear();
  Scene beside = scene_;
  beside.run.promise.clear();
  beside.run.dimensions = 1;
  if (promise_) beside.run.range = range_for(*promise_, scene_.run.range);
  keep_known_parameters(beside, *reference_);
  // Beside itself, a kernel shows how much two runs differ by chance.
  if (reference_is_same_kernel()) beside.run.seed = unrelated_seed(~scene_.run.seed, 1);
  lanes_[1].submit({0, *reference_, beside, backend_, running_, steps_, resets_});
}

bool Session::update() {
  const std::uint64_t resets_before = resets_;
  const Notice notice_before = notice_;
  follow_disk();
  const bool compiles = compile_at_ && Clock::now() >= *compile_at_;
  if (compiles) compile_text();
  const bool own_arrived = lanes_[0].poll();
  if (own_arrived && lanes_[0].answered()) take_results();
  return lanes_[1].poll() || own_arrived || compiles || resets_ != resets_before ||
         notice_.text != notice_before.text;
}

void Session::take_results() {
  const std::optional<Failure>& failure = results().failure;
  if (!failure) {
    last_good_ = scene_;
    if (std::exchange(promise_, results().promised) != promise_) submit_reference();
  } else if (failure->lost_gpu && kernel_.built_in) {
    notify("The GPU was lost, so the CPU has taken over. Restart rngscope to use the GPU again.", true);
    for (Lane& lane : lanes_) lane.forget_results();
    set_backend(Backend::cpu);
  } else if (failure->diagnostics.empty()) {
    notify(failure->message, true);
    if (last_good_ && *last_good_ != scene_) {
      scene_ = *last_good_;
      submit();
    }
  }
}

void Session::follow_disk() {
  if (Clock::now() < disk_at_) return;
  disk_at_ = Clock::now() + disk_period;
  const std::string before = document_->text();
  Document::Disk disk = Document::Disk::unchanged;
  attempt([&] { disk = document_->follow_disk(); });
  if (disk == Document::Disk::conflict) {
    notify(conflict_notice(kernel_));
  } else if (disk == Document::Disk::reloaded || document_->text() != before) {
    ++resets_;  // A header that it includes may be what changed.
    compile_text();
  }
}

std::optional<double> Session::seconds_until_update() const {
  if (!compile_at_ && !document_->saved().runs_foreign_code()) return std::nullopt;
  const Clock::time_point due = std::min(compile_at_.value_or(disk_at_), disk_at_);
  return std::max(std::chrono::duration<double>(due - Clock::now()).count(), 0.001);
}

const std::vector<Diagnostic>& Session::diagnostics() const {
  return header_mistakes_.empty() && results().failure ? results().failure->diagnostics : header_mistakes_;
}

}  // namespace rngscope
