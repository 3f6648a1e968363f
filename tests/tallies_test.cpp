// Each picture's numbers against a plain count of the same samples, over seeded random scenes.
#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <random>

#include "analysis/experiment.hpp"
#include "scene/scene_file.hpp"
#include "scene/setting_table.hpp"
#include "support/sampling.hpp"
#include "support/sandbox.hpp"

namespace rngscope::tests {
namespace {

// The samples of a scene and of their partners, with the binning written out the slow way.
struct Reference {
  Reference(const Kernel& kernel, Backend backend, OutputType kind, const Scene& of, const Selection& chosen)
      : output(kind), scene(of), selection(chosen), own(sample(kernel, backend, of.run, of.launches)) {
    RunSettings other = scene.run;
    other.seed += selection.offset.seed;
    partners = sample(kernel, backend, other, scene.launches + selection.offset.launch);
  }

  bool inside(std::int64_t thread, std::int64_t draw) const {
    return thread >= 0 && thread < scene.run.threads && draw >= 0 && draw < scene.run.draws;
  }
  std::uint32_t at(const std::vector<std::uint32_t>& words, std::uint64_t launch, std::int64_t thread,
                   std::int64_t draw) const {
    return words[(launch * scene.run.draws + draw) * scene.run.threads + thread];
  }

  void for_each(const auto& visit) const {
    const auto& [seeds, launches, threads, draws] = selection.offset;
    for (std::uint64_t launch = 0; launch < scene.launches; ++launch) {
      for (std::int64_t draw = selection.window.first; draw < std::min(selection.window.end, scene.run.draws);
           ++draw) {
        for (std::int64_t thread = 0; thread < scene.run.threads; ++thread) {
          const bool paired = inside(thread + threads, draw + draws);
          visit(at(own, launch, thread, draw),
                paired ? std::optional(at(partners, launch + launches, thread + threads, draw + draws))
                       : std::nullopt);
        }
      }
    }
  }

  std::uint32_t width() const { return static_cast<std::uint32_t>(std::ceil(scene.run.range / 256.0)); }

  std::size_t cell(std::uint32_t word) const {
    const double real = std::bit_cast<float>(word);
    if (selection.bit >= 0) return word >> selection.bit & 1;
    switch (output) {
      case OutputType::bits: return word / (1 << 24);
      case OutputType::integers: return word / width();
      case OutputType::uniform: return static_cast<std::size_t>(std::min(real * 256, 255.0));
      default: return static_cast<std::size_t>(std::clamp(std::floor(real * 32) + 128, 0.0, 255.0));
    }
  }

  OutputType output;
  Scene scene;
  Selection selection;
  std::vector<std::uint32_t> own;
  std::vector<std::uint32_t> partners;
};

class Tallies : public OnBackend {
 protected:
  std::int64_t pick(std::int64_t low, std::int64_t high) {
    return low + static_cast<std::int64_t>(random_() % (high - low + 1));
  }

  Scene random_scene(const std::vector<std::string>& kernels, std::int64_t most_threads,
                     std::int64_t most_draws) {
    Scene scene = default_scene(load_kernel(kernels[pick(0, std::ssize(kernels) - 1)]));
    scene.run.generator = Generator::philox;
    scene.run.seed = random_();
    scene.run.block = 0;
    scene.run.threads = static_cast<std::uint32_t>(pick(1, pick(0, 2) == 0 ? 40 : most_threads));
    scene.run.draws = static_cast<std::uint32_t>(pick(1, pick(0, 2) == 0 ? 2 : most_draws));
    scene.run.range = std::array<std::uint32_t, 6>{2, 10, 256, 300, 1000003, 3000000000}[pick(0, 5)];
    scene.launches = pick(1, 3);
    return scene;
  }

  Selection random_selection(const RunSettings& run) {
    Selection selection;
    selection.offset = {pick(-1, 1), pick(0, 2), pick(-3, 3) % run.threads, pick(-2, 2) % run.draws};
    if (pick(0, 1) == 0) selection.offset = {.thread = 1};
    if (pick(0, 1) == 0) selection.window.first = static_cast<std::uint32_t>(pick(0, run.draws - 1));
    if (pick(0, 1) == 0)
      selection.window.end = selection.window.first + static_cast<std::uint32_t>(pick(1, 9));
    return selection;
  }

  // In steps of random size, as the speed control would.
  void run(Experiment& experiment) {
    const bool in_pieces = pick(0, 1) == 0;
    while (!experiment.done())
      experiment.step(in_pieces ? pick(1, experiment.scene().run.threads * 3LL) : max_launch_samples);
    experiment.finish();
  }

  static std::vector<double> counts(const Figure& histogram) {
    std::vector<double> column;
    column.reserve(histogram.table.rows.size());
    for (const std::vector<double>& row : histogram.table.rows) column.push_back(row[2]);
    return column;
  }

 private:
  std::mt19937_64 random_{2027};
};
ON_BOTH_BACKENDS(Tallies);

TEST_P(Tallies, HistogramAndScatterMatchAPlainCount) {
  for (int trial = 0; trial < 60; ++trial) {
    Scene scene = random_scene(
        {"correct", "correct-bits", "correct-normal", "rejection", "modulo", "reused-seed"}, 6000, 70);
    const Kernel kernel = load_kernel(scene.kernel);
    const Program program(kernel, scene.run.generator, GetParam());
    Selection selection = random_selection(scene.run);
    if (scene.kernel == "correct-bits" && pick(0, 1) == 0) selection.bit = static_cast<int>(pick(0, 31));
    const Look fine{.style = ScatterStyle::density, .bins = 256};
    scene.pictures = {{PictureKind::histogram, {.window = selection.window, .bit = selection.bit}, fine},
                      {PictureKind::scatter, selection, fine}};
    SCOPED_TRACE(to_toml(scene, {}));
    Experiment experiment(program, scene);
    run(experiment);

    const Reference reference(kernel, GetParam(), program.signature().output, scene, selection);
    const Figure scatter = experiment.figure(1);
    const std::vector<double> histogram = counts(experiment.figure(0));
    std::vector<double> singles(histogram.size());
    std::vector<double> pairs(scatter.raster.values.size());
    reference.for_each([&](std::uint32_t word, std::optional<std::uint32_t> partner) {
      ++singles.at(reference.cell(word));
      if (partner) ++pairs.at(reference.cell(*partner) * scatter.raster.width + reference.cell(word));
    });
    ASSERT_EQ(histogram, singles);
    ASSERT_TRUE(scatter.raster.values.to_host() == pairs);
  }
}

TEST_P(Tallies, DifferencesMatchAPlainCount) {
  for (int trial = 0; trial < 30; ++trial) {
    Scene scene = random_scene({"correct-bits", "rejection"}, 3000, 40);
    const Kernel kernel = load_kernel(scene.kernel);
    const Program program(kernel, scene.run.generator, GetParam());
    scene.pictures = {{PictureKind::histogram, random_selection(scene.run), {.bins = 256}}};
    if (scene.pictures[0].selection.offset.none()) continue;
    SCOPED_TRACE(to_toml(scene, {}));
    Experiment experiment(program, scene);
    run(experiment);

    const Reference reference(kernel, GetParam(), program.signature().output, scene,
                              scene.pictures[0].selection);
    const std::uint64_t modulus = scene.kernel == "rejection" ? scene.run.range : 1ULL << 32;
    const std::vector<double> histogram = counts(experiment.figure(0));
    std::vector<double> expected(histogram.size());
    reference.for_each([&](std::uint32_t word, std::optional<std::uint32_t> partner) {
      if (partner)
        ++expected.at(reference.cell(static_cast<std::uint32_t>((*partner + modulus - word) % modulus)));
    });
    ASSERT_EQ(histogram, expected);
  }
}

TEST_P(Tallies, CorrelationMatchesPlainSums) {
  for (int trial = 0; trial < 24; ++trial) {
    Scene scene = random_scene({"correct", "offset-as-thread", "lcg-seed-plus-thread"}, 60, 20);
    scene.run.threads += 2;
    const Kernel kernel = load_kernel(scene.kernel);
    const Program program(kernel, scene.run.generator, GetParam());
    const Selection selection{.offset = {.launch = pick(0, 1)},
                              .axes = static_cast<CorrelationAxes>(trial % 3)};
    scene.pictures = {{PictureKind::correlation, selection}};
    SCOPED_TRACE(to_toml(scene, {}));
    Experiment experiment(program, scene);
    run(experiment);

    const Reference reference(kernel, GetParam(), program.signature().output, scene, selection);
    const auto samples = static_cast<double>(reference.own.size());
    double mean = 0;
    double variance = 0;
    for (const std::uint32_t word : reference.own)
      mean += static_cast<double>(reference.cell(word)) / samples;
    const auto centred = [&](std::uint32_t word) { return static_cast<double>(reference.cell(word)) - mean; };
    for (const std::uint32_t word : reference.own) variance += centred(word) * centred(word) / samples;

    const Figure figure = experiment.figure(0);
    const std::vector<double> shown = figure.raster.values.to_host();
    for (int cell = 0; cell < std::ssize(shown); ++cell) {
      const std::int64_t x = std::lround(figure.x.min + 0.5) + cell % figure.raster.width;
      const std::int64_t y = std::lround(figure.y.min + 0.5) + cell / figure.raster.width;
      const bool by_thread = selection.axes == CorrelationAxes::threads;
      const std::int64_t thread_lag = by_thread ? y - x : x;
      const std::int64_t draw_lag = selection.axes == CorrelationAxes::lags ? y : 0;
      double sum = 0;
      double pairs = 0;
      for (std::uint64_t at = 0; at < reference.own.size(); ++at) {
        const auto thread = static_cast<std::int64_t>(at % scene.run.threads);
        const auto draw = static_cast<std::int64_t>(at / scene.run.threads % scene.run.draws);
        if ((by_thread && thread != x) || (selection.axes == CorrelationAxes::draws && draw != y)) continue;
        if (!reference.inside(thread + thread_lag, draw + draw_lag)) continue;
        const std::uint64_t launch = at / scene.run.launch_samples() + selection.offset.launch;
        sum += centred(reference.own[at]) *
               centred(reference.at(reference.partners, launch, thread + thread_lag, draw + draw_lag));
        ++pairs;
      }
      if (selection.offset.none() && thread_lag == 0 && draw_lag == 0) {
        ASSERT_TRUE(std::isnan(shown[cell]));
      } else {
        ASSERT_NEAR(shown[cell], sum / pairs / variance, 1e-9) << x << ", " << y;
      }
    }
  }
}

// Far more than 2^16 samples land in each of two cells that share a word on the GPU.
TEST_P(Tallies, StayExactWhenFewCellsAreHit) {
  write("few.cu", kernel_with("out(id, draw) = (id % 7 < 2 ? 1U : 0U) << 24;"));
  for (const Environment& card : {Environment{}, Environment{{"RNGSCOPE_MAX_SHARED", "49152"}}}) {
    const auto rows = render_csv(
        {"few.cu", "--picture", "scatter", "--bins", "256", "--threads", "700001", "--draws", "200"}, card);
    EXPECT_EQ(rows[0][2], 4e5 * 200);
    EXPECT_EQ(rows[1][2], 1e5 * 200);
    EXPECT_EQ(rows[256][2], 1e5 * 200);
    EXPECT_EQ(rows[257][2], 1e5 * 200);
  }
}

TEST_P(Tallies, ASmallCardGivesTheSameCounts) {
  const Words scatter{"correct", "--picture", "scatter", "--bins", "256"};
  EXPECT_TRUE(render_csv(scatter) == render_csv(scatter, {{"RNGSCOPE_MAX_SHARED", "32768"}}));
}

TEST_P(Tallies, GuardBinsHoldWhatBreaksThePromise) {
  write("ends.cu",
        kernel_with("const float v[] = {0, -0.0f, 1, -1e-9f, 1.0000001f, INFINITY, NAN, NAN, NAN, 0.5f};"
                    "out(id, draw) = v[id % 10];",
                    "Uniform"));
  const auto rows =
      render_csv({"ends.cu", "--picture", "histogram", "--bins", "2", "--threads", "1000", "--draws", "3"});
  ASSERT_EQ(rows.size(), 5);
  for (const auto& [row, count] : {std::pair{0, 600}, {1, 600}, {2, 300}, {3, 600}, {4, 900}})
    EXPECT_EQ(rows[row][2], count);
}

TEST_P(Tallies, ImageHoldsTheSamples) {
  const Words run{"correct-bits", "--threads", "9", "--draws", "4"};
  const std::vector<std::uint32_t> words = dump(run);
  const auto by_draw = render_csv(run + Words{"--picture", "image", "--bit", "all"});
  ASSERT_EQ(by_draw.size(), 36);
  for (const auto& row : by_draw) EXPECT_EQ(row[2], words[static_cast<std::size_t>(row[1] * 9 + row[0])]);
  const auto square =
      render_csv(run + Words{"--picture", "image", "--layout", "square", "--window", "2:3", "--bit", "5"});
  ASSERT_EQ(square.size(), 9);
  for (const auto& row : square)
    EXPECT_EQ(row[2], words[18 + static_cast<std::size_t>(row[1] * 3 + row[0])] >> 5 & 1);
}

TEST_P(Tallies, RestartingUsesUnrelatedSeeds) {
  const auto rows = render_csv({"correct-bits", "--picture", "image", "--bit", "all", "--threads", "1",
                                "--draws", "1", "--launches", "3", "--streams", "restart"});
  EXPECT_EQ(rows[0][2], dump({"correct-bits", "--threads", "1", "--draws", "1", "--seed",
                              std::to_string(unrelated_seed(1234, 2))})[0]);
}

TEST_P(Tallies, SoundKernelsLookCalmAndBiasIsNotDependence) {
  for (const char* kernel : {"correct", "correct-normal", "rejection", "modulo"}) {
    for (const char* picture : {"scatter", "correlation"}) {
      for (const auto& row : render_csv({kernel, "--picture", picture, "--launches", "8"})) {
        ASSERT_FALSE(std::abs(row[3]) > 6) << kernel << " " << picture << " at " << row[0] << ", " << row[1];
      }
    }
  }
}

}  // namespace
}  // namespace rngscope::tests
