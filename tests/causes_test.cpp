// The check must name the one cause that a kernel has, and advise nothing that the kernel already does.
#include <fmt/format.h>

#include <bit>

#include "support/sandbox.hpp"

namespace rngscope::tests {
namespace {

using ::testing::AllOf;

class Causes : public OnBackend {
 protected:
  static std::string input(const std::string& name) { return test_data("kernels/" + name + ".cu"); }

  // The first finding's text, once its id and axis have been checked.
  std::string finding(const Words& arguments, const std::string& expected) const {
    const nlohmann::json found = report(arguments);
    EXPECT_EQ(first_of(found), expected);
    return found["findings"].dump();
  }
};
ON_BOTH_BACKENDS(Causes);

TEST_P(Causes, AStateThatNeverAdvancesIsAReplay) {
  EXPECT_THAT(finding({input("state-by-value")}, "replay/launch"),
              AllOf(HasSubstr("never advances"), Not(HasSubstr("blockIdx"))));
}

TEST_P(Causes, StatesThatWereNeverSetUpAreNamed) {
  EXPECT_THAT(finding({input("zero-states")}, "uninitialised/thread"),
              AllOf(HasSubstr("thread 96 of each block"), HasSubstr("never set up")));
}

TEST_P(Causes, CoarseFloatsAreWeakBits) {
  EXPECT_THAT(finding({input("bfloat-uniform")}, "weak-bits/none"),
              AllOf(HasSubstr("8 bits"), Not(HasSubstr("divisor"))));
}

TEST_P(Causes, SeedsFromTheClockAreNamed) {
  for (const Words& shape : {Words{}, Words{"--threads", "512", "--draws", "2", "--launches", "30"}})
    EXPECT_THAT(report(Words{input("clock-plus-thread")} + shape)["findings"][0].dump(),
                HasSubstr("seeds come from the clock"));
}

TEST_P(Causes, ACounterCutTo32BitsIsAReplay) {
  EXPECT_THAT(finding({input("counter-cut-to-32")}, "replay/launch"), HasSubstr("2^32"));
  EXPECT_THAT(finding({input("counter-cut-to-32"), "--launches", "4200"}, "replay/launch"),
              HasSubstr("4,096"));
}

TEST_P(Causes, DependentSquaresAreNotBlamedOnXorwow) {
  const nlohmann::json found = report({input("dependent-squares")});
  EXPECT_EQ(first_of(found), "correlated/draw");
  EXPECT_THAT(found.dump(), Not(HasSubstr("XORWOW")));
}

TEST_P(Causes, ThePolarMethodPassesWithANoteOnXorwow) {
  const nlohmann::json found = report({test_data("sound/polar-method.cu"), "--samples", "2^27"});
  EXPECT_EQ(first_of(found), "none");
  EXPECT_THAT(found["notes"].dump(), AllOf(HasSubstr("XORWOW"), HasSubstr("Philox")));
}

TEST_P(Causes, ABiasThatGoesWithPhiloxIsXorwowsToo) {
  const nlohmann::json found = report({test_data("sound/poisson.cu"), "--seed", "1"});
  EXPECT_EQ(first_of(found), "none");
  EXPECT_THAT(found["notes"].dump(), AllOf(HasSubstr("less often than promised"), HasSubstr("Philox")));
}

TEST_P(Causes, AGridOfTwoDimensionsIsRunAsOne) {
  EXPECT_THAT(finding({input("two-dimensional")}, "shared-stream/thread"), HasSubstr("2 dimensions"));
  write("mended.cu",
        replaced(read_text(input("two-dimensional")), "launch.seed, col,", "launch.seed, cell,"));
  EXPECT_EQ(first_of(report({"mended.cu"})), "none");
}

TEST_P(Causes, TheEndsAreCountedOverEverySample) {
  const Words run{input("double-narrowed-to-one"), "--threads", "2^16", "--draws", "64", "--launches", "24"};
  const auto ones = std::ranges::count(dump(run), std::bit_cast<std::uint32_t>(1.0F));
  ASSERT_GT(ones, 0);
  EXPECT_THAT(report(run)["notes"].dump(), HasSubstr(fmt::format("{} exactly 1", ones)));
}

TEST_P(Causes, AnExactMatchIsCertain) {
  EXPECT_TRUE(report({"reused-seed"})["findings"][0]["log10_p"].is_null());
  EXPECT_THAT(rngscope({"check", "reused-seed"}).out, HasSubstr("shared-stream, along thread (certain)"));
}

TEST_P(Causes, AKernelIsJudgedAgainstThePromiseItStates) {
  const std::string waits = test_data("sound/exponential.cu");
  EXPECT_EQ(first_of(report({waits, "--promise", "exponential(2.01)"})), "biased/none");
  EXPECT_THAT(refusal({"check", waits, "--promise", "poisson(3)"}), HasSubstr("Integers"));
  write("silent.cu", replaced(read_text(waits), "promise = \"exponential(2)\"", ""));
  EXPECT_THAT(refusal({"check", "silent.cu"}), HasSubstr("promise"));
}

}  // namespace
}  // namespace rngscope::tests
