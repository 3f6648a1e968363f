// What the check says of numbers that another program made.
#include <boost/math/distributions/normal.hpp>
#include <boost/math/distributions/poisson.hpp>
#include <cmath>
#include <functional>

#include "support/data_files.hpp"
#include "support/sandbox.hpp"

namespace rngscope::tests {
namespace {

using Quantile = std::function<double(double)>;

double normal_quantile(double chance) { return quantile(boost::math::normal(), chance); }

double poisson_quantile(double chance) {
  double count = 0;
  while (cdf(boost::math::poisson(3), count) < chance) ++count;
  return count;
}

const std::vector<std::pair<std::string, Quantile>> distributions{
    {"integers(1,6)", [](double u) { return 1 + std::floor(6 * u); }},
    {"integers(-5,5)", [](double u) { return std::floor(11 * u) - 5; }},
    {"uniform(-1,1)", [](double u) { return 2 * u - 1; }},
    {"normal(5,1)", [](double u) { return 5 + normal_quantile(u); }},
    {"exponential(2)", [](double u) { return -std::log1p(-u) / 2; }},
    {"lognormal(1,0.5)", [](double u) { return std::exp(1 + normal_quantile(u) / 2); }},
    {"poisson(3)", poisson_quantile}};

class DataVerdicts : public Sandbox {
 protected:
  nlohmann::json judged(std::string_view shape, std::size_t count, const auto& make,
                        const Words& flags = {}) const {
    return report(Words{write("a.npy", npy("<f8", shape, filled<double>(count, make)))} + flags);
  }
};

TEST_F(DataVerdicts, EachDistributionIsRecognisedAndTheAssumptionIsReported) {
  for (const auto& [promise, inverse] : distributions) {
    const auto sound = [&](std::size_t at) { return inverse(fraction(at)); };
    const nlohmann::json assumed = judged("100000,", 100000, sound);
    EXPECT_EQ(first_of(assumed), "none") << promise;
    EXPECT_THAT(assumed["notes"].dump(), HasSubstr("use --promise to change that")) << promise;
    EXPECT_EQ(judged("100000,", 100000, sound, {"--promise", promise})["log10_p_by_test"],
              assumed["log10_p_by_test"])
        << promise;
  }
}

TEST_F(DataVerdicts, FaultsAreFoundUnderEachDistribution) {
  for (const auto& [promise, inverse] : distributions) {
    const auto finding = [&](const auto& uniform) {
      return first_of(judged("500, 200", 100000, [&](std::size_t at) { return inverse(uniform(at)); },
                             {"--promise", promise}));
    };
    EXPECT_EQ(finding([](std::size_t at) { return std::pow(fraction(at), 1.06); }), "biased/none") << promise;
    EXPECT_EQ(finding([](std::size_t at) { return fraction(at % 200 == 90 ? at - 50 : at); }),
              "shared-stream/thread")
        << promise;
    EXPECT_EQ(
        finding([](std::size_t at) { return at / 200 % 2 == 0 ? fraction(at) : 1 - fraction(at - 200); }),
        "correlated/draw")
        << promise;
  }
}

TEST_F(DataVerdicts, DiceFromOneToSixPassAndTheWrongRangeIsNamed) {
  write("dice.npy",
        npy("<i8", "60000,", filled<std::int64_t>(60000, [](std::size_t at) { return 1 + mix(at) % 6; })));
  EXPECT_EQ(first_of(report({"dice.npy"})), "none");
  for (const char* range : {"6", "7"})
    EXPECT_THAT(rngscope({"check", "dice.npy", "--range", range}).out, HasSubstr("integers(1, 6)")) << range;
}

TEST_F(DataVerdicts, PrintedUniformsPassWithANoteOnTheirDecimals) {
  std::string text;
  for (std::size_t at = 0; at < 300000; ++at) text += fmt::format("{:f}\n", fraction(at));
  const nlohmann::json printed = report({write("a.txt", text)});
  EXPECT_EQ(first_of(printed), "none");
  EXPECT_THAT(printed["notes"].dump(), HasSubstr("six decimals"));
}

TEST_F(DataVerdicts, EqualRowsAreEqualDraws) {
  const nlohmann::json equal =
      judged("2, 100000", 200000, [](std::size_t at) { return fraction(at % 100000); });
  EXPECT_THAT(equal["findings"][0]["summary"].get<std::string>(), HasSubstr("Draw 1 equals draw 0"));
}

TEST_F(DataVerdicts, ATransposedArrayGetsBothReadings) {
  const std::vector<std::uint32_t> words = dump({"local-thread-id", "--threads", "1024", "--draws", "64"});
  write("a.npy", npy("<f4", "1024, 64", filled<std::uint32_t>(words.size(), [&](std::size_t at) {
                       return words[at % 64 * 1024 + at / 64];
                     })));
  EXPECT_THAT(report({"a.npy"})["findings"][0].dump(),
              ::testing::AllOf(HasSubstr("--order threads,draws"),
                               HasSubstr("hread 256 gives the same numbers as thread 0")));
  EXPECT_EQ(first_of(report({"a.npy", "--order", "threads,draws"})), "shared-stream/thread");
}

TEST_F(DataVerdicts, OnlyTheDependenceOfXorwowsOwnNormalsIsANote) {
  output({"dump", "correct-normal", "--launches", "8", "-o", "a.npy"});
  EXPECT_THAT(output({"check", "a.npy"}), HasSubstr("XORWOW"));
  // A faint link of another kind, at the same distance.
  const auto linked = [](std::size_t at) {
    return 0.99989 * normal_quantile(fraction(at + 3)) + 0.015 * normal_quantile(fraction(at));
  };
  EXPECT_EQ(first_of(judged("2000000,", 2000000, linked)), "correlated/draw");
}

TEST_F(DataVerdicts, FewNumbersCanFailButCannotPass) {
  EXPECT_EQ(judged("100,", 100, [](std::size_t at) { return static_cast<double>(at) / 99; })["verdict"],
            "flawed");
  for (const std::size_t count : {1, 100}) {
    write("a.npy", npy("<f8", fmt::format("{},", count), filled<double>(count, fraction)));
    EXPECT_THAT(refusal({"check", "a.npy"}), HasSubstr("too few to judge"));
  }
}

TEST_F(DataVerdicts, AnUnusualDistributionGetsAQuestion) {
  write("a.npy", npy("<f8", "20000,", filled<double>(20000, [](std::size_t at) {
                       return -std::log(fraction(at) * fraction(at + 20000));
                     })));
  EXPECT_THAT(refusal({"check", "a.npy"}), HasSubstr("--promise"));
}

}  // namespace
}  // namespace rngscope::tests
