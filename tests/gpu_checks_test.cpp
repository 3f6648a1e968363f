// The checks that users' kernels get on a GPU must catch each slip, and nothing that is sound.
#include <fmt/format.h>

#include "base/error.hpp"
#include "engine/compiler.hpp"
#include "support/sampling.hpp"
#include "support/sandbox.hpp"

namespace rngscope::tests {
namespace {

using ::testing::ElementsAre;
using ::testing::ThrowsMessage;

// Reads one element of each kind of array. The seed moves thread 37's index, and `range` picks the array.
const char* const arrays_kernel = R"(#include <rngscope.cuh>
struct State { unsigned word; };
__device__ unsigned size[64];
__constant__ unsigned start[64] = {1};
__global__ void generate(State* states, Bits out, Launch launch) {
  int id = threadIdx.x, at = id == 37 ? int(launch.seed) : id;
  __shared__ unsigned tile[64];
  unsigned own[64];
  for (int i = 0; i < 64; ++i) own[i] = id * i;
  tile[id] = size[id] = id;
  __syncthreads();
  if (launch.range == 2) out(id, 0) = size[at];
  if (launch.range == 3) out(id, 0) = start[at];
  if (launch.range == 4) atomicAdd(&tile[at], 1);
  if (launch.range == 5) out(id, 0) = own[at];
  if (launch.range == 6) states[at < 64 ? at : at * 1000].word = 1;
  if (launch.range == 7) *(volatile short*)((char*)tile + 2 * (at & 63) + (at / 64 != 0 || at < 0)) = 1;
})";

// Pointers that pass through calls, tables, loops and choices, so that their origin is hard to follow.
const char* const pointers_kernel = R"(#include <rngscope.cuh>
struct State { unsigned words[3]; };
__device__ unsigned first[4] = {1, 2, 3, 4}, second[2] = {5, 6}, single = 7;
__device__ unsigned* volatile rows[2] = {first, second};
__constant__ unsigned fixed[4] = {8, 9, 10, 11};
__shared__ unsigned tile[64];
__device__ __noinline__ unsigned pick(const unsigned* from, unsigned at) { return from[at]; }
__device__ __noinline__ void put(Bits out, unsigned id, unsigned draw, unsigned value) { out(id, draw) = value; }
__global__ void generate(State* states, Bits out, Launch launch) {
  unsigned id = threadIdx.x, own[9], sum = 0;
  for (unsigned i = 0; i < 9; ++i) own[i] = id * i;
  tile[id] = 3 * id;
  states[id].words[id % 3] = id + 1;
  __syncthreads();
  for (const unsigned* word = first + launch.range % 4; word != first;) sum += *--word;
  const unsigned* either = id % 2 ? tile : id % 4 ? first : own;
  unsigned values[] = {sum, either[id % 4], rows[id % 2][1], pick(own, id % 9), pick(tile, 63 - id), pick(fixed, id % 4),
      pick(&single, 0), pick(states[id].words, id % 3), ((unsigned char*)first)[id % 16], tile[&first[id % 4] - rows[0]]};
  for (unsigned draw = 0; draw < launch.draws; ++draw) put(out, id, draw, values[draw]);
})";

const char* const heap_body = R"(
    volatile unsigned* word = (unsigned*)malloc(4);
    *word = id + 5;
    out(id, draw) = *word;
    free((void*)word);)";

using GpuChecks = OnGpu;

TEST_F(GpuChecks, CatchAnIndexJustOutsideEachKindOfArray) {
  const Kernel kernel = kernel_from(arrays_kernel);
  for (std::uint32_t array = 2; array <= 7; ++array) {
    const auto run = [&](std::int64_t index) {
      sample(kernel, Backend::cuda,
             {.seed = static_cast<std::uint64_t>(index), .threads = 64, .draws = 1, .range = array});
    };
    const std::string message = fmt::format(":{}: thread 37 used a wild pointer", 10 + array);
    for (const int inside : {0, 63}) EXPECT_NO_THROW(run(inside)) << array;
    for (const int outside : {-1, 64})
      EXPECT_THAT([&] { run(outside); }, ThrowsMessage<Error>(HasSubstr(message))) << array;
  }
}

TEST_F(GpuChecks, LetSoundPointersThrough) {
  const RunSettings run{.threads = 64, .draws = 10, .range = 3};
  EXPECT_EQ(sample(kernel_from(pointers_kernel), Backend::cuda, run),
            sample(kernel_from(pointers_kernel), Backend::cpu, run));
  EXPECT_THAT(sample(kernel_from(kernel_with(heap_body)), Backend::cuda, {.threads = 2, .draws = 1}),
              ElementsAre(5, 6));
}

TEST_F(GpuChecks, LetALoadedPointerBeSubtractedAndInlinePtxNameItsRegisters) {
  const Words small{"--backend", "cuda", "--threads", "64", "--draws"};
  EXPECT_EQ(dump(Words{test_data("kernels/pointer-difference.cu")} + small + Words{"1"}),
            std::vector<std::uint32_t>(64));
  EXPECT_EQ(dump(Words{test_data("kernels/inline-ptx-register.cu")} + small + Words{"3"}).back(), 63 * 2);
}

TEST_F(GpuChecks, ChangeNoBuiltInKernelsSamples) {
  for (const Kernel& kernel : built_in_kernels()) {
    for (const Generator generator : {Generator::xorwow, Generator::mrg32k3a, Generator::philox}) {
      // With one warp, even a race has one outcome.
      const RunSettings run{.generator = generator, .threads = 32, .draws = 9};
      EXPECT_EQ(sample(kernel_from(kernel.text), Backend::cuda, run), sample(kernel, Backend::cuda, run))
          << kernel.name;
    }
  }
}

TEST_F(GpuChecks, ComeBeforeTiming) {
  write("mine.cu", kernel_with("*(volatile int*)launch.seed = 1;"));
  EXPECT_THAT(refusal({"bench", "mine.cu", "--backend", "cuda"}), HasSubstr("mine.cu:6: thread"));
}

using CheckedCode = Sandbox;

TEST_F(CheckedCode, IsCompiledForGradingToo) {
  // A name of its own keeps it out of the cache.
  Kernel kernel =
      load_kernel(write("work.cu", kernel_with("out(id, draw) = id;", "Bits", "// " + path("").string())));
  kernel.graded = true;
  EXPECT_NO_THROW(compiled_module(kernel, Generator::xorwow, Target::cuda_checked));
}

TEST_F(CheckedCode, Assembles) {
  for (const std::string& text :
       {std::string(arrays_kernel), std::string(pointers_kernel), kernel_with(heap_body),
        kernel_with("assert(id); if (draw) __trap(); out(id, draw) = launch.seed % id;"),
        load_kernel(test_data("kernels/inline-ptx-register.cu")).text,
        load_kernel(test_data("kernels/pointer-difference.cu")).text, load_kernel("correct").text,
        load_kernel("mersenne-twister").text}) {
    EXPECT_NO_THROW(assembled_module(
        read_bytes(compiled_module(kernel_from(text), Generator::xorwow, Target::cuda_checked), 1 << 26), 90))
        << text;
  }
}

}  // namespace
}  // namespace rngscope::tests
