// Many kinds of fault, each as a change to a sound Philox kernel.
#include <fmt/format.h>

#include "support/sampling.hpp"
#include "support/sandbox.hpp"
#include "verdict/check.hpp"

namespace rngscope::tests {
namespace {

struct Variant {
  const char* name;
  const char* finding;  // "ID/AXIS", or "none".
  const char* output;
  const char* sample;
  const char* init = "launch.seed, id, used";
  std::uint32_t range = 10;
};

const std::vector<Variant> variants{
    {"OneTwinPair", "shared-stream/thread", "Uniform", "curand_uniform(&s)",
     "launch.seed, id == 40000 ? 77 : id, used"},
    {"SixteenBitId", "shared-stream/thread", "Normal", "curand_normal(&s)",
     "launch.seed, (unsigned short)id, 2 * used"},
    {"SumOfCoordinates", "shared-stream/thread", "Integers", "curand(&s) % launch.range",
     "launch.seed, blockIdx.x + threadIdx.x, used", 6},
    {"TwinCoins", "shared-stream/thread", "Integers", "curand(&s) & 1",
     "launch.seed, id == 300 ? 17 : id, used", 2},
    {"AMillionSeeds", "shared-stream/thread", "Uniform", "curand_uniform(&s)",
     "hash(id, 0, launch.seed) % 1000000, 0, used"},
    {"LaunchInAByte", "replay/launch", "Bits", "curand(&s)",
     "launch.seed, id, (unsigned char)launch.index * 1ULL * launch.draws"},
    {"SeedLosesItsLowBit", "replay/seed", "Uniform", "curand_uniform(&s)", "launch.seed | 1, id, used"},
    {"OffsetOneShort", "overlap/launch", "Uniform", "curand_uniform(&s)",
     "launch.seed, id, used - launch.index"},
    {"DieOffsetTwoShort", "overlap/launch", "Integers", "curand(&s) % launch.range",
     "launch.seed, id, used - 2 * launch.index", 6},
    {"ThousandApart", "overlap/thread", "Normal", "curand_normal(&s)",
     "launch.seed, launch.index, id * 1000ULL"},
    {"TenThousandApart", "overlap/launch", "Uniform", "curand_uniform(&s)",
     "launch.seed, 0, id * 10000ULL + used"},
    {"CopiedInMidStream", "overlap/thread", "Bits",
     "draw / 1000 == 2 && id == 9 ? hash(3, used + draw - 77, launch.seed) : hash(id, used + draw, "
     "launch.seed)"},
    {"LaunchAddedToId", "overlap/launch", "Bits", "curand(&s)", "launch.seed, id + launch.index, 0"},
    {"SeedAsOffset", "overlap/seed", "Uniform", "curand_uniform(&s)", "1, id, launch.seed + used"},
    {"StateCopiedInTheLoop", "overlap/draw", "Uniform", "[](auto copy) { return curand_uniform(&copy); }(s)"},
    {"OneThreadStuck", "overlap/draw", "Bits", "id == 0 ? 0 : curand(&s)"},
    {"SharedTopBit", "correlated/thread", "Bits",
     "(curand(&s) >> 1) | (hash(id % blockDim.x, used + draw, launch.seed) << 31)"},
    {"AntitheticNeighbours", "correlated/thread", "Normal", "(id % 2 ? -1 : 1) * curand_normal(&s)",
     "launch.seed, id / 2, 2 * used"},
    {"FirstDrawAlike", "correlated/thread", "Uniform",
     "draw == 3 ? fraction(hash(0, used, launch.seed) + id * 0x9e3779b9U) : curand_uniform(&s)"},
    {"SlightMemory", "correlated/draw", "Normal",
     "last = 0.02f * last + (draw ? 0.9998f : 1) * curand_normal(&s)", "launch.seed, id, 2 * used"},
    {"MemoryOfFourDraws", "correlated/draw", "Normal",
     "0.9988f * normal(id, used + draw + 4, launch.seed) + 0.05f * normal(id, used + draw, launch.seed)"},
    {"NeverTheSameTwice", "correlated/draw", "Integers",
     "word = (word + 1 + curand(&s) % (launch.range - 1)) % launch.range", "launch.seed, id, used", 100},
    {"NeverTheSameOfAThousand", "correlated/draw", "Integers",
     "word = (word + 1 + curand(&s) % (launch.range - 1)) % launch.range", "launch.seed, id, used", 1000},
    {"RarelyStale", "correlated/draw", "Uniform",
     "last = curand(&s) % 10000 || draw == 0 ? curand_uniform(&s) : last", "launch.seed, id, 2 * used"},
    {"SeedXoredOnAfter", "correlated/seed", "Bits", "curand(&s) ^ hash(0, 0, launch.seed)", "7, id, used"},
    {"SumOfTwelve", "biased/none", "Normal",
     "[&] { float x = -6; for (int i = 0; i < 12; ++i) x += curand_uniform(&s); return x; }()",
     "launch.seed, id, 12 * used"},
    {"ClampedTails", "biased/none", "Normal", "fminf(fmaxf(curand_normal(&s), -4.2f), 4.2f)",
     "launch.seed, id, 2 * used"},
    {"SixteenBitRadius", "biased/none", "Normal",
     "sqrtf(-2 * logf(((curand(&s) >> 16) + 1) / 65536.0f)) * cospif(2 * curand_uniform(&s))",
     "launch.seed, id, 2 * used"},
    {"NeverTheTop", "biased/none", "Integers", "curand(&s) % (launch.range - 1)", "launch.seed, id, used",
     1000},
    {"HalvedEnds", "biased/none", "Integers", "unsigned(roundf(curand_uniform(&s) * (launch.range - 1)))",
     "launch.seed, id, used", 100000},
    {"SlightlyLoadedCoin", "biased/none", "Integers", "curand_uniform(&s) < 0.501f", "launch.seed, id, used",
     2},
    {"FifteenBitFloats", "weak-bits/none", "Uniform", "(curand(&s) >> 17) / 32767.0f"},
    {"BitsThroughAFloat", "weak-bits/none", "Bits", "unsigned(curand_uniform(&s) * 4294967295.0)"},
    {"TwentyEightBitsOfHash", "duplicates/none", "Bits", "hash(curand(&s) >> 4, 0, 0)"},
    {"RareNan", "out-of-range/none", "Normal", "curand(&s) % 3000000 ? curand_normal(&s) : NAN",
     "launch.seed, id, 4 * used"},
    {"SignedModulo", "out-of-range/none", "Integers", "int(curand(&s)) % int(launch.range)"},
    {"Sound23BitFloats", "none", "Uniform", "__uint_as_float(0x3f800000 | curand(&s) >> 9) - 1"},
    {"SoundRescaled", "none", "Uniform", "curand_uniform(&s) * 10 / 10"},
    {"SoundRotated", "none", "Uniform", "fmodf(curand_uniform(&s) + 0.37f, 1)"},
    {"SoundSquaredMaximum", "none", "Uniform", "powf(fmaxf(curand_uniform(&s), curand_uniform(&s)), 2)",
     "launch.seed, id, 2 * used"},
    {"SoundDoubles", "none", "Uniform", "curand_uniform_double(&s)", "launch.seed, id, 2 * used"},
    {"SoundInverseNormal", "none", "Normal", "normcdfinvf(((curand(&s) >> 9) + 0.5f) / 8388608)"},
    {"SoundMultiplyShift", "none", "Integers", "__umulhi(curand(&s), launch.range)", "launch.seed, id, used",
     1000003},
    {"SoundNarrowSeed", "none", "Bits", "curand(&s)", "unsigned(launch.seed), id, used"},
};

constexpr std::string_view helpers = R"(
__device__ unsigned hash(unsigned a, unsigned long long b, unsigned long long seed) {
  curandStatePhilox4_32_10_t s;
  curand_init(~seed, a, b * 4, &s);
  return curand(&s);
}
__device__ float fraction(unsigned word) { return (word >> 8) / 16777216.0f; }
__device__ float normal(unsigned a, unsigned long long b, unsigned long long seed) {
  curandStatePhilox4_32_10_t s;
  curand_init(~seed, a, b * 4, &s);
  return curand_normal(&s);
})";

std::string first_finding(const std::string& text, Backend backend, std::uint32_t range = 10) {
  const Verdict verdict =
      check_source(Program(kernel_from(text), {}, backend), {.settings = {.range = range}});
  if (verdict.flawed()) ::testing::Test::RecordProperty("summary", verdict.findings.front().summary);
  return verdict.flawed() ? verdict.findings.front().id + "/" + verdict.findings.front().axis : "none";
}

using PlantedFaults = OnBackend;
ON_BOTH_BACKENDS(PlantedFaults);

TEST_P(PlantedFaults, AreNamed) {
  for (const Variant& variant : variants) {
    const std::string text = fmt::format(R"({}
      __global__ void generate({} out, Launch launch) {{
        unsigned id = blockIdx.x * blockDim.x + threadIdx.x;
        unsigned long long used = launch.index * launch.draws;
        curandStatePhilox4_32_10_t s;
        curand_init({}, &s);
        float last = 0;
        unsigned word = hash(id, used, launch.seed);
        for (unsigned draw = 0; draw < launch.draws; ++draw) out(id, draw) = ({});
      }})",
                                         helpers, variant.output, variant.init, variant.sample);
    EXPECT_EQ(first_finding(text, GetParam(), variant.range), variant.finding) << variant.name;
  }
}

TEST_P(PlantedFaults, UnwrittenSamplesAreToldFromWrittenOnes) {
  const auto finding = [&](std::string_view body) {
    return first_finding(kernel_with(body, "Bits", replaced(std::string(helpers), "\n", " ")), GetParam());
  };
  const std::string sound = "out(id, draw) = hash(id, launch.index * launch.draws + draw, launch.seed);";
  EXPECT_EQ(finding("if (id != 1234 || draw != 5) " + sound), "unwritten/none");
  EXPECT_EQ(finding("if (draw < launch.draws / 4 * 4) " + sound), "unwritten/none");
  EXPECT_EQ(finding(sound + "if (id == 9 && draw + launch.index == 0) out(id, draw) = 0xa5a5a5a5;"), "none");
  EXPECT_EQ(finding("out(id, draw) = 0;"), "biased/none");
  EXPECT_EQ(first_finding(kernel_with("out(id, draw) = 0.5f;", "Uniform"), GetParam()), "biased/none");
}

}  // namespace
}  // namespace rngscope::tests
