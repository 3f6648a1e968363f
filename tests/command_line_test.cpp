#include <fmt/format.h>

#include <png.h>

#include <algorithm>
#include <nlohmann/json.hpp>
#include <random>

#include "base/text.hpp"
#include "engine/kernel.hpp"
#include "scene/scene_file.hpp"
#include "scene/setting_table.hpp"
#include "support/sandbox.hpp"

namespace rngscope::tests {
namespace {

using CommandLine = Sandbox;

TEST_F(CommandLine, UnknownNamesListTheNearOnes) {
  EXPECT_THAT(refusal({"dump", "corect"}), HasSubstr("did you mean correct"));
  EXPECT_THAT(refusal({"rendr"}), HasSubstr("did you mean render"));
  EXPECT_THAT(refusal({"dump", "correct", "--generator", "philx"}), HasSubstr("philox"));
  EXPECT_THAT(refusal({"dump", "modulo", "--set", "bit=3"}), HasSubstr("did you mean bits"));
  EXPECT_THAT(refusal({"render", "correct", "--picture", "scater", "-o", "a.csv"}), HasSubstr("scatter"));
  EXPECT_THAT(refusal({"render", "correct", "--picture", "scatter", "--offset", "thred=1", "-o", "a.csv"}),
              HasSubstr("thread"));
}

TEST_F(CommandLine, SettingsOutOfLimitsAreRefusedWithTheLimit) {
  EXPECT_THAT(refusal({"dump", "correct", "--threads", "0"}), HasSubstr("from 1 to 268,435,456"));
  EXPECT_THAT(refusal({"dump", "correct", "--threads", "-5"}), HasSubstr("from 1 to"));
  EXPECT_THAT(refusal({"dump", "correct", "--seed", "2^64"}), HasSubstr("18,446,744,073,709,551,615"));
  EXPECT_THAT(refusal({"dump", "correct", "--threads", "1000", "--block", "256"}),
              HasSubstr("does not divide"));
  EXPECT_THAT(refusal({"dump", "correct", "--threads", "2^28", "--draws", "2^20"}),
              HasSubstr("4,294,967,296"));
  EXPECT_THAT(refusal({"dump", "modulo", "--set", "bits=33"}), HasSubstr("from 1 to 32"));
  EXPECT_THAT(refusal({"dump", "correct", "--threads", "2^24"}, {{"RNGSCOPE_MAX_MEMORY", "2^30"}}),
              HasSubstr("limit of 1.0 GiB"));
  EXPECT_THAT(refusal({"render", "correct", "--picture", "image", "--window", "64:65", "-o", "a.csv"}),
              HasSubstr("last draw is 63"));
  EXPECT_THAT(refusal({"render", "correct", "--picture", "image", "--bit", "30", "-o", "a.csv"}),
              HasSubstr("bits 0 to 22"));
  EXPECT_FALSE(std::filesystem::exists(path("a.csv")));
}

TEST_F(CommandLine, CountsMayBeTypedInAnyUsualWay) {
  for (const char* text :
       {"1048576", "2^20", "0x100000", "1,048,576", "1_048_576", "1.048576e6", " 1048576 ", "1048576.0"}) {
    EXPECT_EQ(parse_count(text), 1048576) << text;
  }
  for (const char* text :
       {"", "1.5", "1,5", "1.000", "2^64", "1e20", "-1", "0x", "2^", "1e-1", "ten", "1 2"}) {
    EXPECT_EQ(parse_count(text), std::nullopt) << text;
  }
  EXPECT_EQ(dump({"correct", "--threads", "1e2", "--draws", "0x3", "--launches", "2^1"}).size(), 600);
}

TEST_F(CommandLine, WithNoDisplayItPointsToRender) {
  EXPECT_THAT(refusal({}, {{"DISPLAY", ""}, {"WAYLAND_DISPLAY", ""}}), HasSubstr("rngscope render"));
}

TEST_F(CommandLine, WithNoGpuCudaIsRefusedAndDoctorSaysWhy) {
  const Environment hidden{{"CUDA_VISIBLE_DEVICES", "-1"}};
  EXPECT_THAT(refusal({"dump", "correct", "--backend", "cuda"}, hidden), HasSubstr("CUDA is not available"));
  EXPECT_THAT(rngscope({"doctor"}, hidden).out, ::testing::ContainsRegex("GPU +none: .*Kernels run on CPU"));
}

TEST_F(CommandLine, ListNamesEveryKernel) {
  const auto listed = nlohmann::json::parse(output({"list", "--json"}))["kernels"];
  ASSERT_EQ(listed.size(), built_in_kernels().size());
  const std::string plain = output({"list"});
  for (const auto& kernel : listed) EXPECT_THAT(plain, HasSubstr(kernel["name"].get<std::string>()));
}

TEST_F(CommandLine, DumpWritesNpyAndStopsWithItsReader) {
  const Words run{"correct", "--threads", "5", "--draws", "3", "--launches", "2"};
  output(Words{"dump", "-o", "a.npy"} + run);
  const std::string file = read("a.npy");
  EXPECT_THAT(file.substr(10, 118),
              HasSubstr("{'descr': '<f4', 'fortran_order': False, 'shape': (2, 3, 5), }"));
  EXPECT_EQ(file.substr(128), output(Words{"dump"} + run));
  EXPECT_EQ(
      execute({"sh", "-c", "\"$0\" dump correct --launches 0 | head -c 30000000 | wc -c", rngscope_program()})
          .out,
      "30000000\n");
}

TEST_F(CommandLine, AReaderThatLeavesChangesNoExitCode) {
  write("flawed.cu", kernel_with("out(id, draw) = id;"));
  for (const auto& [command, status] : {std::pair{"check flawed.cu", 1},
                                        {"check modulo", 1},
                                        {"grade 3", 1},
                                        {"dump flawed.cu --launches 0", 0},
                                        {"dump modulo --launches 0", 0}}) {
    const std::string pipeline = fmt::format(R"(set -o pipefail; "$0" {} | true)", command);
    EXPECT_EQ(execute({"bash", "-c", pipeline, rngscope_program()}).status, status) << command;
  }
}

TEST_F(CommandLine, BuiltInKernelsAreNeverOverwritten) {
  const Path shipped = checkout() / "kernels/not-there";
  for (const char* command : {"dump", "export"})
    EXPECT_THAT(refusal({command, "correct", "-o", shipped}), HasSubstr("never overwritten"));
}

TEST_F(CommandLine, AFullDiskIsAnError) {
  EXPECT_THAT(refusal({"dump", "correct", "-o", "/dev/full"}), HasSubstr("No space left"));
}

TEST_F(CommandLine, ScenesSurviveSavingWhateverTheirSettings) {
  std::mt19937_64 random(5);
  for (int trial = 0; trial < 200; ++trial) {
    Scene scene = default_scene(built_in_kernels()[random() % built_in_kernels().size()]);
    const auto shuffle = [&](const auto& setting, auto& owner) {
      if (!setting.choices.empty()) setting.set(owner, setting.choices[random() % setting.choices.size()]);
      if (setting.max != 0)
        setting.set(owner, std::to_string(std::clamp(random() >> random() % 64, setting.min, setting.max)));
    };
    for (const Setting<Scene>& setting : scene_settings()) shuffle(setting, scene);
    for (PictureSpec& picture : scene.pictures) {
      for (const std::string& option : info(picture.kind).options)
        shuffle(picture_setting(picture.kind, option), picture);
    }
    const std::string text = to_toml(scene, path(""));
    ASSERT_TRUE(read_scene(write("scene.toml", text)) == scene) << text;
  }
}

TEST_F(CommandLine, ASceneTypedOnWindowsReadsLikeFlags) {
  write("S.TOML",
        "\xEF\xBB\xBFversion = '1'\r\nkernel\u00A0= 'modulo'\r\nthreads = \"2^6\"\r\ndraws = 1e1\r\nrange = "
        "0x7\r\n[set]\r\nbits = "
        "4\r\n");
  EXPECT_EQ(dump({"S.TOML"}),
            dump({"modulo", "--threads", "64", "--draws", "10", "--range", "7", "--set", "bits=4"}));
  write("typo.toml", "kernel = 'modulo'\n\nthread = 4\n");
  EXPECT_THAT(refusal({"dump", "typo.toml"}),
              HasSubstr("typo.toml:3: unknown setting 'thread'; did you mean threads"));
  write("huge.toml", std::string(300000, '#'));
  EXPECT_THAT(refusal({"dump", "huge.toml"}), HasSubstr("limit of 256 KiB"));
}

class Pictures : public OnBackend {
 protected:
  std::vector<std::uint8_t> render_png(const Words& arguments) const {
    output(Words{"render", "-o", "p.png"} + arguments);
    png_image image{.version = PNG_IMAGE_VERSION};
    EXPECT_NE(png_image_begin_read_from_file(&image, path("p.png").c_str()), 0);
    image.format = PNG_FORMAT_RGB;
    std::vector<std::uint8_t> pixels(std::size_t{3} * image.width * image.height);
    png_image_finish_read(&image, nullptr, pixels.data(), 0, nullptr);
    return pixels;
  }

  static int strongly_blue(const std::vector<std::uint8_t>& pixels) {
    int count = 0;
    for (std::size_t at = 0; at < pixels.size(); at += 3) count += pixels[at + 2] > pixels[at] + 80 ? 1 : 0;
    return count;
  }
};
ON_BOTH_BACKENDS(Pictures);

TEST_P(Pictures, AFlawIsColouredAndHealthIsCalm) {
  EXPECT_LT(strongly_blue(render_png({"correct", "--picture", "scatter"})), 3000);
  EXPECT_GT(strongly_blue(render_png({"reused-seed", "--picture", "scatter", "--launches", "50"})), 300000);
  EXPECT_GT(strongly_blue(render_png({"wang-hash-bits", "--picture", "scatter"})), 20000);
}

TEST_P(Pictures, EveryKernelDrawsItsOwnPictures) {
  for (const Kernel& kernel : built_in_kernels()) {
    const Scene scene = default_scene(kernel);
    EXPECT_LE(scene.run.threads, 1 << 16);
    EXPECT_FALSE(render_csv({kernel.name, "--picture", info(scene.pictures[1].kind).name}).empty())
        << kernel.name;
  }
}

TEST_P(Pictures, ABlankScatterSaysWhy) {
  EXPECT_THAT(output({"render", "modulo", "--range", "4e9", "--picture", "scatter", "-o", "p.csv"}),
              HasSubstr("values in only 1 of"));
}

TEST_P(Pictures, InteropAndCopyPaintTheSamePixels) {
  if (!on_gpu()) {
    EXPECT_THAT(refusal({"render", "correct", "--picture", "image", "-o", "p.png", "--display", "interop"}),
                HasSubstr("needs the CUDA back end"));
    return;
  }
  for (const Words& picture :
       {Words{"correct", "--picture", "image"}, Words{"wang-hash-bits", "--picture", "scatter"}}) {
    EXPECT_TRUE(render_png(picture + Words{"--display", "interop"}) ==
                render_png(picture + Words{"--display", "copy"}));
  }
}

TEST_P(Pictures, BenchReportsWhatItMeasured) {
  const auto report =
      nlohmann::json::parse(output({"bench", "--json", "--threads", "1024", "--draws", "16"}));
  EXPECT_EQ(report["state_bytes"], 48 * 1024);
  EXPECT_EQ(report["registers"].is_null(), !on_gpu());
  for (const char* key : {"setup_seconds", "generate_samples_per_second", "live_samples_per_second"})
    EXPECT_GT(report[key], 0) << key;
}

}  // namespace
}  // namespace rngscope::tests
