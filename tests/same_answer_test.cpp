// One kernel has one answer, whatever the back end, the cores or the load. The CPU is held to what an H100
// gave.
#include <fmt/ranges.h>

#include <boost/crc.hpp>

#include "base/text.hpp"
#include "support/sampling.hpp"
#include "support/sandbox.hpp"

namespace rngscope::tests {
namespace {

std::vector<Words> recorded_rows(const std::string& name) {
  const std::string text = read_text(test_data(name));
  std::vector<Words> rows;
  for (const std::string_view line : split(trim(text), '\n')) {
    const std::vector<std::string_view> cells = split(line, '\t');
    if (!line.starts_with('#')) rows.emplace_back(cells.begin(), cells.end());
  }
  return rows;
}

using SameAnswer = OnBackend;
ON_BOTH_BACKENDS(SameAnswer);

using Expressions = Sandbox;

TEST_F(Expressions, HaveOnTheCpuTheValuesThatAnH100Gave) {
  constexpr std::uint32_t threads = 64;
  constexpr std::uint32_t in_a_kernel = 500;
  const std::vector<Words> rows = recorded_rows("expressions-h100.tsv");
  ASSERT_EQ(rows.size(), 8 * in_a_kernel);
  for (std::size_t first = 0; first < rows.size(); first += in_a_kernel) {
    std::string cases;
    for (std::size_t at = 0; at < in_a_kernel; ++at)
      cases += fmt::format("case {}: out(id, draw) = word({}); break;\n", at, rows[first + at][1]);
    const Kernel kernel = kernel_from(replaced(read_text(test_data("expressions.cu.in")), "@CASES@", cases));
    const std::vector<std::uint32_t> words =
        sample(kernel, Backend::cpu, {.threads = threads, .draws = in_a_kernel});
    for (std::size_t at = 0; at < in_a_kernel; ++at) {
      boost::crc_32_type answers;
      answers.process_bytes(&words[at * threads], threads * sizeof words[0]);
      EXPECT_EQ(std::to_string(answers.checksum()), rows[first + at][0]) << rows[first + at][1];
    }
  }
}

TEST_P(SameAnswer, EveryKernelHasTheFindingsThatAnH100Gave) {
  const std::vector<Words> rows = recorded_rows("findings-h100.tsv");
  ASSERT_GT(rows.size(), built_in_kernels().size());
  for (const Words& row : rows) {
    const nlohmann::json found = report({names_a_file(row[0]) ? test_data(row[0]) : row[0]});
    Words findings;
    for (const auto& one : found["findings"]) findings.push_back(first_of({{"findings", {one}}}));
    EXPECT_EQ(found["samples"].dump(), row[1]) << row[0];
    EXPECT_EQ(findings.empty() ? "none" : fmt::to_string(fmt::join(findings, " ")), row[2]) << row[0];
  }
}

// Without this, a fault on the GPU could be recorded as the right answer.
TEST(RecordedFindings, AreTheRightOnes) {
  std::map<std::string, std::string> first;
  for (const Words& row : recorded_rows("findings-h100.tsv")) {
    first[row[0]] = row[2].substr(0, row[2].find('/'));
    EXPECT_TRUE(!row[0].starts_with("sound/") || row[2] == "none") << row[0];
  }
  for (const auto& [name, id] : {std::pair{"negative-to-unsigned", "biased"},
                                 {"short-pi", "biased"},
                                 {"full-width-mask", "none"},
                                 {"own-rand", "none"},
                                 {"argument-order", "none"}}) {
    EXPECT_EQ(first[fmt::format("kernels/{}.cu", name)], id) << name;
  }
}

TEST_P(SameAnswer, ArgumentsAreEvaluatedFromLeftToRight) {
  const Words small{"--threads", "8", "--draws", "6"};
  EXPECT_EQ(dump(Words{test_data("kernels/argument-order.cu")} + small), dump(Words{"correct"} + small));
}

TEST_P(SameAnswer, AGridOfThreeDimensionsHoldsEachThreadOnce) {
  const Kernel kernel = kernel_from(R"(__global__ void generate(Bits out, Launch) {
    unsigned block = (blockIdx.z * gridDim.y + blockIdx.y) * gridDim.x + blockIdx.x;
    unsigned id = ((block * blockDim.z + threadIdx.z) * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;
    out(id, 0) = blockDim.z > 1 && gridDim.z > 1 ? id : 0;
  })");
  const std::vector<std::uint32_t> ids =
      sample(kernel, GetParam(), {.threads = 4096, .dimensions = 3, .draws = 1});
  for (std::uint32_t id = 0; id < ids.size(); ++id) ASSERT_EQ(ids[id], id);
}

using OnTheCpu = Sandbox;

TEST_F(OnTheCpu, AConstantShiftThatGpusDoNotDefineStopsWithItsLine) {
  write("mine.cu", kernel_with("int bits = 32; out(id, draw) = (id + 1) << bits;"));
  EXPECT_THAT(refusal({"dump", "mine.cu", "--backend", "cpu"}),
              ::testing::ContainsRegex("mine.cu:6: .*shift"));
}

TEST_F(OnTheCpu, OneCoreGivesTheSameReportAsAll) {
  for (const Words& kernel : {Words{test_data("kernels/clock-plus-thread.cu"), "--threads", "512", "--draws",
                                    "2", "--launches", "30"},
                              Words{test_data("kernels/short-pi.cu")}, Words{"shared-state"}}) {
    const Words check = Words{rngscope_program(), "check", "--json", "--backend", "cpu"} + kernel;
    const Outcome on_all = execute(check);
    EXPECT_EQ(on_all.status, 1) << kernel[0] << on_all.err;
    EXPECT_EQ(execute(Words{"taskset", "--cpu-list", std::to_string(sched_getcpu())} + check).out,
              on_all.out);
  }
}

using ShortLaunches = OnGpu;

TEST_F(ShortLaunches, SlicesChangeNoSample) {
  for (const std::string& kernel : {std::string("correct"), test_data("sound/poisson.cu")}) {
    const Words run{"dump", kernel, "--threads", "2^18", "--draws", "3", "--launches", "2"};
    EXPECT_TRUE(rngscope(run, {{"RNGSCOPE_MAX_LAUNCH_SECONDS", "1e-6"}}).out == output(run)) << kernel;
  }
}

TEST_F(ShortLaunches, ACheckThatCannotBeSlicedMovesToTheCpuWithTheSameVerdict) {
  EXPECT_EQ(report({"modulo"}, {{"RNGSCOPE_MAX_LAUNCH_SECONDS", "1e-6"}}), report({"modulo"}));
  EXPECT_THAT(rngscope({"bench", "--study", "map"}, {{"RNGSCOPE_MAX_LAUNCH_SECONDS", "1e-6"}}).err,
              HasSubstr("some rows were left out"));
}

}  // namespace
}  // namespace rngscope::tests
