#include <fmt/format.h>

#include <array>
#include <random>

#include "base/diff.hpp"
#include "base/folders.hpp"
#include "base/text.hpp"
#include "support/sampling.hpp"
#include "support/sandbox.hpp"

namespace rngscope::tests {
namespace {

using ::testing::ContainsRegex;
using ::testing::ElementsAre;

class OwnKernel : public OnBackend {
 protected:
  std::string failure_of(const std::string& text) const {
    write("mine.cu", text);
    const Outcome outcome = rngscope({"dump", "mine.cu", "--threads", "64", "--draws", "4"});
    EXPECT_EQ(outcome.status, 2);
    return std::string(split(trim(outcome.err), '\n').back());
  }
};
ON_BOTH_BACKENDS(OwnKernel);

TEST_P(OwnKernel, FilesAsPeopleSaveThemRunLikeCleanOnes) {
  const std::string clean =
      replaced(load_kernel("modulo").text, "word % launch.range;", "word % launch.range;  // größer ✓");
  const Words small{"--threads", "100", "--draws", "3"};
  const std::vector<std::uint32_t> expected = dump(Words{"modulo"} + small);
  for (const std::string& text :
       {replaced(clean, "\n", "\r\n"), "// For rngscope.\n/* A licence. */\n\n" + clean,
        replaced(clean, "#include <rngscope.cuh>",
                 "#include <iostream>\n#include <random>\n#include <rngscope.cuh>"),
        "\xEF\xBB\xBF" + clean, replaced(clean, "  ", "\t"),
        replaced(clean, "größer ✓",
                 "gr\xF6\xDF"
                 "er"),
        std::string(trim(clean))}) {
    EXPECT_EQ(dump(Words{write("a földer/$(touch x); 'k\".cu", text)} + small), expected);
  }
  EXPECT_FALSE(std::filesystem::exists(path("x")));
}

TEST_P(OwnKernel, ItsOwnHeadersAreFoundAndFollowed) {
  write("mine.cu",
        kernel_with("out(id, draw) = answer();", "Bits", "#include <stdint.h>\n#include \"lib/answer.h\""));
  for (const std::uint32_t answer : {41, 42}) {
    write("lib/answer.h", fmt::format("__device__ uint32_t answer() {{ return {}; }}", answer));
    EXPECT_THAT(dump({"mine.cu", "--threads", "1", "--draws", "1"}), ElementsAre(answer));
  }
}

TEST_P(OwnKernel, SharedMemoryBarriersConstantsAndAtomicsWork) {
  const Kernel kernel = kernel_from(kernel_with(R"(
    __shared__ unsigned tile[96], total;
    if (threadIdx.x == 0) total = 0;
    tile[threadIdx.x] = id * scale[draw];
    __syncthreads();
    atomicAdd(&total, threadIdx.x);
    unsigned mirrored = tile[blockDim.x - 1 - threadIdx.x];
    __syncthreads();
    out(id, draw) = mirrored + total + __shfl_xor_sync(~0U, id, 1);
    __syncthreads();)",
                                                "Bits", "__constant__ unsigned scale[2] = {3, 5};"));
  const auto words = sample(kernel, GetParam(), {.threads = 96 * 40, .block = 96, .draws = 2});
  for (std::uint32_t at = 0; at < words.size(); ++at) {
    const std::uint32_t id = at % (96 * 40);
    ASSERT_EQ(words[at], (id / 96 * 96 + 95 - id % 96) * (at == id ? 3 : 5) + 95 * 48 + (id ^ 1)) << at;
  }
}

TEST_P(OwnKernel, IntrinsicsGiveTheDocumentedValues) {
  const Kernel kernel = kernel_from(kernel_with(R"(
    unsigned x = launch.seed;
    unsigned values[] = {unsigned(__popc(x)), unsigned(__clz(x)), unsigned(__ffs(x)), __brev(x), __umulhi(x, x),
        __funnelshift_l(x, x, 8), __byte_perm(x, 0, 0x0123), min(x, 7U), __float2uint_rz(-1.5f * x), make_uint4(1, 2, 3, x).w,
        unsigned(1000 * normcdfinvf(0.975f)), unsigned(100.5f * rsqrtf(4)), unsigned(1000 * __expf(1)), unsigned(9.5f * cospif(2)),
        umin(x, 3), umax(x, 3), unsigned(fdividef(9, 2)), unsigned(__frcp_rn(0.125f)), unsigned(__double2float_rn(x)),
        unsigned(__hiloint2double(0x43300000, -2) - 0x1p52)};
    out(id, draw) = values[draw];)"));
  EXPECT_THAT(sample(kernel, GetParam(), {.seed = 0x12345678, .threads = 1, .draws = 20}),
              ElementsAre(13, 3, 4, 0x1e6a2c48, 0x014b66dc, 0x34567812, 0x78563412, 7, 0, 0x12345678, 1959,
                          50, 2718, 9, 3, 0x12345678, 4, 8, 0x12345680, 0xfffffffe));
}

TEST_P(OwnKernel, AWarpReadsOneValueOfAClockThatMovesOn) {
  for (const char* clock : {"clock()", "clock64()"}) {
    const Kernel kernel = kernel_from(kernel_with(fmt::format("out(id, draw) = unsigned({});", clock)));
    const auto read = [&] { return sample(kernel, GetParam(), {.threads = 64, .draws = 2}, 2); };
    const std::vector<std::uint32_t> ticks = read();
    for (std::size_t at = 0; at < ticks.size(); ++at)
      ASSERT_EQ(ticks[at], ticks[at / 32 * 32]) << clock << at;
    EXPECT_NE(ticks[0], ticks[64]) << clock;
    EXPECT_NE(ticks[0], ticks[128]) << clock;
    if (!on_gpu()) {
      EXPECT_EQ(read(), ticks) << clock;
    }
  }
}

TEST_P(OwnKernel, ItsHeadersMayIncludeTheStandardLibrary) {
  write(
      "common.h",
      "#include <iostream>\n#include <time.h>\n#include <vector>\n__device__ unsigned seven() { return 7; }");
  write("mine.cu", kernel_with("out(id, draw) = seven() + 0 * clock();", "Bits", "#include \"common.h\""));
  EXPECT_THAT(dump({"mine.cu", "--threads", "1", "--draws", "1"}), ElementsAre(7));
}

TEST_P(OwnKernel, ThrustsGeneratorsRun) {
  write("mine.cu", kernel_with("thrust::minstd_rand engine; engine.discard(9999); out(id, draw) = engine();",
                               "Bits", "#include <thrust/random.h>"));
  // The C++ standard gives this as the engine's 10,000th number.
  EXPECT_THAT(dump({"mine.cu", "--threads", "1", "--draws", "1"}), ElementsAre(399268537));
}

TEST_P(OwnKernel, AMissedContractShowsTheSignature) {
  const std::string correct = load_kernel("correct").text;
  EXPECT_THAT(failure_of("__global__ void kernel(float* out) {}"),
              HasSubstr("void generate(State* states, Uniform out, Launch launch)"));
  EXPECT_THAT(failure_of(replaced(correct, "Uniform out", "float** p, Uniform out")),
              HasSubstr("needs __global__ void generate("));
  EXPECT_THAT(failure_of(replaced(correct, "setup(State* states,", "setup(State* states, int n,")),
              HasSubstr("setup must be"));
  EXPECT_THAT(failure_of(replaced(correct, "void setup", "void set_up")), HasSubstr("a cuRAND state needs"));
  EXPECT_THAT(
      failure_of(
          "struct State { int n; CurandState rng; };\n__global__ void generate(State*, Bits, Launch) {}"),
      HasSubstr("a cuRAND state needs"));
  EXPECT_THAT(failure_of(kernel_with("out(id, draw) = 0.5f;")),
              HasSubstr("mine.cu:6: Bits and Integers take whole numbers"));
}

TEST_P(OwnKernel, MistakesAreReportedWithTheirLines) {
  EXPECT_THAT(failure_of(kernel_with("out(id, draw) = missing;")), ContainsRegex("mine.cu:6: .*missing"));
  EXPECT_THAT(failure_of("/* rngscope\ntitle = 'a'\ntitel = 'b'\n*/\n"),
              HasSubstr("mine.cu:3: unknown key 'titel'"));
  EXPECT_THAT(failure_of("/* rngscope\n[defaults]\nthreads = 0\n*/\n"),
              HasSubstr("mine.cu:3: threads must be"));
  EXPECT_THAT(failure_of("#include <rngscope.cuh>\n/* rngscope\ntitle = 'a'\n*/\n"),
              HasSubstr("mine.cu:2: put the settings"));
  EXPECT_THAT(failure_of("/* rngscope\ndefaults.threads = 2^12\n*/\n"),
              ContainsRegex("mine.cu:2: .*straight quotes"));
  EXPECT_THAT(failure_of(kernel_with("std::vector<int> all;", "Bits", "#include <vector>")),
              ContainsRegex("mine.cu:6: .*standard library"));
  EXPECT_THAT(failure_of(kernel_with("out(id, draw) = rand();")),
              HasSubstr("mine.cu:6: a kernel cannot call the host's rand()"));
}

TEST_P(OwnKernel, WhatTheCpuCannotRunIsNamed) {
  for (const auto& [statement, name] :
       {std::pair{"unsigned x = __ballot_sync(~0U, 1);", "__ballot_sync"},
        {R"(unsigned x; asm("mov.u32 %0, %%laneid;" : "=r"(x));)", "inline PTX"}}) {
    const std::string text = kernel_with(fmt::format("{} out(id, draw) = x;", statement));
    if (on_gpu()) {
      EXPECT_NE(sample(kernel_from(text), GetParam(), {.threads = 32, .draws = 1}).back(), 0);
    } else {
      EXPECT_THAT(failure_of(text), HasSubstr(fmt::format("the CPU back end cannot run {}", name)));
    }
  }
}

TEST_P(OwnKernel, AWildPointerIsReported) {
  for (const char* use : {"*(volatile int*)launch.seed = 1;", "out(id, draw) = *(int*)(launch.seed << 4);",
                          "atomicAdd((int*)(launch.seed << 4), 1);", "table[launch.seed << 30] = 1;"}) {
    EXPECT_THAT(failure_of(kernel_with(fmt::format("if (id == 37) {}", use), "Bits",
                                       "__device__ volatile int table[9];")),
                ContainsRegex("mine.cu:6: thread 37 .*used a wild pointer"))
        << use;
  }
}

TEST_P(OwnKernel, AFailedAssertionIsReported) {
  EXPECT_THAT(failure_of(kernel_with("assert(id != 37); out(id, draw) = 0;")),
              ContainsRegex("mine.cu:6: thread 37 .*failed an assertion"));
}

TEST_P(OwnKernel, WhatWasPrintedBeforeAFailureIsShown) {
  const auto printed_before = [&](std::string_view failure) {
    write("mine.cu", kernel_with(fmt::format(R"(printf("so far\n"); {})", failure)));
    return rngscope({"dump", "mine.cu", "--threads", "1", "--draws", "1"}).err;
  };
  EXPECT_THAT(printed_before("out(1, 0) = 0;"), ContainsRegex("^so far\nrngscope: .*outside threads"));
  EXPECT_THAT(printed_before("*(volatile int*)launch.seed = 1;"),
              ContainsRegex("^so far\nrngscope: .*wild pointer"));
}

TEST_P(OwnKernel, AWriteOutsideOutIsReported) {
  EXPECT_THAT(failure_of(kernel_with("out(id, id == 9 ? draw + 1 : draw) = 0;")),
              HasSubstr("out(9, 4), outside threads 0 to 63 and draws 0 to 3"));
  EXPECT_THAT(failure_of(kernel_with("out(int(id) - 1, 0) = 0;")), HasSubstr("out(-1, 0)"));
}

TEST_P(OwnKernel, ADivisionByZeroIsReported) {
  EXPECT_THAT(
      failure_of(kernel_with("out(id, draw) = launch.range % (id - 5);")),
      HasSubstr(on_gpu() ? "thread 5 divided by zero" : "mine.cu:6: thread 5 of generate divided by zero"));
}

TEST_P(OwnKernel, ALoopThatDoesNotEndIsStopped) {
  // Some ten seconds, and not for ever: a GPU may be shared.
  const char* const loop =
      on_gpu() ? "for (long long start = clock64(); id + draw == 0 && clock64() - start < 15000000000;) {}"
               : "for (volatile unsigned word = 1; id == 3 && word != 0;) word = word * 3;";
  EXPECT_THAT(
      failure_of(kernel_with(fmt::format("{}\nout(id, draw) = 0;", loop))),
      HasSubstr(on_gpu() ? "still running on the GPU" : "mine.cu:6: thread 3 of generate was still running"));
  EXPECT_THAT(refusal({"check", "mine.cu"}), HasSubstr("still running"));
}

TEST_P(OwnKernel, AFloodOfPrintfIsStoppedAndALittleIsShown) {
  write("mine.cu", kernel_with(R"(printf("thread %u draw %u of a flood\n", id, draw); out(id, draw) = 7;)"));
  const Outcome little = rngscope({"dump", "mine.cu", "--threads", "1", "--draws", "1"});
  EXPECT_EQ(little.out, std::string("\7\0\0\0", 4));
  EXPECT_EQ(little.err, "thread 0 draw 0 of a flood\n");
  const Outcome flood = rngscope({"dump", "mine.cu", "--launches", "50", "-o", "flood.npy"});
  EXPECT_EQ(flood.status, 2);
  EXPECT_THAT(flood.err, HasSubstr("flood of printf"));
  EXPECT_LT(flood.err.size(), 5000);
  EXPECT_FALSE(std::filesystem::exists(path("flood.npy")));
}

TEST_P(OwnKernel, ASceneRunsNoFileWithoutAgreement) {
  write("from a friend/k.cu", kernel_with("out(id, draw) = 9;"));
  write("from a friend/s.toml", "kernel = 'k.cu'\nthreads = 1\ndraws = 1");
  EXPECT_THAT(refusal({"dump", "from a friend/s.toml"}), HasSubstr("--trust"));
  EXPECT_THAT(dump({"from a friend/s.toml", "--trust"}), ElementsAre(9));
}

TEST_P(OwnKernel, NoCommandWritesOverItsInput) {
  const std::string text = kernel_with("out(id, draw) = 9;", "Bits", "#include \"helper\"");
  write("k.cu", text);
  write("helper", "");
  write("s.toml", "kernel = 'k.cu'");
  for (const char* command : {"dump", "export"}) {
    for (const char* input : {"k.cu", "helper", "s.toml"})
      EXPECT_THAT(refusal({command, "s.toml", "--trust", "-o", input}), HasSubstr("is an input"));
  }
  EXPECT_THAT(refusal({"dump", "correct", "-o", "k.cu"}), HasSubstr(".npy"));
  EXPECT_EQ(read("k.cu"), text);
}

TEST_P(OwnKernel, TemplatesRun) {
  for (const char* output : {"Bits", "Uniform", "Integers", "Normal", "Reals"}) {
    EXPECT_EQ(dump({resource_folder() / "assets/templates" / (std::string(output) + ".cu"), "--threads", "8"})
                  .size(),
              8 * 64);
  }
}

TEST_P(OwnKernel, AnExportedProgramWritesWhatDumpDoes) {
  const Path nvcc = environment_or("RNGSCOPE_NVCC", NVCC);
  for (const char* kernel : {"modulo", "philox-stateless", "clock-seed"}) {
    const Words run{kernel, "--threads",   "300",      "--draws", "5",   "--launches",
                    "62",   "--generator", "mrg32k3a", "--seed",  "2^63"};
    output(Words{"export", "-o", "program.cu"} + run);
    const Outcome built = execute(
        {nvcc, "-ccbin", environment_or("RNGSCOPE_NVCC_HOST", HOST_COMPILER), "-o", "program", "program.cu"});
    ASSERT_EQ(built.status, 0) << built.err;
    if (!on_gpu()) return;  // Without a GPU it can only be built.
    EXPECT_TRUE(execute({path("program")}).out == output(Words{"dump"} + run)) << kernel;
  }
}

TEST(Diff, KeepsBothTextsAndMarksOnlyWhatDiffers) {
  std::mt19937 random(3);
  for (int trial = 0; trial < 300; ++trial) {
    std::string before = "start";
    std::string after = "start";
    int edits = 0;
    for (int line = 0; line < 12; ++line) {
      const std::string text = fmt::format("\n{}", random() % 4);
      const auto fate = random() % 5;
      if (fate != 0) before += text;
      if (fate != 1) after += text;
      edits += fate < 2 ? 1 : 0;
    }
    std::array<std::string, 2> rebuilt;
    for (const auto& [change, text] : diff_lines(before, after)) {
      if (change != DiffLine::Change::added) rebuilt[0] += text + "\n";
      if (change != DiffLine::Change::removed) rebuilt[1] += text + "\n";
      edits -= change != DiffLine::Change::kept ? 1 : 0;
    }
    ASSERT_THAT(rebuilt, ElementsAre(before + "\n", after + "\n"));
    ASSERT_GE(edits, 0);
  }
}

}  // namespace
}  // namespace rngscope::tests
