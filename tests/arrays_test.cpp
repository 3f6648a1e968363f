#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <bit>
#include <fstream>

#include "base/error.hpp"
#include "base/mix.hpp"
#include "engine/source.hpp"
#include "scene/scene_file.hpp"
#include "support/sandbox.hpp"

namespace rngscope::tests {
namespace {

// As numpy.save writes it.
template <class T>
std::string npy(std::string_view type, std::string_view shape, const std::vector<T>& items,
                bool fortran = false) {
  std::string file = fmt::format("\x93NUMPY{:c}{:c}v{:c}{:<117}\n", 1, 0, 0,
                                 fmt::format("{{'descr': '{}', 'fortran_order': {}, 'shape': ({}), }}", type,
                                             fortran ? "True" : "False", shape));
  for (const T item : items) {
    auto bytes = std::bit_cast<std::array<char, sizeof item>>(item);
    if (type.starts_with('>')) std::ranges::reverse(bytes);
    file.append(bytes.data(), bytes.size());
  }
  return file;
}

template <class T>
std::vector<T> filled(std::size_t count, const auto& make) {
  std::vector<T> items(count);
  for (std::size_t at = 0; at < count; ++at) items[at] = static_cast<T>(make(at));
  return items;
}

class Arrays : public Sandbox {
 protected:
  std::string verdict(std::string_view file, const Words& flags = {}) const {
    const Outcome outcome = rngscope(Words{"check", write("a.npy", file)} + flags);
    return outcome.out + outcome.err;
  }
};

TEST_F(Arrays, EveryLayoutGivesTheSameVerdict) {
  // Thread 70 is a twin of thread 3.
  const auto word = [](std::size_t draw, std::size_t thread) {
    return mix(draw * 1000 + (thread == 70 ? 3 : thread)) >> 32;
  };
  const auto by_draw = [&](std::size_t at) { return word(at / 100, at % 100); };
  const auto by_thread = [&](std::size_t at) { return word(at % 40, at / 40); };
  const auto as_fraction = [&](std::size_t at) { return static_cast<double>(by_draw(at)) * 0x1p-32; };
  const std::vector<std::pair<std::string, Words>> files{
      {npy("<u4", "40, 100", filled<std::uint32_t>(4000, by_draw)), {}},
      {npy(">i4", "1, 40, 100", filled<std::int32_t>(4000, by_draw)), {}},
      {npy("<i8", "40, 100", filled<std::int64_t>(4000, by_thread), true), {}},
      {npy(">u8", "100, 40", filled<std::uint64_t>(4000, by_thread)), {"--order", "threads,draws"}},
      {npy("<f4", "40, 100", filled<float>(4000, as_fraction)), {}},
      {npy(">f8", "40, 100", filled<double>(4000, as_fraction)), {"--promise", "uniform"}},
      {npy("<i8", "40, 100", filled<std::int64_t>(4000, [&](std::size_t at) { return by_draw(at) % 6; })),
       {"--range", "6"}},
      {npy("<u8", "40, 100", filled<std::uint64_t>(4000, [&](std::size_t at) { return mix(by_draw(at)); })),
       {}}};
  for (const auto& [file, flags] : files) {
    EXPECT_THAT(verdict(file, flags), HasSubstr("Thread 70 gives the same numbers as thread 3."))
        << file.substr(10, 70);
  }
}

TEST_F(Arrays, ADumpIsJudgedLikeItsKernel) {
  for (const auto& [kernel, seen] : {std::pair{"correct-normal", "No flaw found in 2.10 M samples"},
                                     {"state-not-saved", "replay, along launch"},
                                     {"seed-plus-thread", "correlated, along thread"}}) {
    output({"dump", kernel, "--launches", "2", "-o", "d.npy"});
    EXPECT_THAT(verdict(read("d.npy")), HasSubstr(seen));
  }
  EXPECT_EQ(render_csv({"d.npy", "--picture", "scatter", "--style", "density"}),
            render_csv({"seed-plus-thread", "--launches", "2", "--picture", "scatter", "--style", "density",
                        "--window", "all"}));
}

TEST_F(Arrays, NarrowingHidesNothingOutOfRange) {
  std::vector<double> reals =
      filled<double>(4000, [](std::size_t at) { return static_cast<double>(mix(at)) * 0x1p-64; });
  reals[123] = 1 + 1e-12;
  EXPECT_THAT(verdict(npy("<f8", "40, 100", reals)), HasSubstr("out-of-range"));
  std::vector<std::int64_t> dice = filled<std::int64_t>(4000, [](std::size_t at) { return mix(at) % 6; });
  dice[5] = (std::int64_t{1} << 32) + 2;
  EXPECT_THAT(verdict(npy("<i8", "40, 100", dice), {"--range", "6"}), HasSubstr("out-of-range"));
}

TEST_F(Arrays, WhatCannotBeReadIsExplained) {
  const std::string dice =
      npy("<i4", "40, 100", filled<std::int32_t>(4000, [](std::size_t at) { return mix(at) % 6; }));
  const auto refused = [&](std::string_view file, const Words& flags = {}) {
    return refusal(Words{"check", write("a.npy", file)} + flags);
  };
  EXPECT_THAT(refused(dice), HasSubstr("ambiguous: its whole numbers do not fill their words; say --range"));
  EXPECT_THAT(
      refused(npy(
          "<f4", "4000,",
          filled<float>(4000, [](std::size_t at) { return static_cast<double>(mix(at)) * 0x1p-63 - 1; }))),
      HasSubstr("ambiguous"));
  EXPECT_THAT(refused(dice, {"--promise", "uniform"}), HasSubstr("holds whole numbers"));
  EXPECT_THAT(refused(dice.substr(0, 1000)), HasSubstr("cut short: it holds 218 of its 4,000 numbers"));
  EXPECT_THAT(refused(dice.substr(0, 40)), HasSubstr("cut short"));
  EXPECT_THAT(refused(replaced(dice, "<i4", "<i2")), HasSubstr("32- and 64-bit"));
  EXPECT_THAT(refused(replaced(dice, "40, 100), }   ", "2,2,10,100), }")), HasSubstr("not (draws, threads)"));
  EXPECT_THAT(refused("PK\3\4 an archive"), HasSubstr("numpy.save"));
  EXPECT_THAT(refused(""), HasSubstr("empty"));
}

TEST_F(Arrays, OneThatIsSavedAgainWhileOpenIsReported) {
  const Path file = write("a.npy", npy("<u4", "400, 100", filled<std::uint32_t>(40000, mix)));
  const Kernel array = load_kernel(file);
  const RunSettings run = default_scene(array).run;
  const auto sampler = start_sampler(*open_source(array, run, Backend::cpu), run);
  std::ofstream(file) << "begun again";
  EXPECT_THAT([&] { sampler->advance(); }, ::testing::ThrowsMessage<Error>(HasSubstr("a.npy has changed")));
}

}  // namespace
}  // namespace rngscope::tests
