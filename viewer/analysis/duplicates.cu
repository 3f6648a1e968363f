#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "analysis/birthday.hpp"
#include "analysis/for_each.cuh"
#include "analysis/labels.hpp"
#include "analysis/picture.hpp"
#include "base/text.hpp"
#include "rngscope/mix.hpp"

namespace rngscope {
namespace {

constexpr std::int64_t max_samples = 1 << 21;
constexpr std::uint32_t slots = 2 * max_samples;

// A hash set whose last slot stands for the word 0, which elsewhere means empty.
struct Insert {
  Samples samples;
  std::int64_t first_position;
  std::uint32_t* set;
  std::uint64_t* repeats;

  RNGSCOPE_ANYWHERE void operator()(std::int64_t, std::int64_t at) const {
    const std::int64_t position = first_position + at;
    const std::uint32_t word = *samples.at(position % samples.threads, position / samples.threads);
    const std::uint32_t key = word == 0 ? 1 : word;
    for (std::uint32_t slot = word == 0 ? slots : mix(word) % slots;; slot = (slot + 1) % slots) {
      const std::uint32_t found = claim_shared(set[slot], key);
      if (found == 0) return;
      if (found == key) break;
    }
    add_shared(*repeats, 1);
  }
};

class Duplicates final : public Picture {
 public:
  Duplicates(Workbench& bench, const Selection& selection)
      : Picture(selection),
        model_(bench.expectation()),
        window_(window_region(bench.scene().run, selection.window)),
        set_(bench.backend(), slots + 1) {
    for (std::int64_t mark = 2; mark < max_samples; mark += 1 + mark / 8) marks_.push_back(mark);
    marks_.push_back(max_samples);
    repeats_ = {bench.backend(), marks_.size()};
  }

  void add(const Feed& feed) override {
    std::int64_t from = std::max(feed.from, window_.first_draw * window_.threads());
    const std::int64_t to = std::min(feed.to, window_.end_draw * window_.threads());
    while (from < to && seen_ < max_samples) {
      const auto mark = std::ranges::upper_bound(marks_, seen_);
      const std::int64_t count = std::min(to - from, *mark - seen_);
      for_each(set_.backend(), 1, count,
               Insert{feed.own, from, set_.data(), repeats_.data() + (mark - marks_.begin())});
      from += count;
      seen_ += count;
    }
  }

  Figure figure(const Look&, const Feed&) const override {
    Figure figure{
        .title = "Duplicates",
        .healthy = "Healthy: the line stays in the band.",
        .x = {"samples", 0, std::max(static_cast<double>(seen_), 2.0), true},
        .y = {"repeats", 0, 4, true},
        .table = {.columns = {"samples", "repeats", "expected", "fewest by chance", "most by chance"}}};
    Series band{.kind = Series::Kind::band, .label = "birthday curve ±3σ", .x = {0}, .y = {0}, .y_top = {0}};
    Series line{.kind = Series::Kind::line, .label = "seen", .x = {0}, .y = {0}};
    double expected = 0;
    const std::vector<std::uint64_t> repeats = repeats_.to_host();
    for (std::size_t mark = 0; line.x.back() < static_cast<double>(seen_); ++mark) {
      const auto samples = static_cast<double>(std::min(marks_[mark], seen_));
      const Repeats fewest = model_.fewest(samples);
      const Repeats most = model_.most(samples);
      expected = fewest.mean;
      line.x.push_back(samples);
      line.y.push_back(line.y.back() + static_cast<double>(repeats[mark]));
      band.x.push_back(samples);
      band.y.push_back(std::max(fewest.mean - 3 * std::sqrt(fewest.variance), 0.0));
      band.y_top.push_back(most.mean + 3 * std::sqrt(most.variance) + 1);
      figure.table.rows.push_back({samples, line.y.back(), expected, band.y.back(), band.y_top.back()});
      figure.table.row_x.push_back(samples);
    }
    figure.y.max = 1.1 * std::max({line.y.back(), band.y_top.back(), figure.y.max});
    figure.y.min = -figure.y.max / 40;
    figure.caption = fmt::format(
        "{}{}\n{}; chance gives about {}", seen_ == max_samples ? "the first " : "", counted(seen_, "sample"),
        counted(static_cast<std::uint64_t>(line.y.back()), "repeat"), rounded_count(expected));
    figure.series = {std::move(line), std::move(band)};
    return figure;
  }

 private:
  BirthdayModel model_;
  Region window_;
  Buffer<std::uint32_t> set_;
  std::vector<std::int64_t> marks_;  // Sample counts at which the curve has a point.
  Buffer<std::uint64_t> repeats_;    // Since the mark before.
  std::int64_t seen_ = 0;
};

}  // namespace

std::unique_ptr<Picture> make_duplicates(Workbench& bench, const Selection& selection) {
  return std::make_unique<Duplicates>(bench, selection);
}

}  // namespace rngscope
