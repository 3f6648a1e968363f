// The course, the verdict and the cost view, in the real window.
#include <fmt/format.h>

#include "course/progress.hpp"
#include "support/window_driver.hpp"

namespace rngscope::tests {
namespace {

using Classroom = WindowDriver;
ON_BOTH_BACKENDS(Classroom);

TEST_P(Classroom, OpensAtLessonOneAndResumes) {
  start({});
  wait_for("step", "01-first-numbers/");
  wait_for("picture 1 caption");
  click("Contents");
  click("symptom Rows or blocks come out identical");
  wait_for("step", "03-every-thread/many-particles");
  hover("term subsequence");
  wait_for("tooltip", "sequence");
  press("Next");
  click("choice A");
  wait_for("choice B", "every thread gives the same number");

  start({});
  wait_for("step", "03-every-thread/what-will-the-picture-be");
  wait_for("choice A", "Separate states");
  click("Contents");
  EXPECT_NE(wait_for("lesson 03-every-thread"), "0%");
  click("Reset progress");
  click("Forget them");
  wait_until("no progress", [&] { return text("lesson 03-every-thread") == "0%"; });
}

TEST_P(Classroom, GivesNothingAwayBeforeThePrediction) {
  start({"--lesson", "3/1"});
  for (const char* step : {"many-particles", "what-will"}) {
    wait_for("step", step);
    wait_for("progress", "finished");
    const std::string shown = outline().dump();
    for (const char* spoiler : {"reused-seed", "FLAWED", "\"key\"", "picture 1", "same seed"})
      EXPECT_THAT(shown, Not(HasSubstr(spoiler)));
    if (shows("choice B")) break;
    click("Next");
  }
  press("b");
  wait_for("verdict", "FLAWED");
  wait_for("kernel row", "reused-seed");
  EXPECT_THAT(outline().dump(), HasSubstr("\"key\""));
}

TEST_P(Classroom, AGradeCreditsItsOwnLessonUnlessProgressIsReset) {
  write("data/rngscope/exercises/03-every-thread/exercise.cu",
        read_text(checkout() / "lessons/03-every-thread/solution.cu"));
  const auto is_grading = [&] {
    return execute({"pgrep", "-f", "grade .*" + path("data").string()}).status == 0;
  };
  for (const bool reset : {true, false}) {
    start({"--lesson", "3/your-turn"});
    click("Grade");
    wait_until("the grader", is_grading);
    click("Contents");
    click(reset ? "Reset progress" : "lesson 01-first-numbers");
    if (reset) click("Forget them");
    wait_until("the grader's end", [&] { return !is_grading(); });
    click("Contents");
    EXPECT_EQ(ProgressFile().get().solved,
              reset ? std::set<std::string>() : std::set<std::string>{"03-every-thread"});
  }
}

TEST_P(Classroom, GradesAnExerciseSolvedInTheEditor) {
  start({"--lesson", "3/your-turn"});
  click("Hint");
  wait_for("hint 1", "32");
  click("Grade");
  wait_for("grade", "Not yet");
  click("line 10", 0.98);
  press("End");
  type(" lane = id;");
  wait_for("editor", "lane = id;");
  click("Grade");
  wait_for("grade", "Passed");
  EXPECT_THAT(read("data/rngscope/exercises/03-every-thread/exercise.cu"), HasSubstr("lane = id;"));
}

TEST_P(Classroom, PresentsWithAClicker) {
  write("talk.toml", "steps = ['3/what-will-the-picture-be', '3/the-rule']");
  start({"--present", "talk.toml"});
  wait_for("curtain");
  press("a");
  EXPECT_THAT(text("choice B"), Not(HasSubstr("|")));
  press("Next");
  wait_for("choice B", "| In each draw");
  wait_for("key lines", "curand_init(launch.seed, 0, 0");
  press("Next");
  wait_for("slide", "the-rule");
  const std::string first = wait_for("picture 2 caption", "1.03 M pairs");
  press("s");
  wait_for("picture 2 caption", "2.06 M pairs");
  press("Home");
  wait_for("picture 2 caption", first);
  press("Prior");
  wait_for("curtain");
  press("Escape");
  wait_for("step", "what-will-the-picture-be");
}

TEST_P(Classroom, SlidesCarryTheirLinksAndAnExercisesCode) {
  write("talk.toml", "steps = ['2/the-size-of-a-bump', '7/your-turn']");
  start({"--present", "talk.toml"});
  wait_for("picture 1 caption", "600 samples");
  click("scene:more");
  wait_for("picture 1 caption", "60,000 samples");
  press("Next");
  wait_for("slide code", "return word % rows;");
}

TEST_P(Classroom, HidesAMysterysSourceUntilTheGuess) {
  start({"--lesson", "12/name-the-fault"});
  for (int round = 1; round <= 5; ++round) {
    wait_for("score", fmt::format("Kernel {} of 5", round));
    wait_for("picture 1 caption");
    EXPECT_FALSE(shows("editor") || shows("verdict"));
    press("a");
    wait_for("editor", "generate");
    if (round < 5) click("Another");
  }
  wait_for("score", "your best");
}

TEST_P(Classroom, AsksBeforeRunningATeachersKernel) {
  write("data/rngscope/lessons/13-mine/k.cu", kernel_with("out(id, draw) = 77;"));
  write("data/rngscope/lessons/13-mine/lesson.md", "# Mine\n## One\n```toml\nscene.kernel = 'k.cu'\n```\n");
  start({"--lesson", "13"});
  click("Show the code");
  wait_for("consent k.cu", "= 77");
  click("Compile and run");
  wait_for("verdict", "Every sample is 77");
}

TEST_P(Classroom, TheVerdictShowsItsEvidenceAndLeadsToItsLesson) {
  start({"local-thread-id", "--picture", "histogram"});
  wait_for("verdict", "Thread 256 gives the same numbers as thread 0");
  click("Show");
  wait_for("picture 3", "Scatter");
  click("Details");
  wait_for("fix for shared-stream", "full index");
  click("Read the lesson");
  wait_for("step", "03-every-thread");
}

TEST_P(Classroom, OpensAnArray) {
  output({"dump", "offset-as-thread", "-o", "numbers.npy"});
  start({"numbers.npy"});
  wait_for("verdict", "Thread 1 gives the numbers of thread 0");
  wait_for("picture 1 caption", "1.05 M samples");
}

TEST_P(Classroom, MeasuresCostAndCanBeCancelled) {
  start({write("mine.cu", kernel_with("out(id, draw) = id;"))});
  click("Cost");
  click("study verdicts");
  wait_for("measured", "measuring");
  click("measure");
  wait_for("measured", "stopped");
  click("study state");
  wait_for("measured", "done");
  const std::string shown = outline().dump();
  EXPECT_THAT(shown, HasSubstr(": mine.cu"));
  EXPECT_THAT(shown, HasSubstr(on_gpu() ? ": A local copy" : "H100 80GB HBM3: A local copy"));
  EXPECT_EQ(shown.find("core: A local copy") != std::string::npos ||
                shown.find("cores: A local copy") != std::string::npos,
            !on_gpu());
}

}  // namespace
}  // namespace rngscope::tests
