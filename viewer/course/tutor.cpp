#include "course/tutor.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>
#include <numeric>
#include <utility>

#include "base/digest.hpp"
#include "base/text.hpp"
#include "engine/gpu.hpp"

namespace rngscope {
namespace {

Position find_or_first(const Course& course, const std::string& address) {
  try {
    return course.find_step(address);
  } catch (const Error&) {
    return {};
  }
}

}  // namespace

Tutor::Tutor(Session& session, std::function<void()> wake_window)
    : session_(session),
      wake_window_(std::move(wake_window)),
      position_(find_or_first(course_, progress().current)) {}

void Tutor::reload() {
  const std::string address = course_.lessons.empty() ? "" : course_.address(position_);
  Course fresh = load_course();
  if (fresh.lessons.empty()) return;
  course_ = std::move(fresh);
  position_ = find_or_first(course_, address);
  game_.reset();
}

std::string Tutor::code_digest() const {
  std::string all;
  for (const auto& [file, text] : unagreed_code_) all += digest(text);
  return digest(all);
}

void Tutor::go_to(Position position) {
  position_ = position;
  grade_.reset();
  game_.reset();
  class_answer_.reset();
  revealed_ = false;
  if (!playlist_) {
    progress_.update(
        [&](Progress& progress) { progress.seen.insert(progress.current = course_.address(position)); });
  }
  unagreed_code_.clear();
  if (!session_.attempt([&] { unagreed_code_ = lesson().trusted ? unagreed_code_ : lesson().own_code(); }))
    return;
  if (progress().agreed.contains(code_digest())) unagreed_code_.clear();
  if (step().mystery) return next_mystery();
  open(step().scene, "");
}

void Tutor::agree() {
  progress_.update([&](Progress& progress) { progress.agreed.insert(code_digest()); });
  resume();
}

void Tutor::open(Scene scene, const std::string& link) {
  if (needs_agreement()) return;
  session_.attempt([&] {
    // A second row would leave the pictures too small for the back of the room.
    if (playlist_ && scene.reference == automatic_reference) scene.reference = no_reference;
    const bool on_copy = scene.kernel == lesson().exercise_file() && !playlist_;
    if (on_copy) scene.kernel = exercise_copy(lesson());
    session_.open(scene,
                  {playlist_ ? Document::Start::as_saved : Document::Start::with_draft,
                   on_copy ? "" : fmt::format("{}/{}:{}", course_.address(position_), link, scene.kernel)});
  });
}

std::optional<Position> Tutor::neighbour(int direction) const {
  Position next{position_.lesson, position_.step + direction};
  if (next.step < lesson().steps.size()) return next;
  next.lesson += direction;
  if (next.lesson >= course_.lessons.size()) return std::nullopt;
  return Position{next.lesson, direction > 0 ? 0 : course_.lessons[next.lesson].steps.size() - 1};
}

void Tutor::restore() {
  if (game_) return open_mystery();
  open(step().scene, "");
  // The learner's work on an exercise stays.
  if (step().scene.kernel != lesson().exercise_file() && session_.document().edited())
    session_.edit_text(&Document::revert);
}

void Tutor::follow(const std::string& link) {
  if (link.starts_with("lesson:")) {
    session_.attempt([&] { go_to(course_.find_step(link.substr(7))); });
  } else if (link.starts_with("scene:")) {
    const auto found = step().links.find(link.substr(6));
    open(found == step().links.end() ? step().scene : found->second, link.substr(6));
  }
}

void Tutor::forget_progress() {
  disposal_.take(grader_);
  grade_.reset();
  progress_.update([](Progress& progress) { progress = {.agreed = progress.agreed}; });
  position_ = {};
}

bool Tutor::step_done(Position position) const {
  const Step& which = course_.step(position);
  const std::string address = course_.address(position);
  if (which.exercise) return progress().solved.contains(course_.lessons[position.lesson].id);
  if (which.mystery) return progress().best.contains(address);
  return which.question ? progress().answers.contains(address) : progress().seen.contains(address);
}

double Tutor::completion(std::size_t lesson) const {
  const std::size_t steps = course_.lessons[lesson].steps.size();
  double done = 0;
  for (std::size_t step = 0; step < steps; ++step) done += step_done({lesson, step}) ? 1 : 0;
  return done / static_cast<double>(steps);
}

bool Tutor::veiled() const {
  const auto prediction = lesson().guarding_prediction(position_.step);
  if (!prediction) return false;
  if (playlist_) return *prediction != position_.step || !revealed_;
  return !progress().answers.contains(course_.address({position_.lesson, *prediction}));
}

std::optional<std::size_t> Tutor::answer() const {
  if (playlist_) return class_answer_;
  const auto found = progress().answers.find(course_.address(position_));
  return found == progress().answers.end() ? std::nullopt : std::optional(found->second);
}

void Tutor::choose(std::size_t choice) {
  if (game_ && !game_->guess && choice < step().mystery->choices.size()) {
    game_->guess = choice;
    game_->score += choice == step().mystery->cases[game_->cases[game_->round]].answer ? 1 : 0;
    if (!game_->over() || playlist_) return;
    progress_.update([&](Progress& progress) {
      std::size_t& best = progress.best[course_.address(position_)];
      best = std::max(best, game_->score);
    });
  } else if (step().question && choice < step().question->choices.size() && !revealed()) {
    class_answer_ = choice;
    if (playlist_) return;
    progress_.update([&](Progress& progress) { progress.answers[course_.address(position_)] = choice; });
    if (step().question->prediction && !needs_agreement())
      session_.reset();  // So that the pictures are seen to fill.
  }
}

void Tutor::grade() {
  if (!step().exercise || needs_agreement()) return;
  session_.attempt([&] {
    const Path copy = exercise_copy(lesson());
    if (session_.kernel().file != copy) open(step().scene, "");
    if (session_.kernel().file != copy) return;
    if (session_.document().edited()) session_.edit_text([&](Document& document) { document.save_as(copy); });
    if (session_.document().edited()) return;
    grade_.reset();
    const std::vector<std::string> command{"grade", "--json",    "--backend", flag_name(session_.backend()),
                                           "--",    lesson().id, copy};
    graded_lesson_ = lesson().id;
    grader_ = std::make_unique<BackgroundCommand>(command, wake_window_);
  });
}

void Tutor::replace_exercise_with(const Path& file) {
  open(step().scene, "");
  grade_.reset();
  session_.edit_text([&](Document& document) { document.replace_whole(read_text(file)); });
}

void Tutor::next_mystery() {
  const Mystery& mystery = *step().mystery;
  if (!game_ || game_->over()) {
    game_ = {.cases = std::vector<std::size_t>(mystery.cases.size())};
    std::iota(game_->cases.begin(), game_->cases.end(), 0);
    std::ranges::shuffle(game_->cases, shuffler_);
    game_->cases.resize(mystery.rounds);
  } else {
    ++game_->round;
    game_->guess.reset();
  }
  open_mystery();
}

void Tutor::open_mystery() { open(step().mystery->cases[game_->cases[game_->round]].scene, ""); }

void Tutor::present(Playlist playlist) {
  playlist_ = std::move(playlist);
  slide_ = 0;
  go_to(playlist_->steps.front());
}

void Tutor::present_from_here() {
  playlist_ = {"", "The whole course", {}};
  for (std::size_t lesson = 0; lesson < course_.lessons.size(); ++lesson) {
    for (std::size_t step = 0; step < course_.lessons[lesson].steps.size(); ++step)
      playlist_->steps.push_back({lesson, step});
  }
  slide_ = std::ranges::find(playlist_->steps, position_) - playlist_->steps.begin();
  resume();
}

void Tutor::stop_presenting(bool resume_step) {
  playlist_.reset();
  if (resume_step) resume();
}

void Tutor::advance_slide(int direction) {
  if (direction > 0 && step().question && !revealed_) {
    revealed_ = true;
    if (step().question->prediction && !needs_agreement()) session_.reset();
  } else if (direction > 0 && game_ && !game_->guess) {
    game_->guess = step().mystery->choices.size();
  } else if (direction > 0 && game_ && !game_->over()) {
    next_mystery();
  } else if (slide_ + direction < playlist_->steps.size()) {
    go_to(playlist_->steps[slide_ += direction]);
  }
}

bool Tutor::update() {
  const std::string complaint = progress_.take_complaint();
  if (!complaint.empty()) session_.notify(complaint, true);
  if (!grader_ || !grader_->output().finished) return !complaint.empty();
  const BackgroundCommand::Output output = std::exchange(grader_, nullptr)->output();
  const auto report = nlohmann::json::parse(output.out, nullptr, false);
  grade_ =
      report.is_object()
          ? Grade{report.value("failed_on", ""), report.value("seen", ""), report.value("advice", "")}
          : Grade{"error", "The kernel could not be run.", std::string(split(trim(output.err), '\n').back())};
  if (grade_->passed()) progress_.update([&](Progress& progress) { progress.solved.insert(graded_lesson_); });
  if (graded_lesson_ != lesson().id) grade_.reset();
  return true;
}

}  // namespace rngscope
