#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <sstream>

#include "base/text.hpp"
#include "rngscope/mix.hpp"
#include "support/sampling.hpp"
#include "support/sandbox.hpp"

namespace rngscope::tests {
namespace {

using ::testing::ElementsAre;
using ::testing::ElementsAreArray;

class KnownAnswers : public OnBackend {
 protected:
  // Runs a built-in kernel's device functions under a `generate` of the test's own.
  static std::vector<std::uint32_t> run_with(const std::string& name, const std::string& statements,
                                             std::uint32_t draws) {
    const std::string text = load_kernel(name).text;
    const std::string generate = "__global__ void generate(Bits out, Launch launch) {" + statements + "}";
    return sample(kernel_from(text.substr(0, text.find("__global__")) + generate), GetParam(),
                  {.threads = 1, .draws = draws});
  }
};
ON_BOTH_BACKENDS(KnownAnswers);

TEST_P(KnownAnswers, CurandGivesTheH100sNumbers) {
  // Subsequence and offset arrive in halves, as parameters are 32 bits wide.
  std::string header = "/* rngscope\n";
  for (const char* name : {"sub_high", "sub_low", "offset_high", "offset_low"}) {
    header += fmt::format("parameters.{} = {{ default = 0, min = 0, max = 2000000000 }}\n", name);
  }
  const Kernel kernel = kernel_from(header + R"(*/
    __global__ void generate(Bits out, Launch launch) {
      CurandState a;
      curand_init(launch.seed, (1ULL << 30) * parameters.sub_high + parameters.sub_low,
                  (1ULL << 30) * parameters.offset_high + parameters.offset_low, &a);
      CurandState b = a, c = a;
      for (int i = 0; i < 4; ++i) out(0, i) = curand(&a);
      for (int i = 4; i < 6; ++i) out(0, i) = __float_as_uint(curand_uniform(&b));
      for (int i = 6; i < 8; ++i) out(0, i) = __float_as_uint(curand_normal(&c));
    })");
  std::istringstream table(read_text(checkout() / "tests/data/curand-known-answers.tsv"));
  int rows = 0;
  for (std::string line; std::getline(table, line);) {
    if (line.starts_with('#') || line.starts_with("generator")) continue;
    SCOPED_TRACE(line);
    std::istringstream fields(line);
    std::string generator;
    std::uint64_t subsequence = 0;
    std::uint64_t offset = 0;
    RunSettings run{.threads = 1, .draws = 8};
    fields >> generator >> run.seed >> subsequence >> offset;
    run.generator =
        static_cast<Generator>(std::ranges::find(generator_names, generator) - generator_names.begin());
    run.parameters = {{"sub_high", std::to_string(subsequence >> 30)},
                      {"sub_low", std::to_string(subsequence % (1 << 30))},
                      {"offset_high", std::to_string(offset >> 30)},
                      {"offset_low", std::to_string(offset % (1 << 30))}};
    const std::vector<std::uint32_t> words = sample(kernel, GetParam(), run);
    for (int at = 0; at < 4; ++at) {
      std::uint32_t expected = 0;
      fields >> std::hex >> expected;
      EXPECT_EQ(words[at], expected);
    }
    for (int at = 4; at < 8; ++at) {
      float expected = 0;
      fields >> expected;
      EXPECT_NEAR(std::bit_cast<float>(words[at]), expected, at < 6 ? 0 : 3e-6);
    }
    ++rows;
  }
  EXPECT_EQ(rows, 21);
}

TEST_P(KnownAnswers, DumpRunsThreadFastestThenDrawThenLaunch) {
  EXPECT_THAT(dump({"correct-bits", "--threads", "2", "--draws", "2", "--launches", "2"}),
              ElementsAre(0x253d5e15, 0xd1f7605a, 0x6f558604, 0xed29ae49, 0xdee6daf2, 0x83030ed9, 0x7485b394,
                          0x899fbaf4));
}

TEST_P(KnownAnswers, WangHashDigitsLookFine) {
  std::vector<int> digits(10);
  for (const std::uint32_t digit : dump({"wang-hash"})) ++digits.at(digit);
  EXPECT_THAT(digits, ElementsAre(90, 96, 97, 113, 114, 105, 91, 88, 99, 107));
  EXPECT_THAT(output({"render", "wang-hash", "--picture", "histogram", "-o", "h.csv"}),
              HasSubstr("7.90 on 9 d.f., p = 0.544"));
}

TEST_P(KnownAnswers, XorwowWithSeedPlusThreadMissesPi) {
  const auto estimate = [&](const std::string& kernel) {
    const std::vector<std::uint32_t> words = dump({kernel, "--threads", "2^20", "--draws", "2"});
    double inside = 0;
    for (std::size_t thread = 0; thread < 1 << 20; ++thread) {
      inside += std::hypot(words[thread], words[thread + (1 << 20)]) <= 0x1p32 ? 1 : 0;
    }
    return inside / (1 << 18);
  };
  EXPECT_NEAR(estimate("seed-plus-thread"), 3.16192, 1e-5);
  EXPECT_NEAR(estimate("correct-bits"), 3.13990, 1e-5);
}

TEST_P(KnownAnswers, CounterHashesNeverRepeat) {
  for (const char* hash : {"hash=wang", "hash=pcg", "hash=lowbias32", "hash=triple32"}) {
    std::vector<std::uint32_t> words =
        dump({"counter-hash", "--set", hash, "--draws", "32", "--launches", "2"});
    std::ranges::sort(words);
    EXPECT_EQ(words.size(), 1 << 20);
    EXPECT_EQ(std::ranges::adjacent_find(words), words.end()) << hash;
  }
}

TEST_P(KnownAnswers, Md5MatchesRfc1321) {
  EXPECT_THAT(run_with("md5-hash",
                       "unsigned m[16] = {0x80636261}, h[4]; m[14] = 24; md5(m, h);"
                       "for (int i = 0; i < 4; ++i) out(0, i) = __byte_perm(h[i], 0, 0x0123);",
                       4),
              ElementsAre(0x90015098, 0x3cd24fb0, 0xd6963f7d, 0x28e17f72));
}

TEST_P(KnownAnswers, Sha1MatchesFips180) {
  EXPECT_THAT(run_with("sha1-hash",
                       "unsigned m[16] = {0x61626380}, h[5]; m[15] = 24; sha1(m, h);"
                       "for (int i = 0; i < 5; ++i) out(0, i) = h[i];",
                       5),
              ElementsAre(0xa9993e36, 0x4706816a, 0xba3e2571, 0x7850c26c, 0x9cd0d89d));
}

TEST_P(KnownAnswers, MersenneTwisterMatchesItsAuthorsOutput) {
  const auto words = run_with("mersenne-twister",
                              "State s{}; unsigned key[4] = {0x123, 0x234, 0x345, 0x456};"
                              "seed(s.words, key, 4); for (int i = 0; i < 1000; ++i) out(0, i) = next(s);",
                              1000);
  EXPECT_THAT(std::span(words).first(3), ElementsAre(1067595299, 955945823, 477289528));
  EXPECT_EQ(words.back(), 3460025646U);
}

// Its paper publishes a recurrence and no outputs, so this follows the recurrence.
TEST_P(KnownAnswers, XorShift7FollowsItsRecurrence) {
  std::vector<std::uint32_t> v{1, 2, 3, 4, 5, 6, 7, 8};
  const auto left = [](std::uint32_t x, int by) { return x ^ x << by; };
  const auto right = [](std::uint32_t x, int by) { return x ^ x >> by; };
  for (std::size_t i = 8; i < 108; ++i) {
    v.push_back(left(left(v[i - 1], 13), 9) ^ left(v[i - 4], 7) ^ right(v[i - 5], 3) ^ right(v[i - 7], 10) ^
                left(right(v[i - 8], 7), 24));
  }
  EXPECT_THAT(
      run_with(
          "stream-id",
          "unsigned x[8] = {1, 2, 3, 4, 5, 6, 7, 8}; for (int i = 0; i < 100; ++i) out(0, i) = xorshift7(x);",
          100),
      ElementsAreArray(v.begin() + 8, v.end()));
}

TEST_P(KnownAnswers, LcgMatchesNumericalRecipes) {
  EXPECT_THAT(dump({"lcg-seed-plus-thread", "--seed", "0", "--threads", "1", "--draws", "4"}),
              ElementsAre(0x3c6ef35f, 0x47502932, 0xd1ccf6e9, 0xaaf95334));
}

TEST_P(KnownAnswers, SharedStateShowsItsRace) {
  const Outcome outcome = rngscope({"dump", "shared-state", "--threads", "64", "--draws", "1"});
  ASSERT_EQ(outcome.out.size(), 64 * 4);
  EXPECT_EQ(outcome.out.substr(0, 4), outcome.out.substr(4, 4));
  EXPECT_EQ(outcome.err.find("one possible schedule") != std::string::npos, !on_gpu());
}

TEST_P(KnownAnswers, TheShortCutThroughSetUpChangesNoState) {
  for (std::uint64_t trial = 0; trial < 12; ++trial) {
    RunSettings run{.generator = static_cast<Generator>(trial % 2),
                    .seed = mix(trial),
                    .threads = static_cast<std::uint32_t>(1 + mix(~trial) % 1500),
                    .draws = 7};
    const Kernel kernel =
        load_kernel(std::array{"correct-bits", "setup-in-every-launch", "offset-as-thread"}[trial / 4]);
    const std::vector<std::uint32_t> quick = sample(kernel, GetParam(), run, 2);
    run.timed = true;
    EXPECT_TRUE(quick == sample(kernel, GetParam(), run, 2)) << trial;
  }
}

using BothBackends = OnGpu;

TEST_F(BothBackends, GiveIdenticalWords) {
  for (const Kernel& kernel : built_in_kernels()) {
    if (kernel.name == "shared-state") continue;
    for (std::size_t generator = 0; generator < (kernel.follows_generator() ? 3 : 1); ++generator) {
      SCOPED_TRACE(fmt::format("{} with {}", kernel.name, generator_names[generator]));
      const RunSettings run{.generator = static_cast<Generator>(generator),
                            .seed = mix(generator),
                            .threads = 3000,
                            .draws = 37};
      const auto cpu = sample(kernel, Backend::cpu, run, 3);
      const auto gpu = sample(kernel, Backend::cuda, run, 3);
      if (kernel.name != "correct-normal") {
        EXPECT_TRUE(cpu == gpu);
        continue;
      }
      for (std::size_t at = 0; at < cpu.size(); ++at)
        ASSERT_NEAR(std::bit_cast<float>(cpu[at]), std::bit_cast<float>(gpu[at]), 1e-5);
    }
  }
}

// A GPU takes short cuts through a large launch. The modulo leaves some cells crowded and some not.
TEST_F(BothBackends, TallyALargeLaunchAlike) {
  for (const Words& scene : {Words{"correct", "--picture", "scatter", "--bins", "256"},
                             {"correct", "--picture", "histogram"},
                             {"correct", "--picture", "correlation", "--axes", "threads"},
                             {"modulo", "--picture", "scatter", "--range", "50", "--set", "bits=6"}}) {
    const Words large = scene + Words{"--threads", "70004", "--draws", "1000", "--launches", "3"};
    const auto gpu = render_csv(large + Words{"--backend", "cuda"});
    const auto cpu = render_csv(large + Words{"--backend", "cpu"});
    ASSERT_EQ(gpu.size(), cpu.size());
    for (std::size_t row = 0; row < cpu.size(); ++row) {
      if (!std::isnan(cpu[row][2])) {
        ASSERT_NEAR(gpu[row][2], cpu[row][2], 1e-8) << scene[2] << ", row " << row;
      }
    }
  }
}

}  // namespace
}  // namespace rngscope::tests
