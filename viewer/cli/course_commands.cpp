#include "base/error.hpp"
#include "cli/commands.hpp"
#include "cli/progress_bar.hpp"
#include "cli/verdict_report.hpp"
#include "course/grading.hpp"
#include "course/handout.hpp"
#include "course/progress.hpp"
#include "course/verification.hpp"
#include "display/context.hpp"
#include "ui/figure_png.hpp"

namespace rngscope {
namespace {

// Lessons hold kernel files, so the command goes on in a guarded process.
void require_safe_to_run(const Invocation& invocation, std::span<const Lesson> lessons) {
  for (const Lesson& lesson : lessons) {
    if (!lesson.trusted) require_consent(invocation, "the lesson " + lesson.id, lesson.own_code());
  }
  if (!invocation.guarded) throw NeedsGuard{"a lesson's kernel"};
}

// A lesson that did not load is reported by its mistake, and not as unknown.
const Lesson& named_lesson(const Course& course, const std::string& name) {
  try {
    return course.lessons[course.find_lesson(name)];
  } catch (const Error&) {
    for (const std::string& problem : course.problems) {
      if (problem.find("/" + name) != std::string::npos) throw Error("{}", problem);
    }
    throw;
  }
}

}  // namespace

int run_grade(const Invocation& invocation) {
  const Course course = load_course();
  const Lesson& lesson = named_lesson(course, invocation.target);
  if (lesson.exercise_step() == nullptr) throw Error("the lesson {} has no exercise", lesson.id);
  const bool own_file = !invocation.second_target.empty();
  if (!own_file && !lesson.trusted) require_consent(invocation, "the lesson " + lesson.id, lesson.own_code());
  const Kernel kernel = load_kernel(own_file ? invocation.second_target : exercise_copy(lesson).string());
  if (!invocation.guarded) throw NeedsGuard{kernel.name};

  const Grade grade = [&] {
    ProgressBar bar;
    return grade_kernel(*lesson.exercise_step()->exercise, kernel, choose_backend(invocation.backend()),
                        [&](double done) { bar.show(done, "grading"); });
  }();
  if (grade.passed() && !own_file) {
    ProgressFile progress;
    progress.update([&](Progress& saved) { saved.solved.insert(lesson.id); });
    if (const std::string complaint = progress.take_complaint(); !complaint.empty())
      fmt::print(stderr, "{}\n", complaint);
  }
  if (invocation.has("json")) {
    print_json(invocation, {{"lesson", lesson.id},
                            {"file", kernel.file.string()},
                            {"passed", grade.passed()},
                            {"failed_on", grade.failed_on},
                            {"seen", grade.seen},
                            {"advice", grade.advice}});
  } else {
    invocation.print(fmt::format("{}: {}\n", grade.passed() ? "PASSED" : "NOT YET", kernel.file.string()));
    if (!grade.passed())
      invocation.print(wrapped("  Seen    ", grade.seen) + wrapped("  Advice  ", grade.advice));
  }
  return grade.passed() ? 0 : 1;
}

int run_handout(const Invocation& invocation) {
  const Course course = load_course();
  require_safe_to_run(invocation, course.lessons);
  for (const std::string& problem : course.problems) fmt::print(stderr, "left out: {}\n", problem);
  const Backend backend = choose_backend(invocation.backend());
  const HeadlessContext context;
  const DisplayPath path = choose_display_path(backend, DisplayChoice::automatic).path;
  {
    ProgressBar bar;
    write_handout(
        course, invocation.target, backend,
        [&](const auto& figure, const std::string& subject) {
          return figure_png(figure, subject, path, 600);
        },
        [&](const Lesson& lesson) {
          bar.show(static_cast<double>(&lesson - course.lessons.data()) /
                       static_cast<double>(course.lessons.size()),
                   lesson.id);
        });
  }
  invocation.print(fmt::format("Open {}\n", (Path(invocation.target) / "index.html").string()));
  return 0;
}

int run_verify(const Invocation& invocation) {
  const Course course = load_course();
  const bool all = invocation.target.empty();
  const std::span lessons =
      all ? std::span(course.lessons) : std::span(&named_lesson(course, invocation.target), 1);
  require_safe_to_run(invocation, lessons);
  const Backend backend = choose_backend(invocation.backend());
  bool sound = !all || course.problems.empty();
  for (const std::string& problem : all ? course.problems : std::vector<std::string>())
    invocation.print(problem + "\n");
  for (const Lesson& lesson : lessons) {
    const std::vector<std::string> falsehoods = verify_lesson(course, lesson, backend);
    for (const std::string& falsehood : falsehoods) invocation.print(falsehood + "\n");
    if (falsehoods.empty()) invocation.print(lesson.id + ": all true\n");
    sound = sound && falsehoods.empty();
  }
  return sound ? 0 : 1;
}

}  // namespace rngscope
