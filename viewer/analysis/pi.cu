#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numbers>

#include "analysis/for_each.cuh"
#include "analysis/labels.hpp"
#include "analysis/picture.hpp"
#include "analysis/statistics.hpp"
#include "base/text.hpp"

namespace rngscope {
namespace {

constexpr std::int64_t darts_shown = 8192;
constexpr std::int64_t seeds_kept = 100;
constexpr std::int64_t batch = 32;

// One dart for each thread, from two draws. A dart with a sample out of range misses.
struct Throw {
  Binning binning;
  const double* ranks;  // Of each fine cell; null where a sample's own value gives its rank.
  Samples samples;
  std::int64_t draw;
  Point* darts;
  std::uint64_t* hits;

  // A valid sample as a fraction from 0 to 1, evenly spread if the promise is kept.
  RNGSCOPE_ANYWHERE double fraction(std::uint32_t word) const {
    if (ranks != nullptr) return ranks[binning.fine_cell(binning.fixed_point(word))];
    return binning.kind == Reading::integers ? (binning.index(word) + 0.5) / (binning.last_index + 1.0)
                                             : binning.position(word);
  }

  RNGSCOPE_ANYWHERE void operator()(std::int64_t, std::int64_t batch_number) const {
    std::uint64_t inside = 0;
    for (std::int64_t thread = batch_number * batch;
         thread < (batch_number + 1) * batch && thread < samples.threads; ++thread) {
      const std::uint32_t a = *samples.at(thread, draw);
      const std::uint32_t b = *samples.at(thread, draw + 1);
      const bool valid = binning.valid(a) && binning.valid(b);
      const double x = valid ? fraction(a) : NAN;
      const double y = valid ? fraction(b) : NAN;
      inside += x * x + y * y <= 1 ? 1 : 0;
      if (darts != nullptr && thread < darts_shown)
        darts[thread] = {static_cast<float>(x), static_cast<float>(y)};
    }
    add_shared(*hits, inside);
  }
};

bool needs_ranks(const Expectation& expectation) {
  const Binning& binning = expectation.binning();
  return binning.kind == Reading::reals || binning.fine_shift == 0 ||
         expectation.promise().precision != Precision{};
}

// Darts from few values fall on a grid, where even perfect ones do not give exactly pi.
double chance_of_a_hit(const Expectation& expectation) {
  if (!needs_ranks(expectation)) return std::numbers::pi / 4;
  const std::vector<double> ranks = expectation.fine_ranks();
  const std::vector<double>& chances = expectation.fine_shares().chance;
  double hits = 0;
  double inside = 0;  // The chance that y is small enough, which grows as x falls.
  for (std::size_t x = ranks.size(), y = 0; x-- > 0;) {
    for (; y < ranks.size() && ranks[x] * ranks[x] + ranks[y] * ranks[y] <= 1; ++y) inside += chances[y];
    hits += chances[x] * inside;
  }
  return hits;
}

class Pi final : public Picture {
 public:
  Pi(Workbench& bench, const Selection& selection)
      : Picture(selection),
        binning_(bench.expectation().binning()),
        window_(window_region(bench.scene().run, selection.window).cut_to(max_threads, 2)),
        chance_(chance_of_a_hit(bench.expectation())),
        ranks_(bench.backend(),
               std::span<const double>(needs_ranks(bench.expectation()) ? bench.expectation().fine_ranks()
                                                                        : std::vector<double>())),
        darts_(bench.backend(), static_cast<std::size_t>(std::min(window_.threads(), darts_shown))),
        hits_(bench.backend(), seeds_kept) {}

  void add(const Feed& feed) override {
    if (window_.draws() < 2 || !feed.completes(window_)) return;
    if (feed.launch == 0) {
      launches_ = 0;
      memory::fill(hits_.backend(), hits_.data() + seeds_++ % seeds_kept, 0, sizeof(std::uint64_t));
    }
    for_each(hits_.backend(), 1, (window_.threads() + batch - 1) / batch,
             Throw{binning_, ranks_.data(), feed.own, window_.first_draw,
                   seeds_ == 1 && launches_ == 0 ? darts_.data() : nullptr,
                   hits_.data() + (seeds_ - 1) % seeds_kept},
             batch);
    ++launches_;
  }

  Figure figure(const Look& look, const Feed&) const override {
    const bool as_darts = look.part == Part::points;
    Figure figure{.title = as_darts ? "Darts for π" : "Estimates of π",
                  .healthy = as_darts ? "Healthy: even, with π/4 inside the arc."
                                      : "Healthy: the dots lie in the band.",
                  .x = {fmt::format("draw {}", window_.first_draw)},
                  .y = {fmt::format("draw {}", window_.first_draw + 1)}};
    if (seeds_ == 0) {
      figure.caption = window_.draws() < 2 ? "a dart needs two draws" : "waiting for the first two draws";
      return figure;
    }
    const std::vector<std::uint64_t> hits = hits_.to_host();
    const auto darts = static_cast<double>(launches_ * window_.threads());
    const auto latest = static_cast<double>(hits[(seeds_ - 1) % seeds_kept]);
    figure.caption =
        fmt::format("{}{}\nπ ≈ {:.5f}, {:+.1f}σ from chance", counted(launches_ * window_.threads(), "dart"),
                    seeds_ > 1 ? " for each of " + counted(seeds_, "seed") : "", 4 * latest / darts,
                    binomial_sigmas(latest, darts, chance_));
    if (as_darts) {
      figure.points = {darts_.backend(), std::span<const Point>(darts_.data(), darts_.size())};
      figure.point_label = "the first " + counted(darts_.size(), "dart");
      figure.series = {circle("", 1, 0.25)};
      figure.square = true;
    } else {
      draw_estimates(figure, hits, darts);
    }
    return figure;
  }

 private:
  void draw_estimates(Figure& figure, const std::vector<std::uint64_t>& hits, double darts) const {
    const std::int64_t first = std::max<std::int64_t>(seeds_ - seeds_kept, 0);
    const double low = 4 * binomial_count_at(-3, darts, chance_) / darts;
    const double high = 4 * binomial_count_at(3, darts, chance_) / darts;
    Series dots{.kind = Series::Kind::dots, .label = "one seed"};
    figure.table.columns = {"seed number", "darts", "estimate", "sigmas"};
    double reach = (high - low) * 0.7;
    for (std::int64_t seed = first; seed < seeds_; ++seed) {
      const auto inside = static_cast<double>(hits[seed % seeds_kept]);
      dots.x.push_back(static_cast<double>(seed));
      dots.y.push_back(4 * inside / darts);
      figure.table.rows.push_back(
          {dots.x.back(), darts, dots.y.back(), binomial_sigmas(inside, darts, chance_)});
      reach = std::max(reach, 1.15 * std::abs(dots.y.back() - 4 * chance_));
    }
    figure.table.row_x = dots.x;
    figure.x = index_axis("seed number", first, seeds_ - first);
    figure.y = {"estimate", 4 * chance_ - reach, 4 * chance_ + reach};
    const Series band{
        Series::Kind::band, "chance ±3σ", {figure.x.min, figure.x.max}, {low, low}, {high, high}};
    figure.series = {std::move(dots), band};
  }

  Binning binning_;
  Region window_;
  double chance_;
  Buffer<double> ranks_;
  Buffer<Point> darts_;
  Buffer<std::uint64_t>
      hits_;  // For each of the latest seeds. Pooling them would hide errors that change with the seed.
  std::int64_t seeds_ = 0;
  std::int64_t launches_ = 0;  // With the latest seed.
};

}  // namespace

std::unique_ptr<Picture> make_pi(Workbench& bench, const Selection& selection) {
  return std::make_unique<Pi>(bench, selection);
}

}  // namespace rngscope
