#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include <algorithm>
#include <cmath>

#include "analysis/statistics.hpp"
#include "course/course.hpp"
#include "course/scene_run.hpp"
#include "rngscope/mix.hpp"
#include "scene/scene_file.hpp"
#include "scene/setting_table.hpp"
#include "support/sampling.hpp"
#include "support/sandbox.hpp"
#include "verdict/check.hpp"

namespace rngscope::tests {
namespace {

class Checking : public OnBackend {
 protected:
  std::string first_finding(const Words& arguments) const {
    const nlohmann::json findings = report(arguments)["findings"];
    return findings.empty() ? "none" : findings[0]["id"];
  }

  void expect_first(const std::string& id, const std::vector<Words>& kernels) const {
    for (const Words& kernel : kernels)
      EXPECT_EQ(first_finding(kernel), id) << ::testing::PrintToString(kernel);
  }
};
ON_BOTH_BACKENDS(Checking);

TEST_P(Checking, NamesReusedSeeds) {
  expect_first("shared-stream", {{"reused-seed"}, {"local-thread-id"}, {"shared-state"}});
  expect_first("replay", {{"state-not-saved"},
                          {"reseeded-every-launch"},
                          {"clock-seed"},
                          {"stream-id"},
                          {"wang-hash"},
                          {"wang-hash-bits"}});
}

TEST_P(Checking, NamesNeighbouringSeedsAndOverlaps) {
  expect_first(
      "overlap",
      {{"offset-as-thread"}, {"philox-short-offset"}, {"seed-plus-thread", "--generator", "philox"}});
  expect_first("correlated", {{"seed-plus-thread"},
                              {"seed-plus-thread", "--generator", "mrg32k3a"},
                              {"lcg-seed-plus-thread"},
                              {"block-seed"},
                              {"counter-hash"}});
}

TEST_P(Checking, NamesFaultsOfDistribution) {
  expect_first("biased", {{"modulo"},
                          {"modulo", "--set", "bits=32", "--range", "3e9"},
                          {"float-to-range", "--set", "method=round"}});
  expect_first("out-of-range", {{"float-to-range", "--samples", "2^28"}});
  expect_first("weak-bits", {{"lcg-low-bits"}});
  expect_first("too-even", {{"counter-hash", "--set", "hash=triple32"}});
}

TEST_P(Checking, FindsNoFlawInSoundKernels) {
  expect_first("none", {{"correct"},
                        {"correct", "--generator", "mrg32k3a"},
                        {"correct", "--generator", "philox"},
                        {"correct-normal"},
                        {"philox-stateless"},
                        {"mersenne-twister"},
                        {"md5-hash"},
                        {"sha1-hash"},
                        {"stream-id", "--set", "advance=yes"},
                        {"rejection"},
                        {"rejection", "--range", "2"},
                        {"rejection", "--range", "129"},
                        {"rejection", "--range", "1000"},
                        {"rejection", "--range", "3e9"},
                        {"modulo", "--set", "bits=32", "--range", "6"}});
}

TEST_P(Checking, ExplainsItselfToABeginner) {
  const nlohmann::json twins = report({"local-thread-id"})["findings"][0];
  EXPECT_EQ(twins["summary"], "Thread 256 gives the same numbers as thread 0, and so on in every block.");
  EXPECT_EQ(twins["axis"], "thread");
  EXPECT_THAT(twins["fix"].get<std::string>(), HasSubstr("blockIdx.x * blockDim.x + threadIdx.x"));
  EXPECT_THAT(
      report({"seed-plus-thread", "--generator", "philox"})["findings"][0]["matters"].get<std::string>(),
      HasSubstr("One run alone is not affected"));
  const std::string sound = output({"check", "correct-bits"});
  EXPECT_THAT(sound, ::testing::StartsWith("No flaw found in "));
  EXPECT_THAT(sound, HasSubstr("linear recurrence of length 162"));
  EXPECT_THAT(sound, HasSubstr("Covered  131,072 threads"));
  EXPECT_THAT(output({"check", "correct"}), HasSubstr("exactly 1"));
}

TEST_P(Checking, BiasAloneIsNeverCorrelation) {
  for (const Words& biased : {Words{"modulo"}, Words{"modulo", "--set", "bits=2", "--range", "3"},
                              Words{"modulo", "--set", "bits=4", "--range", "100"}}) {
    const nlohmann::json found = report(biased);
    for (const auto& finding : found["findings"])
      EXPECT_THAT(finding["id"], ::testing::AnyOf("biased", "weak-bits"));
  }
}

TEST_P(Checking, KeepsToAGivenShapeAndGoesDeeperOnRequest) {
  const nlohmann::json small =
      report({"local-thread-id", "--threads", "256", "--draws", "32", "--launches", "3"});
  EXPECT_EQ(small["verdict"], "no-flaw-found");
  EXPECT_EQ(small["samples"], 256 * 32 * 3);
  EXPECT_EQ(first_finding({"reused-seed", "--threads", "1000", "--draws", "1"}), "shared-stream");
  EXPECT_EQ(first_finding({"state-not-saved", "--threads", "1000", "--draws", "1"}), "replay");
  EXPECT_EQ(first_finding({"local-thread-id", "--threads", "2^15", "--draws", "1024"}), "shared-stream");
  EXPECT_GE(report({"correct-bits", "--samples", "1e8"})["samples"], 1e8);
}

TEST_P(Checking, ShowLeadsToPicturesOfTheEvidence) {
  const Course course = load_course();
  for (const char* name : {"local-thread-id", "state-not-saved", "offset-as-thread", "philox-short-offset",
                           "seed-plus-thread", "lcg-low-bits", "modulo", "counter-hash"}) {
    Scene scene = default_scene(load_kernel(name));
    const Verdict verdict = scene_verdict(scene, GetParam());
    for (const Finding& finding : verdict.findings) {
      Scene shown = scene;
      finding.exhibit.apply_to(shown);
      EXPECT_NO_THROW(validate(shown, load_kernel(name))) << name << ": " << finding.summary;
      EXPECT_NO_THROW(course.find_lesson(finding.lesson));
    }
    verdict.findings.at(0).exhibit.apply_to(scene);
    double furthest = 0;
    for (const auto& figure : final_figures(scene, GetParam())) {
      for (const float shade : figure->raster.shades.to_host())
        furthest = std::fmax(furthest, std::abs(shade));
      for (const auto& row : figure->table.rows) furthest = std::fmax(furthest, std::abs(row.back()));
    }
    EXPECT_GT(furthest, 7) << name;
  }
}

// The full calibration is benchmarks/calibration.cpp.
TEST_P(Checking, RaisesNoAlarmOverManySeedsAndShapes) {
  std::vector<double> p_values;
  std::uint64_t trial = 0;
  for (const char* name : {"correct", "correct-bits", "correct-normal", "rejection"}) {
    const Program program(load_kernel(name), Generator::xorwow, GetParam());
    for (int repeat = 0; repeat < 40; ++repeat, ++trial) {
      const auto up_to = [&](std::uint64_t salt, int bits) {
        return static_cast<std::uint32_t>(1 +
                                          (mix(trial * 8 + salt) >> (64 - bits) >> mix(trial + salt) % bits));
      };
      const RunSettings settings{.seed = mix(~trial),
                                 .range = std::max(up_to(1, 31) >> (trial % 2 * 20), 2U)};
      GivenShape shape{up_to(2, 11), up_to(3, 7), up_to(4, 3)};
      if (shape.threads * shape.draws * shape.launches < fewest_samples_to_pass)
        shape.launches = fewest_samples_to_pass / shape.threads / shape.draws + 1;
      const Verdict verdict = check_source(program, {settings, shape});
      ASSERT_FALSE(verdict.flawed()) << name << ", trial " << trial << ": "
                                     << verdict.findings.front().summary;
      for (const TestResult& test : verdict.tests) p_values.push_back(std::pow(10, test.log10_p));
    }
  }
  for (const double level : {0.001, 0.01, 0.1}) {
    const auto below =
        static_cast<double>(std::ranges::count_if(p_values, [&](double p) { return p <= level; }));
    EXPECT_GT(log10_binomial_at_least(below, static_cast<double>(p_values.size()), level), -3)
        << "too many p-values under " << level;
  }
}

}  // namespace
}  // namespace rngscope::tests
