#pragma once

#include <memory>
#include <random>

#include "base/disposal.hpp"
#include "course/course.hpp"
#include "course/grading.hpp"
#include "course/progress.hpp"
#include "live/background_command.hpp"
#include "live/session.hpp"

namespace rngscope {

// One game of mystery kernels.
struct MysteryGame {
  std::vector<std::size_t> cases;  // In the order drawn.
  std::size_t round = 0;
  std::optional<std::size_t> guess;
  std::size_t score = 0;

  bool over() const { return guess && round + 1 == cases.size(); }
};

// Where the learner is in the course, and what they may see there. It sets the session's scene.
class Tutor {
 public:
  Tutor(Session& session, std::function<void()> wake_window);

  const Course& course() const { return course_; }
  const Progress& progress() const { return progress_.get(); }
  Position position() const { return position_; }
  const Lesson& lesson() const { return course_.lessons[position_.lesson]; }
  const Step& step() const { return course_.step(position_); }

  // Reads the lessons again, to pick up a teacher's changes.
  void reload();
  void go_to(Position position);
  void resume() { go_to(position_); }
  std::optional<Position> neighbour(int direction) const;
  // Puts back the step's own scene and code.
  void restore();
  // "scene:NAME" or "lesson:LESSON/STEP".
  void follow(const std::string& link);
  void forget_progress();
  // The share of a lesson's steps that are done.
  double completion(std::size_t lesson) const;
  bool step_done(Position position) const;

  // Nothing that would give away an answer may be shown.
  bool veiled() const;
  bool source_hidden() const { return game_ && !game_->guess; }
  std::optional<std::size_t> answer() const;
  void choose(std::size_t choice);

  // A lesson from someone else runs none of its code until the user has agreed.
  bool needs_agreement() const { return !unagreed_code_.empty(); }
  const std::map<Path, std::string>& unagreed_code() const { return unagreed_code_; }
  void agree();

  void grade();
  bool grading() const { return grader_ && graded_lesson_ == lesson().id; }
  const std::optional<Grade>& last_grade() const { return grade_; }
  bool solved() const { return progress().solved.contains(lesson().id); }
  void replace_exercise_with(const Path& file);

  const std::optional<MysteryGame>& game() const { return game_; }
  void next_mystery();

  // While presenting, answers are not remembered, and each step starts the same way.
  void present(Playlist playlist);
  void present_from_here();
  void stop_presenting(bool resume_step);
  const std::optional<Playlist>& playlist() const { return playlist_; }
  std::size_t slide() const { return slide_; }
  bool revealed() const { return playlist_ ? revealed_ : answer().has_value(); }
  void advance_slide(int direction);

  // Returns whether there is anything new to draw.
  bool update();

 private:
  void open(Scene scene, const std::string& link);
  void open_mystery();
  std::string code_digest() const;

  Session& session_;
  std::function<void()> wake_window_;
  Course course_ = load_course();
  ProgressFile progress_;
  Position position_;
  std::map<Path, std::string> unagreed_code_;
  Disposal disposal_;
  std::unique_ptr<BackgroundCommand> grader_;
  std::string graded_lesson_;  // The learner may move on while it is graded.
  std::optional<Grade> grade_;
  std::optional<MysteryGame> game_;
  std::mt19937_64 shuffler_{std::random_device()()};
  std::optional<Playlist> playlist_;
  std::size_t slide_ = 0;
  std::optional<std::size_t> class_answer_;
  bool revealed_ = false;
};

}  // namespace rngscope
