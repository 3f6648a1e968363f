#include "analysis/statistics.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <random>
#include <sstream>
#include <unordered_set>

#include "analysis/birthday.hpp"
#include "support/sandbox.hpp"
#include "verdict/measure/tables.hpp"

namespace rngscope::tests {
namespace {

double evaluate(const std::string& function, const std::vector<double>& x) {
  if (function == "chi2_sf") return ChiSquare{x[1], static_cast<int>(x[0])}.log10_p();
  if (function == "chi2_cdf") return ChiSquare{x[1], static_cast<int>(x[0])}.log10_p_even();
  if (function == "binom_sf") return log10_binomial_at_least(x[0], x[1], x[2]);
  if (function == "binom_cdf") return log10_binomial_at_most(x[0], x[1], x[2]);
  if (function == "norm_sf") return log10_normal_above(x[0]);
  const std::vector flat(x.size(), std::reduce(x.begin(), x.end()) / static_cast<double>(x.size()));
  if (function == "pearson") return chi_square(x, flat).statistic;
  if (function == "fit") return goodness_of_fit(x, flat).statistic;
  return PairTable(4, std::vector<std::uint32_t>(x.begin(), x.end())).independence().statistic;
}

TEST(Statistics, MatchSciPy) {
  std::istringstream table(read_text(checkout() / "tests/data/scipy-values.tsv"));
  int rows = 0;
  for (std::string line; std::getline(table, line); ++rows) {
    std::istringstream fields(line);
    std::string function;
    double expected = 0;
    ASSERT_TRUE(fields >> function >> expected) << line;
    const std::vector arguments(std::istream_iterator<double>{fields}, std::istream_iterator<double>{});
    EXPECT_NEAR(evaluate(function, arguments), expected, 1e-6 * (1 + std::abs(expected))) << line;
  }
  EXPECT_EQ(rows, 37);
}

TEST(Statistics, TheBirthdayCurveMatchesASimulation) {
  std::mt19937 random(4);
  for (const auto& [samples, values] : {std::pair{23, 365}, {300, 1000000}, {2000, 1000}}) {
    constexpr int trials = 3000;
    double sum = 0;
    double squares = 0;
    for (int trial = 0; trial < trials; ++trial) {
      std::unordered_set<std::uint32_t> seen;
      for (int sample = 0; sample < samples; ++sample)
        seen.insert(static_cast<std::uint32_t>(random() % values));
      const auto repeats = static_cast<double>(samples - std::ssize(seen));
      sum += repeats;
      squares += repeats * repeats;
    }
    const Repeats due = repeats_among(samples, values);
    EXPECT_NEAR(sum / trials, due.mean, 4 * std::sqrt(due.variance / trials));
    EXPECT_NEAR(squares / trials - std::pow(sum / trials, 2), due.variance, 0.3 * due.variance);
  }
}

using MorePictures = OnBackend;
ON_BOTH_BACKENDS(MorePictures);

TEST_P(MorePictures, DuplicatesCountsRepeatsAndKnowsThatFloatsAreUneven) {
  const std::vector<std::uint32_t> words = dump({"correct"});
  const std::vector<double> last = render_csv({"correct", "--picture", "duplicates"}).back();
  EXPECT_EQ(last[0], words.size());
  EXPECT_EQ(last[1], words.size() - std::unordered_set(words.begin(), words.end()).size());
  EXPECT_NEAR(last[1], last[2], 4 * std::sqrt(last[2]));
  EXPECT_EQ(render_csv({"counter-hash", "--picture", "duplicates"}).back()[1], 0);
}

TEST_P(MorePictures, BitsAndAvalancheMatchPlainCounts) {
  const Words run{"seed-plus-thread", "--seed", "0", "--threads", "1000", "--draws", "4"};
  const std::vector<std::uint32_t> words = dump(run);
  for (const std::vector<double>& cell : render_csv(run + Words{"--picture", "bits"})) {
    const auto row = std::span(words).subspan(1000 * static_cast<std::size_t>(cell[0]), 1000);
    ASSERT_DOUBLE_EQ(cell[2] * 1000, static_cast<double>(std::ranges::count_if(row, [&](std::uint32_t word) {
                       return (word >> static_cast<int>(cell[1]) & 1) != 0;
                     })));
    if (cell[0] == 1 && cell[1] == 0) {
      EXPECT_EQ(cell[2], 0.75);
    }
  }
  const std::vector<std::uint32_t> flipped = dump(run + Words{"--seed", "8"});
  for (const std::vector<double>& cell : render_csv(run + Words{"--picture", "avalanche"})) {
    double changes = 0;
    for (std::size_t at = 0; at < words.size(); ++at)
      changes += (words[at] ^ (cell[0] == 3 ? flipped[at] : words[at ^ 2])) >> static_cast<int>(cell[1]) & 1;
    if (cell[0] == 3 || cell[0] == 65) {
      ASSERT_DOUBLE_EQ(cell[2], changes / 4000);
    }
  }
}

TEST_P(MorePictures, PiAndDiffusionShowTheConsequences) {
  EXPECT_NEAR(render_csv({"seed-plus-thread", "--picture", "pi", "--part", "summary", "--threads", "2^20",
                          "--draws", "2"})
                  .at(0)[2],
              3.16192, 1e-5);
  EXPECT_EQ(render_csv({"correct", "--picture", "pi", "--part", "summary", "--streams", "restart",
                        "--launches", "7"})
                .size(),
            7);
  const auto spread = [&](const std::string& kernel) {
    const std::vector<double> last =
        render_csv({kernel, "--picture", "diffusion", "--part", "summary", "--launches", "25"}).back();
    return last[1] / last[2];
  };
  for (const char* sound : {"correct", "correct-normal", "rejection"})
    EXPECT_NEAR(spread(sound), 1, 0.05) << sound;
  EXPECT_NEAR(spread("state-not-saved"), 5, 0.25);
  EXPECT_NEAR(spread("reused-seed"), 0, 1e-5);
}

}  // namespace
}  // namespace rngscope::tests
