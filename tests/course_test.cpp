#include "course/course.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <nlohmann/json.hpp>
#include <thread>

#include "base/folders.hpp"
#include "base/text.hpp"
#include "course/progress.hpp"
#include "engine/kernel.hpp"
#include "support/sandbox.hpp"

namespace rngscope::tests {
namespace {

constexpr std::string_view own_lesson = R"(# Mine <script>alert(1)</script>

A "blurb" & <b>more</b>.

## One <img src=x onerror=alert(1)>

Try <<<48, 2>>> or [this](javascript:alert(1)).

<iframe src=x></iframe>

```toml
[scene]
kernel = "wang-hash"

[[claims]]
picture = 1
says = "p = 0.544"
```
)";

using Lessons = OnBackend;
ON_BOTH_BACKENDS(Lessons);

TEST_P(Lessons, OneToSixAreTrue) {
  for (int number = 1; number <= 6; ++number)
    EXPECT_THAT(output({"verify", std::to_string(number)}), HasSubstr("all true"));
}

TEST_P(Lessons, SevenToTwelveAreTrue) {
  for (int number = 7; number <= 12; ++number)
    EXPECT_THAT(output({"verify", std::to_string(number)}), HasSubstr("all true"));
}

using TheCourse = Sandbox;

TEST_F(TheCourse, EveryLessonFollowsThePath) {
  const Course course = load_course();
  EXPECT_THAT(course.problems, ::testing::IsEmpty());
  ASSERT_EQ(course.lessons.size(), 12);
  for (const Lesson& lesson : course.lessons) {
    SCOPED_TRACE(lesson.id);
    EXPECT_TRUE(lesson.trusted);
    EXPECT_FALSE(lesson.symptoms.empty());
    EXPECT_TRUE(std::ranges::any_of(lesson.steps, [](const Step& step) {
      return step.mystery || (step.question && step.question->prediction);
    }));
    ASSERT_NE(lesson.exercise_step(), nullptr);
    EXPECT_GE(lesson.exercise_step()->exercise->wrong_fixes.size(), 2);
    EXPECT_FALSE(lesson.exercise_step()->exercise->hints.empty());
    EXPECT_TRUE(std::ranges::any_of(lesson.steps, [](const Step& step) {
      return std::ranges::count(step.before, Passage::Kind::quote, &Passage::kind) != 0;
    }));
    for (const Step& step : lesson.steps) EXPECT_FALSE(step.slide.empty()) << step.id;
  }
  for (const char* name : {"15-minutes", "50-minutes"}) {
    std::set<std::string> families;
    for (const Position position : course.find_playlist(name).steps)
      families.insert(load_kernel(course.step(position).scene.kernel).family);
    EXPECT_THAT(families, ::testing::IsSupersetOf({"Correct cuRAND", "Reused seeds", "Seed + thread id",
                                                   "Modulo bias", "Hashing"}))
        << name;
  }
}

TEST_F(TheCourse, GradeWorksOnACopy) {
  const Outcome unsolved = rngscope({"grade", "3"});
  EXPECT_EQ(unsolved.status, 1);
  EXPECT_THAT(unsolved.out, HasSubstr("Some threads still share a subsequence"));
  const std::string copy = "data/rngscope/exercises/03-every-thread/exercise.cu";
  write(copy, replaced(read(copy), "id % 32", "id"));
  EXPECT_THAT(output({"grade", "every-thread"}), HasSubstr("PASSED"));
  EXPECT_THAT(ProgressFile().get().solved, ::testing::ElementsAre("03-every-thread"));
  EXPECT_THAT(read_text(resource_folder() / "lessons/03-every-thread/exercise.cu"), HasSubstr("id % 32"));
  EXPECT_THAT(refusal({"grade", "3", write("broken.cu", kernel_with("oops;"))}), HasSubstr("broken.cu:6"));
  EXPECT_THAT(rngscope({"grade", "3", resource_folder() / "kernels/correct-bits.cu"}).out,
              HasSubstr("promises Bits"));
}

TEST_F(TheCourse, AnExerciseMayAskForAnyDistribution) {
  const std::string solution = read_text(test_data("sound/exponential.cu"));
  const std::string too_fast = replaced(solution, "/ 2;", "/ 3;");
  write("data/rngscope/lessons/13-mine/solution.cu", solution);
  write("data/rngscope/lessons/13-mine/exercise.cu", too_fast);
  write("data/rngscope/lessons/13-mine/lesson.md",
        "# Mine\n## One\n```toml\nscene.kernel = 'exercise.cu'\nexercise.promise = 'exponential(2)'\n```\n");
  EXPECT_THAT(output({"verify", "13", "--trust"}), HasSubstr("all true"));
  // Changing the kernel's own promise does not change the task.
  const Path excuse = write("work.cu", replaced(too_fast, "exponential(2)", "exponential(3)"));
  EXPECT_EQ(nlohmann::json::parse(rngscope({"grade", "13", excuse, "--json"}).out)["failed_on"], "biased");
}

TEST_F(TheCourse, ATeachersMistakeIsPlacedAndSparesTheOtherLessons) {
  write("data/rngscope/lessons/13-mine/lesson.md",
        "\xEF\xBB\xBF" + replaced(std::string(own_lesson), "\n", "\r\n"));
  EXPECT_THAT(output({"verify", "13"}), HasSubstr("all true"));
  write("data/rngscope/lessons/13-mine/lesson.md", replaced(std::string(own_lesson), "0.544", "0.9"));
  EXPECT_THAT(rngscope({"verify", "13"}).out, HasSubstr("lesson.md:15: picture 1 says"));
  for (const auto& [from, to, complaint] :
       {std::tuple{"wang-hash", "wang-hsh", "lesson.md:13: unknown kernel"},
        {"## ", "##", "needs a space after its ##"},
        {"says =", "sayz =", "lesson.md:17: unknown key"},
        {"picture = 1", "picture = = 1", "lesson.md:16: "},
        {"javascript:alert(1)", "scene:x", "lesson.md:7: this step has no [links.x]"}}) {
    write("data/rngscope/lessons/13-mine/lesson.md", replaced(std::string(own_lesson), from, to));
    const auto listed = nlohmann::json::parse(output({"list", "--json"}));
    EXPECT_EQ(listed["lessons"].size(), 12);
    EXPECT_THAT(listed["problems"].at(0).get<std::string>(), HasSubstr(complaint));
  }
}

TEST_F(TheCourse, ATeachersCodeRunsOnlyWithAgreement) {
  write("data/rngscope/lessons/13-mine/k.cu", kernel_with("out(id, draw) = id;"));
  write("data/rngscope/lessons/13-mine/lesson.md", "# Mine\n## One\n```toml\nscene.kernel = 'k.cu'\n```\n");
  EXPECT_THAT(refusal({"verify", "13"}), HasSubstr("--trust"));
  EXPECT_THAT(refusal({"handout", "pages"}), HasSubstr("--trust"));
  EXPECT_THAT(output({"verify", "13", "--trust"}), HasSubstr("all true"));

  // A lesson's own text can hold code too.
  std::filesystem::copy(checkout() / "lessons/03-every-thread", path("data/rngscope/lessons/14-copy"));
  EXPECT_THAT(rngscope({"verify", "14"}).err, HasSubstr("14-copy/lesson.md"));
}

TEST_F(TheCourse, TheHandoutHasFiguresFoldsAnswersAndKeepsTextAsText) {
  write("data/rngscope/lessons/13-mine/lesson.md", own_lesson);
  output({"handout", "pages"});
  const std::string own = read("pages/lesson-13-mine.html") + read("pages/index.html");
  for (const char* markup : {"<script", "<img src=x", "<iframe", "<b>", "javascript:"})
    EXPECT_THAT(own, Not(HasSubstr(markup)));
  EXPECT_THAT(own, HasSubstr("&#60;&#60;&#60;48, 2&#62;&#62;&#62;"));

  const std::string page = read("pages/lesson-03-every-thread.html");
  const std::size_t answer = page.find("<details><summary>Answer");
  EXPECT_LT(page.find("What will you see?"), answer);
  EXPECT_GT(page.find("<img"), answer);
  EXPECT_GT(page.find("<mark>"), answer);
  const std::size_t figure = page.find("figures/");
  EXPECT_TRUE(read("pages/" + page.substr(figure, page.find('"', figure) - figure)).starts_with("\x89PNG"));

  write("site/index.html", "my home page");
  EXPECT_THAT(refusal({"handout", "site"}), HasSubstr("choose another folder"));
}

TEST_F(TheCourse, ProgressOfVersionOneOpensWhole) {
  write("state/rngscope/progress.toml",
        "version = 1\ncurrent = \"a/b\"\nseen = [\"a/b\"]\nsolved = [\"a\"]\nagreed = "
        "[\"ff\"]\n[answers]\n\"a/b\" = 2\n[best]\n\"a/c\" = 4\n");
  EXPECT_TRUE(ProgressFile().get() == (Progress{"a/b", {"a/b"}, {{"a/b", 2}}, {"a"}, {{"a/c", 4}}, {"ff"}}));
}

TEST_F(TheCourse, DamagedProgressIsSetAsideAndNewerProgressLeftAlone) {
  write("state/rngscope/progress.toml", "version = 1\nseen = [\"a/");
  ProgressFile damaged;
  EXPECT_THAT(damaged.take_complaint(), HasSubstr("progress.damaged-1.toml"));
  damaged.update([](Progress& progress) { progress.current = "x/y"; });
  EXPECT_EQ(read("state/rngscope/progress.damaged-1.toml"), "version = 1\nseen = [\"a/");
  EXPECT_EQ(ProgressFile().get().current, "x/y");

  write("state/rngscope/progress.toml", "version = 2\nstars = 5\n");
  ProgressFile newer;
  newer.update([](Progress& progress) { progress.current = "x/y"; });
  EXPECT_THAT(newer.take_complaint(), HasSubstr("newer rngscope"));
  EXPECT_EQ(newer.get().current, "x/y");
  EXPECT_EQ(read("state/rngscope/progress.toml"), "version = 2\nstars = 5\n");
}

TEST_F(TheCourse, TwoViewersLoseNoneOfEachOthersProgress) {
  const auto study = [](const std::string& lesson) {
    ProgressFile file;
    for (int step = 0; step < 25; ++step)
      file.update([&](Progress& progress) { progress.seen.insert(fmt::format("{}/\"{}\"", lesson, step)); });
  };
  std::thread other(study, "é");
  study("b");
  other.join();
  EXPECT_EQ(ProgressFile().get().seen.size(), 50);
}

}  // namespace
}  // namespace rngscope::tests
