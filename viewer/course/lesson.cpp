#include "course/lesson.hpp"

#include <algorithm>
#include <cctype>

#include "base/text.hpp"
#include "course/step_data.hpp"
#include "scene/scene_file.hpp"

namespace rngscope {
namespace {

constexpr std::size_t max_steps = 100;

std::string slug(std::string_view title) {
  std::string id;
  for (const unsigned char letter : title) {
    if (std::isalnum(letter) != 0 || letter >= 0x80) {
      id += static_cast<char>(std::tolower(letter));
    } else if (letter != '\'' && !id.empty() && !id.ends_with('-')) {
      id += '-';
    }
  }
  if (id.ends_with('-')) id.pop_back();
  return id;
}

class LessonReader {
 public:
  explicit LessonReader(const Path& folder) : lesson_{.id = folder.filename(), .folder = folder} {}

  Lesson read(const std::vector<Term>& glossary) {
    for (Passage& passage : parse_markdown(read_text(lesson_.file()))) take(std::move(passage));
    if (lesson_.title.empty()) fail(1, "a lesson starts with # and its title");
    if (lesson_.steps.empty()) fail(1, "a lesson needs steps, each under ## and its title");
    for (Step& step : lesson_.steps) {
      if (step.scene.kernel.empty()) fail(step.source_line, "the first step needs a [scene]");
      for (Prose* const prose : {&step.before, &step.after}) {
        for (const Passage& passage : *prose) check_links(passage, step);
        mark_terms(*prose, glossary);
      }
    }
    return std::move(lesson_);
  }

 private:
  [[noreturn]] void fail(int line, std::string_view message) const {
    throw Error("{}:{}: {}", lesson_.file().string(), line, message);
  }

  void take(Passage passage) {
    const bool is_heading = passage.kind == Passage::Kind::heading;
    if (is_heading && passage.marker == "#" && lesson_.title.empty()) {
      lesson_.title = plain_text(passage.spans);
    } else if (is_heading && passage.marker == "##") {
      begin_step(passage);
    } else if (passage.kind == Passage::Kind::code && passage.marker == "toml") {
      take_data(parse_toml(std::string(passage.source_line, '\n') + passage.code, lesson_.file().string()));
    } else if (!is_heading && !passage.spans.empty() && passage.spans.front().text.starts_with("##") &&
               !passage.spans.front().code) {
      fail(passage.source_line, "a heading needs a space after its ##");
    } else if (lesson_.steps.empty()) {
      if (lesson_.blurb.empty()) lesson_.blurb = std::move(passage.spans);
    } else {
      Step& step = lesson_.steps.back();
      (step.question || step.exercise || step.mystery ? step.after : step.before)
          .push_back(std::move(passage));
    }
  }

  void begin_step(const Passage& heading) {
    Step step{.title = plain_text(heading.spans), .source_line = heading.source_line};
    step.id = slug(step.title);
    if (step.id.empty() || std::ranges::count(lesson_.steps, step.id, &Step::id) != 0)
      fail(step.source_line, "each step needs a title of its own");
    if (lesson_.steps.size() == max_steps)
      fail(step.source_line, fmt::format("the limit is {} steps", max_steps));
    if (!lesson_.steps.empty()) step.scene = lesson_.steps.back().scene;
    lesson_.steps.push_back(std::move(step));
  }

  void take_data(const toml::table& block) {
    if (!lesson_.steps.empty()) return read_step_data(block, lesson_, lesson_.steps.back());
    lesson_.symptoms = Fields(block, lesson_.file(), {"symptoms"}).texts("symptoms");
  }

  void check_links(const Passage& passage, const Step& step) const {
    std::vector<const Line*> lines{&passage.spans};
    for (const auto& row : passage.rows)
      std::ranges::transform(row, std::back_inserter(lines), [](const Line& cell) { return &cell; });
    for (const Line* const line : lines) {
      for (const Span& span : *line) {
        if (span.link.starts_with("scene:") && span.link != "scene:" &&
            !step.links.contains(span.link.substr(6))) {
          fail(passage.source_line, fmt::format("this step has no [links.{}]", span.link.substr(6)));
        }
      }
    }
  }

  Lesson lesson_;
};

}  // namespace

std::string Lesson::numbered_title() const {
  const auto number = parse_count(std::string_view(id).substr(0, id.find('-')));
  return number ? fmt::format("{}. {}", *number, title) : title;
}

std::optional<std::size_t> Lesson::guarding_prediction(std::size_t step) const {
  for (std::size_t later = step; later < steps.size() && (later == step || !steps[later].sets_scene);
       ++later) {
    if (steps[later].question && steps[later].question->prediction) return later;
  }
  return std::nullopt;
}

const Step* Lesson::exercise_step() const {
  const auto found = std::ranges::find_if(steps, [](const Step& step) { return step.exercise.has_value(); });
  return found == steps.end() ? nullptr : &*found;
}

std::map<Path, std::string> Lesson::own_code() const {
  std::map<Path, std::string> files;
  for (const Step& step : steps) {
    files.merge(foreign_code(step.scene));
    for (const auto& [name, scene] : step.links) files.merge(foreign_code(scene));
    for (const MysteryCase& one : step.mystery.value_or(Mystery{}).cases)
      files.merge(foreign_code(one.scene));
    if (!step.exercise) continue;
    files.merge(foreign_code({.kernel = solution_file()}));
    // Verifying the lesson compiles these too.
    for (const WrongFix& fix : step.exercise->wrong_fixes)
      files[file()] += fmt::format("// In the solution, in place of: {}\n{}\n", fix.replace, fix.with);
  }
  return files;
}

Line scene_link_spans(const Step& step) {
  Line links;
  for (const Prose* const prose : {&step.before, &step.after}) {
    for (const Passage& passage : *prose)
      std::ranges::copy_if(passage.spans, std::back_inserter(links),
                           [](const Span& span) { return span.link.starts_with("scene:"); });
  }
  return links;
}

Lesson read_lesson(const Path& folder, const std::vector<Term>& glossary) {
  return LessonReader(folder).read(glossary);
}

}  // namespace rngscope
