#include <fmt/format.h>

#include <algorithm>

#include "analysis/for_each.cuh"
#include "analysis/labels.hpp"
#include "analysis/picture.hpp"
#include "analysis/products.hpp"
#include "analysis/raster.hpp"

namespace rngscope {
namespace {

constexpr int max_lag = 16;

template <Reading How>
struct ReadLevels {
  Binning binning;
  const std::uint32_t* words;
  std::int64_t column_stride, row_stride, pitch;
  Level* levels;

  RNGSCOPE_ANYWHERE void operator()(std::int64_t column, std::int64_t row) const {
    const std::uint32_t word = words[column * column_stride + row * row_stride];
    const std::uint32_t level = 2 * binning.cell<How>(word) + 1 - binning.cells;
    levels[row * pitch + column] = static_cast<Level>(level * binning.valid<How>(word));  // Without a branch.
  }
};

struct Moments {
  double mean = 0;
  double variance = 0;
};

struct ShadeCells {
  ProductJob job;
  const Products* own_rows;
  const Products* partner_rows;
  double launches;
  Moments moments;
  double* correlations;
  float* shades;

  RNGSCOPE_ANYWHERE void operator()(std::int64_t column, std::int64_t row) const {
    const auto x = static_cast<int>(column);
    const auto y = static_cast<int>(row);
    const int keeper = job.keeper(x, y);
    const Overlap overlap = job.overlap(x, y);
    const double pairs = launches * overlap.rows * overlap.length;
    double correlation = NAN;
    if (keeper >= 0 && moments.variance > 0) {
      Products sums = job.sums[keeper];
      if (job.axes == CorrelationAxes::threads)
        sums.of_members = (own_rows[x].of_members + partner_rows[y].of_members) / 2;
      const double centred =
          static_cast<double>(sums.of_pairs) - moments.mean * static_cast<double>(sums.of_members);
      correlation = (centred / pairs + moments.mean * moments.mean) / moments.variance;
    }
    correlations[y * job.width + x] = correlation;
    shades[y * job.width + x] = static_cast<float>(correlation * sqrt(pairs));
  }
};

// The corner of each launch that is correlated. It bounds the cost, whatever the launch's size.
Region choose_window(const Region& region, CorrelationAxes axes) {
  if (region.size() == 0) return {};
  if (axes == CorrelationAxes::threads) return region.cut_to(256, 1024);
  if (axes == CorrelationAxes::draws) return region.cut_to(4096, 32);
  const std::int64_t draws =
      std::min(region.draws(), std::clamp<std::int64_t>(8192 / region.threads(), 32, 1024));
  return region.cut_to(8192 / draws, draws);
}

class Correlation final : public Picture {
 public:
  Correlation(Workbench& bench, const Selection& selection)
      : Picture(selection),
        binning_(bench.expectation().binning(selection.bit)),
        window_(choose_window(paired_region(bench.scene().run, selection), selection.axes)),
        job_{.axes = selection.axes, .mirrored = selection.offset.none()} {
    const auto threads = static_cast<int>(window_.threads());
    const auto draws = static_cast<int>(window_.draws());
    job_.rows = by_thread() ? threads : draws;
    job_.pitch = by_thread() ? draws : threads;
    if (by_thread()) {
      job_.width = job_.height = threads;
    } else if (job_.axes == CorrelationAxes::draws) {
      job_.width = std::clamp(threads - job_.first_thread_lag(), 0, 2 * max_lag);
      job_.height = draws;
    } else if (threads > 0) {
      job_.width = 2 * std::min(max_lag, threads / 2) + 1;
      job_.height = 2 * std::min(max_lag, draws / 2) + 1;
    }
    sums_ = {bench.backend(), static_cast<std::size_t>(job_.width) * job_.height};
    own_ = make_side(bench.backend());
    if (!job_.mirrored) partner_ = make_side(bench.backend());
    job_.first = own_.levels.data();
    job_.second = partner().levels.data();
    job_.sums = sums_.data();
  }

  void add(const Feed& feed) override {
    if (sums_.empty() || !feed.completes(window_)) return;
    read(feed.own, {}, own_);
    if (!job_.mirrored) read(feed.partner, selection().offset, partner_);
    add_products(job_);
    ++launches_;
  }

  Figure figure(const Look&, const Feed&) const override {
    const Offset& offset = selection().offset;
    Figure figure{
        .title = binning_.bit < 0 ? "Correlation" : fmt::format("Correlation of bit {}", binning_.bit),
        .healthy = "Healthy: faint, with no stripes or spots."};
    if (by_thread()) {
      figure.x = index_axis("thread", window_.first_thread, job_.width);
      figure.y = index_axis("other thread", window_.first_thread + offset.thread, job_.height);
    } else {
      figure.x = index_axis("thread lag", offset.thread + job_.first_thread_lag(), job_.width);
      figure.y = job_.axes == CorrelationAxes::draws
                     ? index_axis("draw", window_.first_draw, job_.height)
                     : index_axis("draw lag", offset.draw - job_.height / 2, job_.height);
    }
    if (sums_.empty())
      return {.title = figure.title, .healthy = figure.healthy, .caption = "no sample has a partner"};

    figure.caption = shape_name(window_.threads(), window_.draws(), launches_) + "\n";
    if (window_.first_draw != 0) figure.title += ", " + draws_name(window_);
    if (launches_ == 0) {
      figure.caption += "waiting for those to be drawn";
    } else {
      figure.raster = make_raster(sums_.backend(), Raster::Scale::sigmas, figure.x, job_.width, figure.y,
                                  job_.height, {"correlation"});
      const Moments pooled = moments();
      for_each(sums_.backend(), job_.width, job_.height,
               ShadeCells{job_, own_.rows.data(), partner().rows.data(), static_cast<double>(launches_),
                          pooled, figure.raster.values.data(), figure.raster.shades.data()});
      figure.caption += pooled.variance > 0 ? furthest_note(figure.raster) : "the samples never vary";
    }
    Offset elsewhere = offset;
    elsewhere.thread = 0;
    if (job_.axes == CorrelationAxes::lags) elsewhere.draw = 0;
    if (!elsewhere.none()) figure.title += " with " + partner_name(elsewhere);
    return figure;
  }

 private:
  // The window's samples, or their partners.
  struct Side {
    Buffer<Level> levels;
    Buffer<Products> rows;  // Each row against itself, which gives the mean and the variance.
  };

  bool by_thread() const { return job_.axes == CorrelationAxes::threads; }
  const Side& partner() const { return job_.mirrored ? own_ : partner_; }

  Side make_side(Backend backend) const {
    return {{backend, static_cast<std::size_t>(job_.rows + square_side) * job_.pitch},
            {backend, static_cast<std::size_t>(job_.rows)}};
  }

  void add_products(const ProductJob& job) const {
    (sums_.backend() == Backend::cuda ? add_products_on_gpu : add_products_on_cpu)(job);
  }

  void read(const Samples& samples, const Offset& offset, const Side& side) const {
    Level* const levels = side.levels.data();
    with_reading(binning_, [&]<Reading How>() {
      for_each(
          sums_.backend(), job_.pitch, job_.rows,
          ReadLevels<How>{binning_,
                          samples.at(window_.first_thread + offset.thread, window_.first_draw + offset.draw),
                          by_thread() ? samples.draw_stride : samples.thread_stride,
                          by_thread() ? samples.thread_stride : samples.draw_stride, job_.pitch, levels});
    });
    add_products({CorrelationAxes::draws, job_.rows, job_.pitch, 1, job_.rows, false, levels, levels,
                  side.rows.data()});
  }

  Moments moments() const {
    const auto count = static_cast<double>(launches_ * window_.size());
    double squares = 0;
    double doubled = 0;
    for (const Products& row : own_.rows.to_host()) {
      squares += static_cast<double>(row.of_pairs);
      doubled += static_cast<double>(row.of_members);
    }
    const double mean = doubled / 2 / count;
    return {mean, squares / count - mean * mean};
  }

  Binning binning_;
  Region window_;
  ProductJob job_;
  Side own_;
  Side partner_;
  Buffer<Products> sums_;
  std::uint64_t launches_ = 0;
};

}  // namespace

std::unique_ptr<Picture> make_correlation(Workbench& bench, const Selection& selection) {
  return std::make_unique<Correlation>(bench, selection);
}

}  // namespace rngscope
