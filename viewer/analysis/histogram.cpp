#include <fmt/format.h>

#include <algorithm>
#include <limits>
#include <numeric>

#include "analysis/count_tally.hpp"
#include "analysis/labels.hpp"
#include "analysis/picture.hpp"
#include "analysis/statistics.hpp"
#include "base/text.hpp"

namespace rngscope {
namespace {

constexpr double band_sigmas = 3;
constexpr double infinity = std::numeric_limits<double>::infinity();
constexpr double nothing = std::numeric_limits<double>::quiet_NaN();

struct Bin {
  double from = 0;
  double to = 0;
  double count = 0;
  double probability = 0;
  double slack = 0;

  double centre() const { return (from + to) / 2; }

  // The count, less any excess that a float's rounding explains.
  double unexplained(double total) const {
    return count - std::clamp(count - total * probability, -total * slack, total * slack);
  }
};

class Histogram final : public Picture {
 public:
  Histogram(Workbench& bench, const Selection& selection)
      : Picture(selection),
        counts_(bench.counts(of_differences() ? Counting::differences : Counting::values, selection)),
        shares_(of_differences() ? bench.expectation().difference_shares(selection.bit)
                                 : bench.expectation().cell_shares(selection.bit)),
        window_note_(window_note(bench.scene().run, selection.window)) {}

  void add(const Feed&) override {}

  Figure figure(const Look& look, const Feed&) const override {
    const std::vector<std::uint64_t> cells = counts_.histogram();
    const auto total = static_cast<double>(std::reduce(cells.begin(), cells.begin() + max_cells));
    const std::vector<Bin> bins = join(cells, look.bins != 0 ? look.bins : automatic_bins(total));
    const bool residuals = look.show == HistogramShow::residuals;

    Figure figure{.title = std::string(of_differences() ? "Histogram of differences" : "Histogram") +
                           (residuals ? ", in σ" : ""),
                  .healthy = "Healthy: the bars end inside the band.",
                  .x = {x_label(), bins.front().from, bins.back().to, counts_.binning().whole_numbers()},
                  .y = {residuals ? "σ from chance" : "count", 0, 0, !residuals},
                  .table = {.columns = {"from", "to", "count", "expected", "sigmas"}}};
    Series bars{.label = "samples", .bar_width = bins.front().to - bins.front().from};
    Series band{.kind = Series::Kind::band, .label = "chance ±3σ"};
    const double shift = counts_.binning().whole_numbers() ? 0.5 : 0;
    for (const Bin& bin : bins) {
      const double sigmas = binomial_sigmas(bin.unexplained(total), total, bin.probability);
      bars.x.push_back(bin.from + bars.bar_width / 2);
      bars.y.push_back(residuals ? sigmas : bin.count);
      band.x.insert(band.x.end(), {bin.from, bin.to});
      const bool as_before = &bin != bins.data() && (&bin)[-1].probability == bin.probability;
      const auto band_edge = [&](const std::vector<double>& edges, double distance) {
        return residuals   ? distance
               : as_before ? edges.back()
                           : binomial_count_at(distance, total, bin.probability);
      };
      band.y.insert(band.y.end(), 2, band_edge(band.y, -band_sigmas));
      band.y_top.insert(band.y_top.end(), 2, band_edge(band.y_top, band_sigmas));
      figure.table.rows.push_back(
          {bin.from + shift, bin.to - shift, bin.count, total * bin.probability, sigmas});
      figure.table.row_x.push_back(bin.centre());
    }
    figure.series = {std::move(bars), std::move(band)};
    const std::uint64_t invalid = add_guard_bins(figure, cells, residuals);
    fit_y_axis(figure, residuals);
    figure.caption = caption(bins, total, invalid);
    return figure;
  }

 private:
  bool of_differences() const { return !selection().offset.none(); }

  double automatic_bins(double total) const {
    const Binning& binning = counts_.binning();
    const bool one_value_each = binning.whole_numbers() && binning.width == 1;
    return one_value_each ? max_cells : std::clamp(total / 16, 16.0, binning.flat ? 32.0 : 64.0);
  }

  std::string x_label() const {
    if (!of_differences()) return sample_name(counts_.binning());
    const std::string partner = partner_name(selection().offset);
    if (selection().bit >= 0) return fmt::format("bit {} differs at {}", selection().bit, partner);
    return fmt::format("step to {}, wrapped", partner);
  }

  // The axis of differences is that of the values, moved so that 0 lies where equal samples are counted.
  double edge(std::uint32_t cell) const {
    const Binning& binning = counts_.binning();
    if (!of_differences() || binning.bit >= 0) return binning.edge(cell);
    const std::uint32_t of_equals = binning.centres_differences() ? binning.cells / 2 : 0;
    return binning.edge(cell) - binning.edge(of_equals) - (binning.whole_numbers() ? 0.5 : 0);
  }

  std::vector<Bin> join(const std::vector<std::uint64_t>& cells, double most) const {
    const Binning& binning = counts_.binning();
    const std::uint32_t joined = cells_per_bin(binning, most);
    std::vector<Bin> bins;
    for (std::uint32_t cell = 0; cell < binning.cells; ++cell) {
      if (cell % joined == 0) bins.push_back({.from = edge(cell)});
      Bin& bin = bins.back();
      bin.to = edge(cell + 1);
      bin.count += static_cast<double>(cells[cell]);
      bin.probability += shares_.chance[cell];
      bin.slack = std::max(bin.slack, shares_.slack[cell]);
    }
    return bins;
  }

  // Below, above and not a number stand apart from the others, and only when they occur.
  static std::uint64_t add_guard_bins(Figure& figure, const std::vector<std::uint64_t>& cells,
                                      bool residuals) {
    const Axis inside = figure.x;
    const double shift = inside.whole ? 0.5 : 0;
    const double width = (inside.max - inside.min) / 24;
    Series guards{.kind = Series::Kind::alarm_bars, .label = "out of range", .bar_width = width};
    const auto add_guard = [&](std::uint32_t cell, double from, double to, double x) {
      const auto count = static_cast<double>(cells[cell]);
      figure.table.rows.push_back({from, to, count, 0, nothing});
      figure.table.row_x.push_back(x);
      if (count == 0) return;
      guards.x.push_back(x);
      guards.y.push_back(residuals ? full_colour_sigmas : count);
      figure.x.min = std::min(figure.x.min, x - width);
      figure.x.max = std::max(figure.x.max, x + width);
    };
    add_guard(cell_below, -infinity, inside.min - shift, inside.min - width);
    add_guard(cell_above, inside.max + shift, infinity, inside.max + width);
    add_guard(cell_not_a_number, nothing, nothing, inside.max + 2.5 * width);
    if (!guards.x.empty()) figure.series.push_back(std::move(guards));
    return cells[cell_below] + cells[cell_above] + cells[cell_not_a_number];
  }

  static void fit_y_axis(Figure& figure, bool residuals) {
    double most = residuals ? 5 : 1;
    for (const Series& series : figure.series) {
      for (const double y : series.y) most = std::max(most, std::abs(y));
      for (const double y : series.y_top) most = std::max(most, y);
    }
    figure.y.max = most * 1.1;
    figure.y.min = residuals ? -figure.y.max : 0;
    // One stray value among billions must still be seen.
    for (Series& series : figure.series) {
      if (series.kind != Series::Kind::alarm_bars) continue;
      for (double& y : series.y) y = std::max(y, most / 40);
    }
  }

  std::string caption(const std::vector<Bin>& bins, double total, std::uint64_t invalid) const {
    std::vector<double> observed;
    std::vector<double> expected;
    for (const Bin& bin : bins) {
      observed.push_back(bin.unexplained(total));
      expected.push_back(total * bin.probability);
    }
    const ChiSquare test = chi_square(observed, expected);
    std::string text =
        counted(static_cast<std::uint64_t>(total) + invalid, of_differences() ? "pair" : "sample") +
        window_note_;
    if (invalid != 0) text += fmt::format(", {} out of range", rounded_count(static_cast<double>(invalid)));
    if (test.degrees == 0) return text + "\ntoo few for χ²";
    return fmt::format(
        "{}\nχ² = {} on {} d.f., {}", text,
        test.statistic < 100 ? fmt::format("{:.2f}", test.statistic) : rounded_count(test.statistic),
        test.degrees, describe_p(test.log10_p()));
  }

  const CountTally& counts_;
  Shares shares_;
  std::string window_note_;
};

}  // namespace

std::unique_ptr<Picture> make_histogram(Workbench& bench, const Selection& selection) {
  return std::make_unique<Histogram>(bench, selection);
}

}  // namespace rngscope
