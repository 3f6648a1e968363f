#include "analysis/bit_counts.cuh"
#include "analysis/picture.hpp"

namespace rngscope {
namespace {

struct WordsOfEachDraw {
  Binning binning;
  Samples samples;
  std::int64_t threads, first_draw;

  RNGSCOPE_ANYWHERE bool operator()(std::int64_t draw, std::int64_t thread, std::uint32_t& bits) const {
    if (thread >= threads) return false;
    const std::uint32_t word = *samples.at(thread, first_draw + draw);
    if (binning.valid(word)) bits = binning.fixed_point(word);
    return binning.valid(word);
  }
};

class Bits final : public Picture {
 public:
  Bits(Workbench& bench, const Selection& selection)
      : Picture(selection),
        expectation_(bench.expectation()),
        binning_(bench.expectation().binning()),
        window_(window_region(bench.scene().run, selection.window).cut_to(4096, 64)),
        counts_(bench.backend(), window_.draws()) {}

  void add(const Feed& feed) override {
    if (!feed.completes(window_)) return;
    counts_.add(WordsOfEachDraw{binning_, feed.own, window_.threads(), window_.first_draw}, 0,
                window_.draws(), window_.threads());
    ++launches_;
  }

  Figure figure(const Look&, const Feed&) const override {
    Figure figure{.title = "Bits",
                  .healthy = "Healthy: faint. Strong colour is a lopsided bit.",
                  .caption = shape_name(window_.threads(), window_.draws(), launches_),
                  .x = index_axis("draw", window_.first_draw, window_.draws()),
                  .y = index_axis("bit", 0, binning_.bits())};
    std::vector<double> chances(binning_.bits());
    for (int bit = 0; bit < binning_.bits(); ++bit) chances[bit] = expectation_.chance_of_one(bit);
    counts_.draw(figure, chances, "share of ones");
    return figure;
  }

 private:
  const Expectation& expectation_;
  Binning binning_;
  Region window_;
  BitCounts counts_;
  std::uint64_t launches_ = 0;
};

}  // namespace

std::unique_ptr<Picture> make_bits(Workbench& bench, const Selection& selection) {
  return std::make_unique<Bits>(bench, selection);
}

}  // namespace rngscope
