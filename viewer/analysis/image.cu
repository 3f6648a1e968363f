#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "analysis/for_each.cuh"
#include "analysis/labels.hpp"
#include "analysis/picture.hpp"
#include "analysis/raster.hpp"
#include "base/text.hpp"

namespace rngscope {
namespace {

struct PaintSamples {
  Binning binning;
  Samples samples;
  Offset offset;
  std::int64_t first_thread, end_thread, first_draw, width, revealed;
  bool square;
  double black, white;
  double* values;
  float* shades;

  RNGSCOPE_ANYWHERE void operator()(std::int64_t x, std::int64_t y) const {
    const std::int64_t thread = first_thread + (square ? y * width + x : x);
    const std::int64_t draw = first_draw + (square ? 0 : y);
    const std::int64_t at = y * width + x;
    values[at] = shades[at] = NAN;
    if (thread >= end_thread || draw * samples.threads + thread >= revealed) return;
    const std::uint32_t word = *samples.at(thread + offset.thread, draw + offset.draw);
    const bool valid = binning.valid(word);
    values[at] = valid && binning.bit >= 0 ? binning.position(word) : binning.value(word);
    shades[at] =
        valid ? static_cast<float>(fmin(fmax((binning.position(word) - black) / (white - black), 0.0), 1.0))
              : -1;
  }
};

// Shows the latest launch as it is, so it has nothing to tally.
class Image final : public Picture {
 public:
  Image(Workbench& bench, const Selection& selection)
      : Picture(selection),
        binning_(bench.expectation().binning(selection.bit)),
        region_(paired_region(bench.scene().run, selection)) {}

  void add(const Feed&) override {}

  Figure figure(const Look& look, const Feed& latest) const override {
    Figure figure{.title = binning_.bit < 0 ? "Samples" : fmt::format("Bit {} of each sample", binning_.bit),
                  .healthy = "Healthy: plain static. Scroll to zoom."};
    if (region_.size() == 0) {
      figure.caption = "no sample lies at this offset";
      return figure;
    }
    const Offset& offset = selection().offset;
    const bool square = look.layout == ImageLayout::square;
    const auto fit = [&](double count) {
      return static_cast<int>(std::min<double>(std::ceil(count), look.size));
    };
    const auto threads = static_cast<double>(region_.threads());
    const int width = fit(square ? std::sqrt(threads) : threads);
    const int height = fit(square ? threads / width : static_cast<double>(region_.draws()));
    const std::int64_t first_thread = region_.first_thread + offset.thread;
    const std::int64_t first_draw = region_.first_draw + offset.draw;
    figure.x = square ? index_axis(fmt::format("thread mod {}", width), 0, width)
                      : index_axis("thread", first_thread, width);
    figure.y = square ? index_axis(fmt::format("thread div {}", width), 0, height)
                      : index_axis("draw", first_draw, height);

    const double margin = binning_.whole_numbers() ? 0.5 : 0;
    const Axis greys{binning_.bit < 0 ? "value" : "bit", binning_.edge(0) + margin,
                     binning_.edge(binning_.cells) - margin, binning_.whole_numbers()};
    Raster& raster = figure.raster =
        make_raster(latest.own.backend, Raster::Scale::grey, figure.x, width, figure.y, height, greys);
    raster.is_hex = binning_.reading() == Reading::bits;
    for_each(latest.own.backend, width, height,
             PaintSamples{binning_, latest.partner, offset, region_.first_thread, region_.end_thread,
                          region_.first_draw, width, latest.to, square, greys.min, greys.max,
                          raster.values.data(), raster.shades.data()});

    const std::int64_t shown =
        std::min<std::int64_t>(std::int64_t{width} * height, square ? region_.threads() : region_.size());
    figure.caption = fmt::format("{}{}\nseed {}, launch {}", counted(shown, "sample"),
                                 square ? fmt::format(", draw {}", first_draw) : "",
                                 latest.seed + offset.seed, with_commas(latest.launch + offset.launch));
    return figure;
  }

 private:
  Binning binning_;
  Region region_;
};

}  // namespace

std::unique_ptr<Picture> make_image(Workbench& bench, const Selection& selection) {
  return std::make_unique<Image>(bench, selection);
}

}  // namespace rngscope
