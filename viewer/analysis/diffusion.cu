#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "analysis/for_each.cuh"
#include "analysis/labels.hpp"
#include "analysis/picture.hpp"
#include "base/text.hpp"

namespace rngscope {
namespace {

constexpr std::size_t max_marks = 200;
constexpr std::int64_t groups = 32;

struct Place {
  double x, y;
};

// Each step takes two draws, scaled to mean 0 and variance 1.
struct Walk {
  Binning binning;
  Samples samples;
  std::int64_t first_draw, steps;
  double centre, scale;
  Place* places;

  RNGSCOPE_ANYWHERE double stride(std::int64_t thread, std::int64_t draw) const {
    const std::uint32_t word = *samples.at(thread, draw);
    return binning.valid(word) ? (binning.position(word) - centre) * scale : 0;
  }

  RNGSCOPE_ANYWHERE void operator()(std::int64_t, std::int64_t thread) const {
    Place place = places[thread];
    for (std::int64_t draw = first_draw; draw < first_draw + 2 * steps; draw += 2) {
      place = {place.x + stride(thread, draw), place.y + stride(thread, draw + 1)};
    }
    places[thread] = place;
  }
};

struct Sums {
  double x, y, squares;
};

struct SumGroup {
  const Place* places;
  std::int64_t particles;
  Sums* sums;

  RNGSCOPE_ANYWHERE void operator()(std::int64_t group, std::int64_t) const {
    Sums sum{};
    for (std::int64_t at = group; at < particles; at += groups) {
      sum = {sum.x + places[at].x, sum.y + places[at].y,
             sum.squares + places[at].x * places[at].x + places[at].y * places[at].y};
    }
    sums[group] = sum;
  }
};

struct ScalePlaces {
  const Place* places;
  double scale;
  Point* points;

  RNGSCOPE_ANYWHERE void operator()(std::int64_t at, std::int64_t) const {
    points[at] = {static_cast<float>(places[at].x * scale), static_cast<float>(places[at].y * scale)};
  }
};

class Diffusion final : public Picture {
 public:
  Diffusion(Workbench& bench, const Selection& selection)
      : Picture(selection),
        binning_(bench.expectation().binning()),
        window_(window_region(bench.scene().run, selection.window).cut_to(2048, 1024)),
        places_(bench.backend(), static_cast<std::size_t>(window_.threads())),
        sums_(bench.backend(), (max_marks + 1) * groups) {
    // The distribution of where samples lie on an axis.
    Distribution along_axis = bench.expectation().distribution();
    if (binning_.kind == Reading::bits) along_axis = unit_uniform();
    if (binning_.logarithmic) along_axis.family = Family::normal;
    centre_ = along_axis.mean();
    deviation_ = std::sqrt(along_axis.variance());
  }

  void add(const Feed& feed) override {
    if (!feed.completes(window_)) return;
    for (std::int64_t done = 0; done < window_.draws() / 2;) {
      const std::int64_t mark = marks_.empty() ? 1 : marks_.back() + 1 + marks_.back() / 4;
      const std::int64_t steps = std::min(window_.draws() / 2 - done, mark - steps_);
      for_each(places_.backend(), 1, window_.threads(),
               Walk{binning_, feed.own, window_.first_draw + 2 * done, steps, centre_, 1 / deviation_,
                    places_.data()},
               steps);
      done += steps;
      steps_ += steps;
      if (steps_ != mark) continue;
      measure(marks_.size());
      marks_.push_back(mark);
    }
  }

  Figure figure(const Look& look, const Feed&) const override {
    const bool as_cloud = look.part == Part::points;
    Figure figure{.title = as_cloud ? "Diffusion" : "Spread of the cloud",
                  .healthy = as_cloud ? "Healthy: round, with 95% inside the circle."
                                      : "Healthy: the line stays in the band."};
    if (steps_ == 0) {
      figure.caption = window_.draws() < 2 ? "a step needs two draws" : "waiting for the first steps";
      return figure;
    }
    measure(marks_.size());
    const std::vector<Sums> sums = sums_.to_host(0, (marks_.size() + 1) * groups);
    const Sums now = mean_of(sums, marks_.size());
    figure.caption = fmt::format("{}, {}\nspread {:.2f} times theory", counted(window_.threads(), "particle"),
                                 counted(steps_, "step"), spread(now, steps_));
    if (as_cloud) {
      draw_cloud(figure, now);
    } else {
      draw_spread(figure, sums);
    }
    return figure;
  }

 private:
  void measure(std::size_t mark) const {
    for_each(places_.backend(), groups, 1,
             SumGroup{places_.data(), window_.threads(), sums_.data() + mark * groups});
  }

  Sums mean_of(const std::vector<Sums>& sums, std::size_t mark) const {
    const auto particles = static_cast<double>(window_.threads());
    Sums mean{};
    for (const Sums& group : std::span(sums).subspan(mark * groups, groups)) {
      mean = {mean.x + group.x / particles, mean.y + group.y / particles,
              mean.squares + group.squares / particles};
    }
    return mean;
  }

  // The root mean square distance from the cloud's own centre, over what theory expects.
  double spread(const Sums& mean, std::int64_t steps) const {
    const auto particles = static_cast<double>(window_.threads());
    const double variance = std::max(mean.squares - mean.x * mean.x - mean.y * mean.y, 0.0) * particles /
                            std::max(particles - 1, 1.0);
    return std::sqrt(variance / (2 * static_cast<double>(steps)));
  }

  void draw_cloud(Figure& figure, const Sums& now) const {
    const double scale = 1 / std::sqrt(static_cast<double>(steps_));
    const double reach =
        4.5 * std::exp2(std::max(0.0, std::ceil(std::log2(std::sqrt(now.squares) * scale / 2.5))));
    figure.x = {"x ÷ √steps", -reach, reach};
    figure.y = {"y ÷ √steps", -reach, reach};
    figure.points = {places_.backend(), places_.size()};
    for_each(places_.backend(), window_.threads(), 1,
             ScalePlaces{places_.data(), scale, figure.points.data()});
    figure.point_label = "one thread";
    figure.square = true;
    figure.series = {circle("theory", std::sqrt(-2 * std::log(0.05)))};
  }

  void draw_spread(Figure& figure, const std::vector<Sums>& sums) const {
    const double margin = 1.5 / std::sqrt(static_cast<double>(window_.threads()));
    Series line{.kind = Series::Kind::line, .label = "measured"};
    figure.table.columns = {"steps", "spread", "theory"};
    for (std::size_t mark = 0; mark <= marks_.size(); ++mark) {
      const std::int64_t steps = mark < marks_.size() ? marks_[mark] : steps_;
      const double theory = std::sqrt(2 * static_cast<double>(steps));
      line.x.push_back(std::log10(static_cast<double>(steps)));
      line.y.push_back(spread(mean_of(sums, mark), steps));
      figure.table.rows.push_back({static_cast<double>(steps), line.y.back() * theory, theory});
    }
    figure.table.row_x = line.x;
    figure.x = {"steps", 0, std::max(line.x.back(), 1.0), false, 10};
    figure.y = {"spread ÷ theory", -0.03, std::max(1.5, 1.1 * std::ranges::max(line.y))};
    const Series band{Series::Kind::band,
                      "chance ±3σ",
                      {0, figure.x.max},
                      {1 - margin, 1 - margin},
                      {1 + margin, 1 + margin}};
    figure.series = {std::move(line), band};
  }

  Binning binning_;
  double centre_ = 0;
  double deviation_ = 1;
  Region window_;
  Buffer<Place> places_;
  Buffer<Sums> sums_;                // By group: for each mark, then for now.
  std::vector<std::int64_t> marks_;  // Step counts at which the spread was measured.
  std::int64_t steps_ = 0;
};

}  // namespace

std::unique_ptr<Picture> make_diffusion(Workbench& bench, const Selection& selection) {
  return std::make_unique<Diffusion>(bench, selection);
}

}  // namespace rngscope
