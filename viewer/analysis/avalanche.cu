#include <fmt/format.h>

#include <algorithm>
#include <bit>

#include "analysis/bit_counts.cuh"
#include "analysis/picture.hpp"
#include "base/text.hpp"

namespace rngscope {
namespace {

constexpr int seed_bits = 64;
constexpr std::int64_t thread_pairs = 2048;
constexpr std::int64_t draws_read = 4;

RNGSCOPE_ANYWHERE bool changed_bits(const Binning& binning, std::uint32_t a, std::uint32_t b,
                                    std::uint32_t& bits) {
  if (!binning.valid(a) || !binning.valid(b)) return false;
  bits = binning.fixed_point(a) ^ binning.fixed_point(b);
  return true;
}

struct ThreadFlips {
  Binning binning;
  Samples samples;
  std::int64_t first_draw, draws;

  RNGSCOPE_ANYWHERE bool operator()(std::int64_t bit, std::int64_t index, std::uint32_t& bits) const {
    const std::int64_t flip = std::int64_t{1} << bit;
    const std::int64_t pair = index % thread_pairs;
    const std::int64_t thread = pair / flip * 2 * flip + pair % flip;  // Has that bit clear.
    const std::int64_t draw = first_draw + index / thread_pairs;
    return thread + flip < samples.threads && draw < first_draw + draws &&
           changed_bits(binning, *samples.at(thread, draw), *samples.at(thread + flip, draw), bits);
  }
};

struct SeedFlips {
  Binning binning;
  Samples original, flipped;
  std::int64_t first_draw, draws;

  RNGSCOPE_ANYWHERE bool operator()(std::int64_t, std::int64_t index, std::uint32_t& bits) const {
    const std::int64_t thread = index % original.threads;
    const std::int64_t draw = first_draw + index / original.threads;
    return draw < first_draw + draws &&
           changed_bits(binning, *original.at(thread, draw), *flipped.at(thread, draw), bits);
  }
};

class Avalanche final : public Picture {
 public:
  Avalanche(Workbench& bench, const Selection& selection)
      : Picture(selection),
        expectation_(bench.expectation()),
        binning_(bench.expectation().binning()),
        window_(window_region(bench.scene().run, selection.window).cut_to(max_threads, draws_read)),
        thread_bits_(static_cast<int>(std::bit_width(bench.scene().run.threads - 1))),
        counts_(bench.backend(), seed_bits + thread_bits_) {
    flip_seed_bits(bench);
  }

  void add(const Feed& feed) override {
    if (!feed.completes(window_)) return;
    counts_.add(ThreadFlips{binning_, feed.own, window_.first_draw, window_.draws()}, seed_bits, thread_bits_,
                thread_pairs * window_.draws());
    ++launches_;
  }

  Figure figure(const Look&, const Feed&) const override {
    Figure figure{.title = "Avalanche",
                  .healthy = "Healthy: faint, as any input bit flips half of the output.",
                  .caption = fmt::format("{} × {}{}", draws_name(window_), counted(launches_, "launch"),
                                         launches_ > 1 ? " (1 for the seed)" : ""),
                  .x = index_axis("seed bit 0–63; thread id from 64", 0, seed_bits + thread_bits_),
                  .y = index_axis("output bit", 0, binning_.bits())};
    std::vector<double> chances(binning_.bits());
    for (int bit = 0; bit < binning_.bits(); ++bit)
      chances[bit] = 2 * expectation_.chance_of_one(bit) * (1 - expectation_.chance_of_one(bit));
    counts_.draw(figure, chances, "share flipped");
    return figure;
  }

 private:
  // Each bit takes a run of its own, so this is done once, on a small grid.
  void flip_seed_bits(const Workbench& bench) const {
    RunSettings small = bench.scene().run;
    small.block = small.block_size();
    small.threads = std::min(small.threads, (1023 / small.block + 1) * small.block);
    small.draws = static_cast<std::uint32_t>(window_.end_draw);
    const auto original = bench.own_sampler(small);
    const auto flipped = bench.own_sampler(small);
    if (!original) return;
    original->advance();
    for (int bit = 0; bit < seed_bits; ++bit) {
      flipped->start(small.seed ^ std::uint64_t{1} << bit);
      flipped->advance();
      counts_.add(
          SeedFlips{binning_, original->samples(), flipped->samples(), window_.first_draw, window_.draws()},
          bit, 1, small.threads * window_.draws());
    }
    flipped->finish();
  }

  const Expectation& expectation_;
  Binning binning_;
  Region window_;
  int thread_bits_;
  BitCounts counts_;
  std::uint64_t launches_ = 0;
};

}  // namespace

std::unique_ptr<Picture> make_avalanche(Workbench& bench, const Selection& selection) {
  return std::make_unique<Avalanche>(bench, selection);
}

}  // namespace rngscope
