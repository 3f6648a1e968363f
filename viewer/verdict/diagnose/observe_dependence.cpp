#include <fmt/format.h>

#include <algorithm>

#include "base/text.hpp"
#include "verdict/diagnose/symptoms.hpp"

namespace rngscope {
namespace {

Symptom symptom_along(const Offset& offset) {
  return offset.launch != 0   ? Symptom::launch_dependence
         : offset.thread != 0 ? Symptom::thread_dependence
                              : Symptom::draw_dependence;
}

std::string partners(const Offset& offset) {
  const auto apart = [](std::int64_t lag, const char* plural, const char* neighbours) {
    return std::abs(lag) == 1 ? fmt::format("{} {}", neighbours, plural)
                              : fmt::format("{}{} {} apart", static_cast<char>(std::toupper(plural[0])),
                                            plural + 1, with_commas(std::abs(lag)));
  };
  if (offset.launch != 0) return apart(offset.launch, "launches", "Successive");
  if (offset.thread == 0) return apart(offset.draw, "draws", "Successive");
  return apart(offset.thread, "threads", "Neighbouring") + (offset.draw != 0 ? ", one draw apart," : "");
}

std::vector<PictureSpec> pictures_for(const Offset& offset, int bit, DrawWindow window) {
  const bool across_threads = offset == Offset{.thread = offset.thread};
  const Selection around{
      .offset = {offset.seed, offset.launch, std::abs(offset.thread) > 16 ? offset.thread - 1 : 0,
                 std::abs(offset.draw) > 16 ? offset.draw : 0},
      .bit = bit,
      .axes = across_threads ? CorrelationAxes::draws : CorrelationAxes::lags};
  const Selection paired{offset, window, bit};
  return {bit < 0 ? PictureSpec{PictureKind::scatter, paired}
                  : PictureSpec{PictureKind::image, {.bit = bit}, {.size = 64}},
          {PictureKind::histogram, paired, {.show = HistogramShow::residuals}},
          {PictureKind::correlation, around}};
}

// Of the three ways in which a pair can depend, the one that is easiest to see in a picture.
struct Plainest {
  double log10_p = 0;
  int bit = -1;  // -1 when it shows in the values.
  std::string words;
};

std::optional<Plainest> plainest(const PairDependence& pairs, Significance significance) {
  for (const Plainest& way : {Plainest{pairs.log10_p_values},
                              Plainest{pairs.log10_p_bit, pairs.bit, fmt::format(" in bit {}", pairs.bit)},
                              Plainest{pairs.log10_p_low_bits, 0, " in their lowest bits"}}) {
    if (significance.beyond_chance(way.log10_p)) return way;
  }
  return std::nullopt;
}

class DependenceReader {
 public:
  DependenceReader(const Evidence& evidence, Significance significance) : significance_(significance) {
    for (const ShapeEvidence& one : evidence.shapes) {
      const auto& [rows, threads, bit_in_row] = one.homogeneity;
      draws_differ_ |=
          (rows.end - rows.first == 1 && beyond_chance(rows.log10_p)) || beyond_chance(bit_in_row.log10_p);
      bit_cycles_ |=
          std::ranges::any_of(one.dependence, [&](const DependenceAtOffset& at) { return cycles(at); });
    }
  }

  // When each draw has a distribution of its own, pooling several would look like dependence.
  const PairDependence& pooled(const DependenceAtOffset& at) const {
    return draws_differ_ ? at.single_rows_pooled : at.all_pooled;
  }

  void read(const ShapeEvidence& one, std::vector<Observation>& found) const {
    for (const DependenceAtOffset& at : one.dependence) {
      if (cycles(at)) found.push_back(cycling_bit(one.shape, at));
      // A cycling bit ties together the draws of a stream, and so the draws of any two threads as well.
      if (bit_cycles_ && at.offset != Offset{.thread = at.offset.thread}) continue;
      if (auto seen = in_single_rows(one.shape, at)) {
        found.push_back(std::move(*seen));
      } else if (const auto way = bit_cycles_ ? std::nullopt : plainest(pooled(at), significance_)) {
        found.push_back(related(one.shape, at.offset, *way, "", {}, one.shape.launches));
      }
    }
    // These pool all the draws too.
    if (!draws_differ_ && !bit_cycles_) read_neighbours(one, found);
    if (beyond_chance(one.trend.log10_p) && (!draws_differ_ || one.trend.offset.draw == 0))
      found.push_back(trend(one));
  }

 private:
  bool beyond_chance(double log10_p) const { return significance_.beyond_chance(log10_p); }

  bool cycles(const DependenceAtOffset& at) const {
    return at.offset == Offset{.draw = at.offset.draw} && at.all_pooled.locked_bit >= 0 &&
           beyond_chance(at.all_pooled.log10_p_bit);
  }

  static Observation observation(const MatrixShape& shape, const Offset& offset, double log10_p,
                                 Relation relation, std::string seen, Exhibit exhibit) {
    return {
        symptom_along(offset), log10_p, std::move(seen), std::move(exhibit), shape, offset, 0, {}, relation};
  }

  static Observation cycling_bit(const MatrixShape& shape, const DependenceAtOffset& at) {
    const int bit = at.all_pooled.locked_bit;
    return {Symptom::periodic_bit,
            at.all_pooled.log10_p_bit,
            fmt::format("Bit {} follows a fixed cycle: it is settled by the same bit {} before.", bit,
                        counted(at.offset.draw, "draw")),
            shape.exhibit(pictures_for(at.offset, bit, {})),
            shape,
            at.offset};
  }

  static Observation related(const MatrixShape& shape, const Offset& offset, const Plainest& way,
                             std::string_view when, DrawWindow window, std::uint64_t launches) {
    return observation(shape, offset, way.log10_p, way.bit < 0 ? Relation::values : Relation::bits,
                       fmt::format("{} are related{}{}.", partners(offset), way.words, when),
                       shape.exhibit(pictures_for(offset, way.bit, window), launches));
  }

  std::optional<Observation> in_single_rows(const MatrixShape& shape, const DependenceAtOffset& at) const {
    std::vector<std::pair<std::size_t, Plainest>> rows;
    for (const auto& [row, pairs] : at.single_rows) {
      if (auto way = plainest(pairs, significance_)) rows.emplace_back(row, std::move(*way));
    }
    if (rows.empty()) return std::nullopt;
    const auto [first, way] = rows.front();
    std::erase_if(rows, [&](const auto& row) { return (row.second.bit < 0) != (way.bit < 0); });
    std::size_t last = first;
    for (const auto& [row, later] : rows) last += row == last + 1 && row % shape.draws != 0 ? 1 : 0;
    const bool throughout =
        first == 0 && last + 1 + std::abs(at.offset.draw) >= std::min(shape.draws, 32U) && shape.draws > 1;
    std::string when;
    if (!throughout) {
      when = last == first ? " in " + shape.row_name(first)
                           : fmt::format(" in draws {}–{}", first % shape.draws, last % shape.draws);
      if (rows.size() >= last - first + 8) when += ", and in many later ones";
    }
    return related(shape, at.offset, way, when, only_draw(first % shape.draws), first / shape.draws + 1);
  }

  void read_neighbours(const ShapeEvidence& one, std::vector<Observation>& found) const {
    const auto finest_pictures = [&](const Offset& offset) {
      std::vector<PictureSpec> pictures = pictures_for(offset, -1, {});
      pictures[0].look.bins = pictures[1].look.bins = max_cells;
      return one.shape.exhibit(pictures, one.shape.launches);
    };
    if (const auto& [offset, near, distant, log10_p] = one.equal_neighbours; beyond_chance(log10_p)) {
      found.push_back(observation(
          one.shape, offset, log10_p, near > distant ? Relation::often_equal : Relation::seldom_equal,
          fmt::format("{} are exactly equal in {} pairs, against {} for samples far apart.", partners(offset),
                      rounded_count(near), rounded_count(distant)),
          finest_pictures(offset)));
    }
    if (one.lattice && beyond_chance(one.lattice->log10_p)) {
      const auto& [offset, of_triples, log10_p] = *one.lattice;
      found.push_back(observation(
          one.shape, offset, log10_p, Relation::lattice,
          partners(offset) + (of_triples ? " are related in threes: two of them tell much about the third."
                                         : " fall on a fine lattice."),
          finest_pictures(offset)));
    }
  }

  static Observation trend(const ShapeEvidence& one) {
    const auto& [offset, rises, falls, log10_p] = one.trend;
    return observation(
        one.shape, offset, log10_p, Relation::trend,
        fmt::format("{} rise in {} pairs and fall in {}, where the two should be about equal.",
                    partners(offset), rounded_count(rises), rounded_count(falls)),
        one.shape.exhibit({{PictureKind::image}, {PictureKind::scatter, {offset}}}, one.shape.launches));
  }

  Significance significance_;
  bool draws_differ_ = false;
  bool bit_cycles_ = false;
};

}  // namespace

std::optional<Observation> observe_seed_dependence(const Evidence& evidence,
                                                   const DependenceAtOffset& between,
                                                   Significance significance) {
  PairDependence strongest = DependenceReader(evidence, significance).pooled(between);
  for (const auto& [row, pairs] : between.single_rows)
    strongest = std::ranges::min(strongest, pairs, {}, &PairDependence::log10_p);
  const auto way = plainest(strongest, significance);
  if (!way) return std::nullopt;
  const MatrixShape& shape = evidence.seeds->shape;
  return Observation{Symptom::seed_dependence,
                     way->log10_p,
                     fmt::format("The runs with seeds {} and {} are related{}.", shape.run.seed,
                                 shape.run.seed + between.offset.seed, way->words),
                     shape.exhibit(pictures_for(between.offset, way->bit, {}), shape.launches),
                     shape,
                     between.offset};
}

std::vector<Observation> observe_dependence(const Evidence& evidence, Significance significance) {
  const DependenceReader reader(evidence, significance);
  std::vector<Observation> found;
  for (const ShapeEvidence& one : evidence.shapes) reader.read(one, found);
  if (!evidence.seeds) return found;
  for (const DependenceAtOffset& between : evidence.seeds->unrelated) {
    if (auto seen = observe_seed_dependence(evidence, between, significance))
      found.push_back(std::move(*seen));
  }
  return found;
}

}  // namespace rngscope
