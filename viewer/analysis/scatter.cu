#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "analysis/count_tally.hpp"
#include "analysis/for_each.cuh"
#include "analysis/labels.hpp"
#include "analysis/picture.hpp"
#include "analysis/raster.hpp"
#include "analysis/statistics.hpp"
#include "base/text.hpp"

namespace rngscope {
namespace {

constexpr std::int64_t max_points = 16384;

struct CollectPoints {
  Binning binning;
  Feed feed;
  Offset offset;
  std::int64_t first_thread, first_draw, threads;
  Point* points;

  RNGSCOPE_ANYWHERE void operator()(std::int64_t at, std::int64_t) const {
    const std::int64_t thread = first_thread + at % threads;
    const std::int64_t draw = first_draw + at / threads;
    const std::uint32_t a = *feed.own.at(thread, draw);
    const std::uint32_t b = *feed.partner.at(thread + offset.thread, draw + offset.draw);
    points[at] = binning.valid(a) && binning.valid(b)
                     ? Point{static_cast<float>(binning.position(a)), static_cast<float>(binning.position(b))}
                     : Point{NAN, NAN};
  }
};

struct JoinCells {
  const std::uint64_t* grid;
  std::int64_t cells, joined, bins;
  double* counts;

  RNGSCOPE_ANYWHERE void operator()(std::int64_t x, std::int64_t y) const {
    std::uint64_t sum = 0;
    for (std::int64_t a = x * joined; a < (x + 1) * joined && a < cells; ++a) {
      for (std::int64_t b = y * joined; b < (y + 1) * joined && b < cells; ++b) sum += grid[a * cells + b];
    }
    counts[y * bins + x] = static_cast<double>(sum);
  }
};

// Row 0 of `marginals` sums the columns, and row 1 the rows.
struct SumMarginals {
  const double* counts;
  std::int64_t bins;
  double* marginals;

  RNGSCOPE_ANYWHERE void operator()(std::int64_t bin, std::int64_t side) const {
    double sum = 0;
    RNGSCOPE_UNROLL
    for (std::int64_t other = 0; other < bins; ++other)
      sum += counts[bin * (side == 0 ? 1 : bins) + other * (side == 0 ? bins : 1)];
    marginals[side * bins + bin] = sum;
  }
};

// Chance is worked out from the observed marginals, so a bias alone does not look like dependence.
struct ShadeCells {
  const double* counts;
  const double* marginals;
  std::int64_t bins;
  double total;
  float* shades;

  RNGSCOPE_ANYWHERE void operator()(std::int64_t x, std::int64_t y) const {
    const double across = marginals[x] / total;
    const double up = marginals[bins + y] / total;
    const double spread = sqrt((1 - across) * (1 - up));
    shades[y * bins + x] =
        across * up > 0 && spread > 0
            ? static_cast<float>(poisson_sigmas(counts[y * bins + x], total * across * up) / spread)
            : NAN;
  }
};

std::string scatter_title(const Offset& offset) {
  for (const auto& [alone, name] : {std::pair{Offset{.seed = offset.seed}, "seeds"},
                                    {Offset{.launch = offset.launch}, "launches"},
                                    {Offset{.thread = offset.thread}, "threads"},
                                    {Offset{.draw = offset.draw}, "draws"}}) {
    if (offset == alone && !offset.none()) return fmt::format("Scatter of {}", name);
  }
  return "Scatter";
}

class Scatter final : public Picture {
 public:
  Scatter(Workbench& bench, const Selection& selection)
      : Picture(selection),
        counts_(bench.counts(Counting::pairs, selection)),
        paired_(paired_region(bench.scene().run, selection)),
        window_note_(window_note(bench.scene().run, selection.window)),
        points_(bench.backend(), max_points) {}

  void add(const Feed& feed) override {
    for (const Region& revealed : regions_between(feed.from, feed.to, feed.own.threads)) {
      const Region region = revealed.within(paired_);
      if (pairs_ < max_points) {
        for_each(points_.backend(), std::min(region.size(), max_points - pairs_), 1,
                 CollectPoints{counts_.binning(), feed, selection().offset, region.first_thread,
                               region.first_draw, region.threads(), points_.data() + pairs_});
      }
      pairs_ += region.size();
    }
  }

  Figure figure(const Look& look, const Feed&) const override {
    const Binning& binning = counts_.binning();
    Figure figure{.title = scatter_title(selection().offset),
                  .healthy = "Healthy: even grain, no lines or clumps.",
                  .caption = counted(pairs_, "pair") + window_note_,
                  .x = value_axis(binning, sample_name(binning)),
                  .y = value_axis(binning, "at " + partner_name(selection().offset))};
    // Few distinct values would draw their points on top of each other.
    const bool few_values = binning.whole_numbers() && binning.width == 1;
    if (paired_.size() == 0) {
      figure.caption += "\nno sample has a partner at this offset";
    } else if (look.style == ScatterStyle::points ||
               (look.style == ScatterStyle::automatic && pairs_ <= max_points && !few_values)) {
      draw_points(figure);
    } else {
      draw_density(figure, look.bins != 0 ? look.bins
                           : few_values   ? max_cells
                                          : std::clamp(std::sqrt(pairs_ / 8.0), 16.0, 128.0));
    }
    return figure;
  }

 private:
  void draw_points(Figure& figure) const {
    const std::int64_t shown = std::min(pairs_, max_points);
    figure.points = {points_.backend(), std::span<const Point>(points_.data(), shown)};
    figure.point_label = "a sample and its partner";
    figure.caption += shown == pairs_ ? "\none point for each"
                                      : fmt::format("\nthe first {} as points", with_commas(shown));
  }

  void draw_density(Figure& figure, double most_bins) const {
    const Backend backend = points_.backend();
    const Binning& binning = counts_.binning();
    const std::uint32_t joined = cells_per_bin(binning, most_bins);
    const int bins = static_cast<int>((binning.cells + joined - 1) / joined);
    const double end = figure.x.min + bins * (binning.edge(joined) - figure.x.min);
    Raster raster = make_raster(backend, Raster::Scale::sigmas, {"x", figure.x.min, end}, bins,
                                {"y", figure.x.min, end}, bins, {"count"});
    const Buffer<double> marginals(backend, 2 * static_cast<std::size_t>(bins));
    for_each(backend, bins, bins,
             JoinCells{counts_.grid(), binning.cells, joined, bins, raster.values.data()});
    for_each(backend, bins, 2, SumMarginals{raster.values.data(), bins, marginals.data()});
    const std::vector<double> columns = marginals.to_host(0, bins);
    const double total = std::reduce(columns.begin(), columns.end());
    const auto used = bins - std::ranges::count(columns, 0.0);
    for_each(backend, bins, bins,
             ShadeCells{raster.values.data(), marginals.data(), bins, total, raster.shades.data()});
    // Empty rows and columns are left blank, and a plot that is nearly all blank must say why.
    const bool crowded = used <= std::max(bins / 8, 1) && total > 0;
    figure.caption +=
        "\n" + (crowded ? fmt::format("values in only {} of {} bins", used, bins) : furthest_note(raster));
    figure.raster = std::move(raster);
  }

  const CountTally& counts_;
  Region paired_;
  std::string window_note_;
  Buffer<Point> points_;
  std::int64_t pairs_ = 0;
};

}  // namespace

std::unique_ptr<Picture> make_scatter(Workbench& bench, const Selection& selection) {
  return std::make_unique<Scatter>(bench, selection);
}

}  // namespace rngscope
