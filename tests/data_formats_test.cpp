#include <fmt/format.h>

#include <zip.h>

#include <fstream>

#include "base/error.hpp"
#include "engine/source.hpp"
#include "scene/scene_file.hpp"
#include "support/data_files.hpp"
#include "support/sandbox.hpp"

namespace rngscope::tests {
namespace {

class DataFormats : public Sandbox {
 protected:
  std::string verdict(std::string_view file, const Words& flags = {}) const {
    const Outcome outcome = rngscope(Words{"check", write("a.npy", file)} + flags);
    return outcome.out + outcome.err;
  }
};

TEST_F(DataFormats, EveryLayoutGivesTheSameVerdict) {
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

TEST_F(DataFormats, ADumpIsJudgedLikeItsKernel) {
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

TEST_F(DataFormats, NarrowingHidesNothingOutOfRange) {
  std::vector<double> reals =
      filled<double>(4000, [](std::size_t at) { return static_cast<double>(mix(at)) * 0x1p-64; });
  reals[123] = 1 + 1e-12;
  EXPECT_THAT(verdict(npy("<f8", "40, 100", reals)), HasSubstr("out-of-range"));
  std::vector<std::int64_t> dice = filled<std::int64_t>(4000, [](std::size_t at) { return mix(at) % 6; });
  dice[5] = (std::int64_t{1} << 32) + 2;
  EXPECT_THAT(verdict(npy("<i8", "40, 100", dice), {"--range", "6"}), HasSubstr("out-of-range"));
}

TEST_F(DataFormats, WhatCannotBeReadIsExplained) {
  const std::string dice =
      npy("<i4", "40, 100", filled<std::int32_t>(4000, [](std::size_t at) { return mix(at) % 6; }));
  const auto refused = [&](std::string_view file, const Words& flags = {}) {
    return refusal(Words{"check", write("a.npy", file)} + flags);
  };
  EXPECT_THAT(refused(dice, {"--promise", "uniform"}), HasSubstr("holds whole numbers"));
  EXPECT_THAT(refused(dice.substr(0, 1000)), HasSubstr("cut short: it holds 218 of its 4,000 numbers"));
  EXPECT_THAT(refused(dice.substr(0, 40)), HasSubstr("cut short"));
  EXPECT_THAT(refused(replaced(dice, "<i4", "<c8")), HasSubstr("<c8"));
  EXPECT_THAT(refused(replaced(dice, "40, 100), }   ", "2,2,10,100), }")), HasSubstr("not (draws, threads)"));
  EXPECT_THAT(refused("PK\3\4 an archive"), HasSubstr("archive"));
  EXPECT_THAT(refused(""), HasSubstr("empty"));
}

// Thread 7 of 20 is a twin of thread 3.
double twinned(std::size_t draw, std::size_t thread) {
  return fraction(draw * 20 + (thread == 7 ? 3 : thread));
}
constexpr std::string_view twins_seen = "Thread 7 gives the same numbers as thread 3.";

template <class T>
std::vector<T> twinned_items(double scale) {
  return filled<T>(8000, [&](std::size_t at) { return twinned(at / 20, at % 20) * scale; });
}

std::string table(std::string_view between, std::string_view line_end) {
  std::string text;
  for (std::size_t at = 0; at < 8000; ++at)
    text += fmt::format("{:f}{}", twinned(at / 20, at % 20), at % 20 == 19 ? line_end : between);
  return text;
}

TEST_F(DataFormats, EveryItemTypeIsRead) {
  // From 0.5 to 1, a half-precision float is 0x3800 plus ten bits.
  const auto halves =
      filled<std::uint16_t>(8000, [](std::size_t at) { return 0x3800 + twinned(at / 20, at % 20) * 1024; });
  for (const std::string& file : {npy("|u1", "400, 20", twinned_items<std::uint8_t>(256)),
                                  npy("|i1", "400, 20", twinned_items<std::int8_t>(100)),
                                  npy("<i2", "400, 20", twinned_items<std::int16_t>(1000)),
                                  npy(">u2", "400, 20", twinned_items<std::uint16_t>(65536)),
                                  npy("|b1", "400, 20", twinned_items<std::uint8_t>(2))}) {
    EXPECT_THAT(verdict(file), HasSubstr(twins_seen)) << file.substr(10, 70);
  }
  EXPECT_THAT(verdict(npy("<f2", "400, 20", halves), {"--promise", "uniform(0.5,1)"}), HasSubstr(twins_seen));
}

TEST_F(DataFormats, TextAsPeopleSaveItIsRead) {
  std::string titles = "t0";
  for (int thread = 1; thread < 20; ++thread) titles += fmt::format(",t{}", thread);
  std::string printed;
  for (std::size_t at = 8000; at-- > 0;)
    printed += fmt::format("{},{},{}\n", at % 20, at / 20, twinned(at / 20, at % 20));
  for (const std::string& text :
       {table(",", "\n"), table(" ", " \n"), table("\t", "\r\n"), table(", ", "\r"),
        "\xEF\xBB\xBF" + titles + "\r\n" + table(",", "\r\n"), "# From my program\n\n" + table(" ", "\n"),
        replaced(table(";", "\r\n"), ".", ","), "\"" + table("\",\"", "\"\n\"").substr(0, 8000 * 11 - 1),
        "thread,draw,value\n" + printed}) {
    for (const char* name : {"a.csv", "a.txt"})
      EXPECT_THAT(rngscope({"check", write(name, text)}).out, HasSubstr(twins_seen)) << text.substr(0, 60);
  }
}

TEST_F(DataFormats, RawWordsAndStandardInputAreRead) {
  const std::vector<float> reals = twinned_items<float>(1);
  const std::vector<std::uint32_t> words = twinned_items<std::uint32_t>(0x1p32);
  write("reals.bin", {reinterpret_cast<const char*>(reals.data()), 4 * reals.size()});
  write("words.raw", {reinterpret_cast<const char*>(words.data()), 4 * words.size()});
  write("a.npy", npy("<f4", "400, 20", reals));
  write("a.csv", table(",", "\n"));
  for (const char* name : {"reals.bin", "words.raw", "a.npy", "a.csv"}) {
    EXPECT_THAT(rngscope({"check", name, "--shape", "-1,20"}).out, HasSubstr(twins_seen)) << name;
    EXPECT_THAT(
        execute({"sh", "-c", R"(cat "$1" | "$0" check - --shape 400,20)", rngscope_program(), name}).out,
        HasSubstr(twins_seen))
        << name;
  }
}

TEST_F(DataFormats, AnArchiveOfSeveralArraysAsksWhich) {
  const std::string array = npy("<f8", "400, 20", twinned_items<double>(1));
  const auto add = [&](const char* name) {
    zip_t* const archive = zip_open(path("a.npz").c_str(), ZIP_CREATE, nullptr);
    zip_file_add(archive, name, zip_source_buffer(archive, array.data(), array.size(), 0), 0);
    ASSERT_EQ(zip_close(archive), 0);
  };
  add("first.npy");
  EXPECT_THAT(rngscope({"check", "a.npz"}).out, HasSubstr(twins_seen));
  add("second.npy");
  EXPECT_THAT(refusal({"check", "a.npz"}), HasSubstr("first, second; pick one with --array"));
  EXPECT_THAT(rngscope({"check", "a.npz", "--array", "second"}).out, HasSubstr(twins_seen));
}

TEST_F(DataFormats, UnlikeColumnsAskWhichAndDamageIsNamed) {
  std::string text = "height,die\n";
  for (std::size_t at = 0; at < 3000; ++at) text += fmt::format("{},{}\n", fraction(at), 1 + mix(~at) % 6);
  write("a.csv", text);
  EXPECT_THAT(refusal({"check", "a.csv"}), HasSubstr("--column"));
  EXPECT_THAT(output({"check", "a.csv", "--column", "die"}), HasSubstr("from 1 to 6"));
  EXPECT_THAT(refusal({"check", write("a.csv", text + "0.5\n0.25,3\n")}), HasSubstr("line 3,002"));
  EXPECT_THAT(refusal({"check", write("a.csv", text + replaced(text, "\n", " cm\n"))}),
              HasSubstr("line 3,002"));
}

TEST_F(DataFormats, ASceneOfTheFirstReleaseKeepsItsArraysPromise) {
  write("a.npy",
        npy("<i4", "400, 20", filled<std::int32_t>(8000, [](std::size_t at) { return mix(at) % 6; })));
  write("s.toml", "version = 1\nkernel = 'a.npy'\nrange = 7\n[set]\npromise = 'integers'\norder = 'auto'\n");
  EXPECT_EQ(first_of(report({"s.toml"})), "biased/none");
  EXPECT_EQ(first_of(report({"s.toml", "--range", "6"})), "none");
}

TEST_F(DataFormats, OneThatIsSavedAgainWhileOpenIsReported) {
  const Path file = write("a.npy", npy("<u4", "400, 100", filled<std::uint32_t>(40000, mix)));
  const Kernel array = load_kernel(file);
  const RunSettings run = default_scene(array).run;
  const auto sampler = start_sampler(*open_source(array, run, Backend::cpu), run);
  std::ofstream(file) << "begun again";
  EXPECT_THAT([&] { sampler->advance(); }, ::testing::ThrowsMessage<Error>(HasSubstr("a.npy has changed")));
}

}  // namespace
}  // namespace rngscope::tests
