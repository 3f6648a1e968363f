#include "course/step_data.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "cost/study.hpp"
#include "promise/promise.hpp"
#include "scene/scene_file.hpp"
#include "scene/setting_table.hpp"

namespace rngscope {
namespace {

const std::vector<std::string> finding_names{"unwritten", "out-of-range", "uninitialised", "shared-stream",
                                             "replay",    "overlap",      "correlated",    "biased",
                                             "weak-bits", "duplicates",   "too-even",      "none"};

std::vector<std::string> failure_names() {
  std::vector<std::string> names(finding_names.begin(), finding_names.end() - 1);
  names.insert(names.end(), {"promise", "state", "shape"});
  return names;
}

// A scene of its own if it names a kernel, and otherwise changes to `base`.
Scene read_scene_over(const Fields& fields, Scene base, const Lesson& lesson) {
  if (fields.has("kernel") || base.kernel.empty()) {
    base = scene_from_table(fields.table(), fields.origin(), lesson.folder);
  } else {
    apply_table(base, fields.table(), fields.origin());
    if (names_a_file(base.reference)) base.reference = lesson.folder / base.reference;
  }
  base.launches = std::max<std::uint64_t>(base.launches, 1);  // A step must end, to replay identically.
  try {
    validate_with_reference(base, load_kernel(base.kernel));
  } catch (const Error& error) {
    fields.fail("", error.what());
  }
  return base;
}

std::size_t read_letter(const Fields& fields, std::size_t choices) {
  std::vector<std::string> letters;
  letters.reserve(choices);
  for (std::size_t index = 0; index < choices; ++index) letters.emplace_back(1, choice_letter(index));
  return fields.choice("answer", letters);
}

Question read_question(const Fields& fields) {
  Question question{.ask = parse_inline(fields.text("ask")), .prediction = fields.flag("prediction")};
  for (const Fields& choice : fields.tables("choices", {"text", "why"})) {
    question.choices.push_back({parse_inline(choice.text("text")), parse_inline(choice.text("why"))});
  }
  if (question.choices.size() < 2 || question.choices.size() > 5)
    fields.fail("choices", "a question needs two to five choices");
  question.answer = read_letter(fields, question.choices.size());
  return question;
}

Claim read_claim(const Fields& fields, const Step& step) {
  Claim claim{.source_line = fields.line(),
              .link = fields.text_or("link"),
              .note = fields.text_or("note"),
              .says = fields.text_or("says"),
              .row = fields.text_or("row"),
              .versus = fields.text_or("versus")};
  if (!claim.link.empty() && !step.links.contains(claim.link))
    fields.fail("link", fmt::format("this step has no [links.{}] above", claim.link));
  if (fields.has("finding")) claim.finding = finding_names[fields.choice("finding", finding_names)];
  if (fields.has("looks")) claim.looks = fields.choice("looks", {"calm", "loud"}) == 0 ? "calm" : "loud";
  if (fields.has("says") || fields.has("looks")) {
    claim.picture = fields.count(
        "picture", 1, (claim.link.empty() ? step.scene : step.links.at(claim.link)).pictures.size());
  }
  if (fields.has("row")) {
    const std::vector<std::string> ends = fields.texts("ratio");
    if (step.study.empty() || ends.size() != 2 || !parse_real(ends[0]) || !parse_real(ends[1])) {
      fields.fail("ratio", "a claim on a row needs the step's study, and ratio = [LOW, HIGH]");
    }
    claim.ratio = {*parse_real(ends[0]), *parse_real(ends[1])};
  }
  if (claim.finding.empty() && claim.note.empty() && claim.picture == 0 && claim.row.empty()) {
    fields.fail("", "a claim needs one of finding, note, says, looks and row");
  }
  return claim;
}

Exercise read_exercise(const Fields& fields, const Lesson& lesson, const Step& step) {
  if (step.scene.kernel != lesson.exercise_file())
    fields.fail("", "an exercise needs a [scene] above it with kernel = \"exercise.cu\"");
  if (!std::filesystem::exists(lesson.solution_file()))
    fields.fail("", "an exercise needs a solution.cu beside it");
  if (lesson.exercise_step() != nullptr) fields.fail("", "a lesson has at most one exercise");
  Exercise exercise{.promise = std::string(trim(fields.text("promise"))),
                    .any_shape = fields.flag("any_shape")};
  try {
    parse_distribution(exercise.promise, step.scene.run.range);
  } catch (const Error& error) {
    fields.fail("promise", error.what());
  }
  std::ranges::transform(fields.texts("hints"), std::back_inserter(exercise.hints), parse_inline);
  for (const Fields& changes : fields.tables("cases"))
    exercise.cases.push_back(read_scene_over(changes, step.scene, lesson));
  if (exercise.cases.empty()) exercise.cases = {step.scene};
  if (fields.has("max_state_bytes")) exercise.max_state_bytes = fields.count("max_state_bytes", 0, 1 << 20);
  if (fields.has("messages")) {
    const Fields messages = fields.child("messages", failure_names());
    for (const auto& [name, text] : messages.table())
      exercise.messages[std::string(name.str())] = messages.text(name);
  }
  for (const Fields& fix : fields.tables("wrong_fixes", {"replace", "with", "finding"})) {
    exercise.wrong_fixes.push_back({fix.line(), fix.text("replace"), fix.text("with"),
                                    failure_names()[fix.choice("finding", failure_names())]});
  }
  return exercise;
}

Mystery read_mystery(const Fields& fields, const Lesson& lesson, const Step& step) {
  Mystery mystery;
  for (const Fields& choice : fields.tables("choices", {"text", "finding"})) {
    mystery.choices.push_back(parse_inline(choice.text("text")));
    mystery.findings.push_back(finding_names[choice.choice("finding", finding_names)]);
  }
  if (mystery.choices.size() < 2 || mystery.choices.size() > 8)
    fields.fail("choices", "a mystery needs two to eight choices");
  for (const Fields& one : fields.tables("cases", {"scene", "answer", "why"})) {
    MysteryCase& added =
        mystery.cases.emplace_back(one.line(), read_scene_over(one.child("scene"), {}, lesson),
                                   read_letter(one, mystery.choices.size()), parse_inline(one.text("why")));
    // A kernel's own pictures and shape would give it away.
    added.scene.pictures = step.scene.pictures;
    added.scene.reference = step.scene.reference;
    added.scene.launches = step.scene.launches;
    added.scene.run.threads = step.scene.run.threads;
    added.scene.run.draws = step.scene.run.draws;
  }
  mystery.rounds = fields.count("rounds", 1, mystery.cases.size());
  return mystery;
}

}  // namespace

void read_step_data(const toml::table& block, const Lesson& lesson, Step& step) {
  const Fields fields(block, lesson.file(),
                      {"slide", "verdict", "view", "streams", "study", "scene", "links", "question", "claims",
                       "exercise", "mystery"});
  if (fields.has("slide")) step.slide = parse_inline(fields.text("slide"));
  if (fields.has("verdict")) step.shows_verdict = fields.flag("verdict");
  if (fields.has("view"))
    step.view =
        static_cast<StepView>(fields.choice("view", {"pictures", "streams", "program", "cost", "page"}));
  if (fields.has("streams"))
    step.streams = static_cast<StreamLayout>(fields.choice("streams", {"subsequence", "offset", "same"}));
  if (fields.has("study") || (step.view == StepView::cost && step.study.empty())) {
    std::vector<std::string> names;
    std::ranges::transform(study_catalogue(), std::back_inserter(names), &StudyInfo::name);
    step.study = names[fields.choice("study", names)];
  }
  if (fields.has("scene")) {
    step.scene = read_scene_over(fields.child("scene"), step.scene, lesson);
    step.sets_scene = true;
  }
  if (step.scene.kernel.empty() && block.size() > (fields.has("slide") ? 1U : 0U))
    fields.fail("", "the first step needs a [scene] before anything else");
  if (fields.has("links")) {
    const Fields links = fields.child("links");
    for (const auto& [name, changes] : links.table())
      step.links[std::string(name.str())] = read_scene_over(links.child(name), step.scene, lesson);
  }
  if (fields.has("question"))
    step.question = read_question(fields.child("question", {"ask", "choices", "answer", "prediction"}));
  for (const Fields& claim : fields.tables(
           "claims", {"link", "finding", "note", "picture", "says", "looks", "row", "versus", "ratio"})) {
    step.claims.push_back(read_claim(claim, step));
  }
  if (fields.has("exercise")) {
    step.exercise = read_exercise(fields.child("exercise", {"hints", "cases", "promise", "max_state_bytes",
                                                            "any_shape", "messages", "wrong_fixes"}),
                                  lesson, step);
  }
  if (fields.has("mystery"))
    step.mystery = read_mystery(fields.child("mystery", {"rounds", "choices", "cases"}), lesson, step);
}

}  // namespace rngscope
