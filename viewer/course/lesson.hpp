#pragma once

#include <map>
#include <optional>
#include <rngscope/abi.hpp>
#include <string>
#include <vector>

#include "base/files.hpp"
#include "course/prose.hpp"
#include "scene/scene.hpp"

namespace rngscope {

struct Choice {
  Line text;
  Line why;  // Why it is right, or wrong.
};

struct Question {
  Line ask;
  std::vector<Choice> choices;
  std::size_t answer = 0;
  bool prediction = false;  // What would give it away stays hidden until it is answered.
};

// Something that a step's text says, in a form that can be run.
struct Claim {
  int source_line = 0;
  std::string link;     // The link whose scene it is about; empty for the step's own.
  std::string finding;  // The check's first finding, or "none".
  std::string note;     // Part of one of its notes.
  std::size_t picture = 0;
  std::string says;   // Part of that picture's caption.
  std::string looks;  // "calm" or "loud".
  std::string row;    // Of the step's cost study, as recorded: `ratio` is its value over that of `versus`.
  std::string versus;
  std::pair<double, double> ratio;
};

struct WrongFix {
  int source_line = 0;
  std::string replace;  // In the solution.
  std::string with;
  std::string finding;  // The finding, or the requirement, that it must fail on.
};

struct Exercise {
  std::vector<Line> hints;
  std::vector<Scene> cases;  // The check must find no flaw with each one's settings.
  std::string promise;       // As parse_distribution reads it.
  std::optional<std::uint64_t> max_state_bytes;
  bool any_shape = false;                       // The samples must not depend on the launch's shape.
  std::map<std::string, std::string> messages;  // What to say for each finding or requirement.
  std::vector<WrongFix> wrong_fixes;
};

struct MysteryCase {
  int source_line = 0;
  Scene scene;
  std::size_t answer = 0;
  Line why;
};

struct Mystery {
  std::size_t rounds = 5;
  std::vector<Line> choices;
  std::vector<std::string> findings;  // What the check says first for each choice.
  std::vector<MysteryCase> cases;
};

// What stands beside a step's text.
enum class StepView : std::uint8_t { pictures, streams, program, cost, page };
enum class StreamLayout : std::uint8_t { subsequence, offset, same };

struct Step {
  std::string id;
  std::string title;
  int source_line = 0;
  Line slide;    // Its point in one sentence, for the projector.
  Prose before;  // The question, the exercise or the mystery.
  Prose after;   // Shown once the question is answered.
  Scene scene;
  bool sets_scene = false;  // Otherwise it keeps that of the step before.
  std::map<std::string, Scene> links;
  std::vector<Claim> claims;
  StepView view = StepView::pictures;
  bool shows_verdict = true;
  StreamLayout streams = StreamLayout::subsequence;
  std::string study;
  std::optional<Question> question;
  std::optional<Exercise> exercise;
  std::optional<Mystery> mystery;
};

struct Lesson {
  std::string id;  // Its folder's name.
  Path folder;
  std::string title;
  Line blurb;
  std::vector<std::string> symptoms;
  std::vector<Step> steps;
  bool trusted = false;  // It came with rngscope.

  Path file() const { return folder / "lesson.md"; }
  Path exercise_file() const { return folder / "exercise.cu"; }
  Path solution_file() const { return folder / "solution.cu"; }
  std::string numbered_title() const;  // "5. Seed + thread id"
  const Step* exercise_step() const;

  // The prediction that a step would give away: its own, or a later one about the same scene.
  std::optional<std::size_t> guarding_prediction(std::size_t step) const;

  // All the code that the lesson would compile, apart from built-in kernels.
  std::map<Path, std::string> own_code() const;
};

// Throws an error that names the file and the line.
Lesson read_lesson(const Path& folder, const std::vector<Term>& glossary);

inline char choice_letter(std::size_t index) { return static_cast<char>('A' + index); }

// The parts of a step's text that are links to a scene.
Line scene_link_spans(const Step& step);

}  // namespace rngscope
