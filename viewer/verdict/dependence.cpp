#include "verdict/dependence.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <mutex>
#include <numeric>
#include <utility>

#include "base/parallel.hpp"
#include "base/text.hpp"
#include "base/vectorised.hpp"
#include "scene/setting_table.hpp"

namespace rngscope {
namespace {

Symptom symptom_along(const Offset& offset) {
  return offset.launch != 0   ? Symptom::launch_dependence
         : offset.thread != 0 ? Symptom::thread_dependence
                              : Symptom::draw_dependence;
}

std::vector<Offset> offsets_for(const Block& block) {
  std::vector<Offset> offsets;
  for (const auto& [axis, length] : {std::pair{&Offset::draw, block.draws},
                                     {&Offset::thread, block.threads},
                                     {&Offset::launch, block.launches}}) {
    for (std::int64_t lag = 1; lag < length; lag = lag < 4 ? lag + 1 : lag * 2)
      offsets.emplace_back().*axis = lag;
  }
  const std::uint32_t size = block.run.block_size();
  if (size < block.threads && size > 4 && !std::has_single_bit(size)) offsets.push_back({.thread = size});
  const bool threads = block.threads > 1;
  const bool draws = block.draws > 1;
  if (threads && draws) offsets.insert(offsets.end(), {{.thread = 1, .draw = -1}, {.thread = 1, .draw = 1}});
  if (block.launches > 1 && threads) offsets.push_back({.launch = 1, .thread = -1});
  if (block.launches > 1 && draws) offsets.push_back({.launch = 1, .draw = 1 - std::int64_t{block.draws}});
  return offsets;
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

std::string manner(const PairCounts::Strongest& evidence) {
  return evidence.in_low_bits ? " in their lowest bits"
         : evidence.bit >= 0  ? fmt::format(" in bit {}", evidence.bit)
                              : "";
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

// XORWOW ties each word to the first and the fifth before it, which shows when two samples tell of all
// three. A normal is made from two words, and a whole number may follow words that were rejected.
bool spans_short_recurrence(const Block& block, const Offset& offset) {
  const std::int64_t lag = offset.launch * block.run.draws + offset.draw;
  const std::int64_t nearest = block.promise == Promise::normal ? 2 : 1;
  return (block.promise == Promise::normal || block.promise == Promise::integers) && offset.thread == 0 &&
         lag >= nearest && lag <= 5;
}

// The dependence from rejection differs from draw to draw, so pooling fades it, though only so far.
double draws_pooled(const Block& block, double pairs) { return std::clamp(pairs / block.threads, 1.0, 40.0); }

// The limits for whole numbers are about twice the most that rejection from XORWOW was seen to give.
bool short_recurrence_explains(const Block& block, const Offset& offset, const PairCounts& counts) {
  if (!spans_short_recurrence(block, offset) || !counts.faint()) return false;
  const double draws = draws_pooled(block, counts.pairs);
  return block.promise == Promise::normal || counts.within(0.02 / draws, 0.18 / draws);
}

// When each draw has a distribution of its own, pooling them would look like dependence.
bool draws_differ(const Ledger& ledger) {
  return ledger.clue(Symptom::draw_bias) != nullptr || ledger.clue(Symptom::early_lopsided_bit) != nullptr;
}

// A triple is tested as its first two members against its last.
double fine_dependence(const Block& block, const Offset& step, bool triples) {
  const Offset reach = triples ? Offset{.thread = 2 * step.thread, .draw = 2 * step.draw} : step;
  if (reach.thread >= block.threads || reach.draw >= block.draws ||
      (block.promise == Promise::normal && spans_short_recurrence(block, reach)))
    return 0;
  const std::uint8_t* const cells = triples ? block.sixteenths.data() : block.cells.data();
  std::vector<std::uint32_t> totals(std::size_t{max_cells} * max_cells);
  std::mutex merging;
  in_parallel(static_cast<std::int64_t>(block.rows()), 1 + (1 << 20) / block.threads,
              [&](std::int64_t first_row, std::int64_t end_row) {
                std::vector<std::uint32_t> counts(totals.size());
                for_each_stretch(
                    block, reach, first_row, end_row,
                    [&](std::size_t first, std::size_t last, std::size_t count) {
                      const std::size_t middle = (first + last) / 2;
                      for (std::size_t at = 0; at < count; ++at)
                        ++counts[(triples ? cells[first + at] << 4 | cells[middle + at] : cells[first + at]) *
                                     max_cells +
                                 cells[last + at]];
                    });
                const std::scoped_lock lock(merging);
                std::ranges::transform(totals, counts, totals.begin(), std::plus());
              });
  const ChiSquare test = PairTable(max_cells, totals).independence();
  const double pairs = std::reduce(totals.begin(), totals.end(), 0.0);
  // Finer tables see more of the same faint dependence, and a real lattice gives far more still.
  const bool explained = spans_short_recurrence(block, reach) &&
                         test.statistic - test.degrees < 0.2 * pairs / draws_pooled(block, pairs);
  return explained ? 0 : test.log10_p();
}

struct EqualPairs {
  double near = 0;
  double distant = 0;  // Among as many pairs, of the same samples.

  double log10_p() const {
    return near == distant ? 0 : log10_binomial_either_side(near, near + distant, 0.5);
  }
};

EqualPairs equal_pairs(const Block& block, const Offset& offset) {
  const auto equal = [words = block.words.data()](std::size_t first, std::size_t second, std::size_t count) {
    std::uint32_t found = 0;
    for (std::size_t at = 0; at < count; ++at) found += words[first + at] == words[second + at] ? 1 : 0;
    return found;
  };
  EqualPairs pairs;
  vectorised([&] {
    for_each_stretch(
        block, offset, 0, block.rows(), [&](std::size_t first, std::size_t second, std::size_t count) {
          // The partners are turned round by a share that is no likely lag, and pairs no sample with itself.
          const std::size_t turn = count * 382 / 1000;
          if (turn < 8 || second + turn == first + count) return;
          pairs.near += equal(first, second, count);
          pairs.distant +=
              equal(first, second + turn, count - turn) + equal(first + count - turn, second, turn);
        });
  });
  return pairs;
}

}  // namespace

struct DependenceTests::Outcome {
  Offset offset;
  std::vector<std::pair<std::size_t, PairCounts::Strongest>> single_rows;
  PairCounts::Strongest pooled;
  int locked_bit = -1;
};

std::vector<DependenceTests::Outcome> DependenceTests::measure(const Block& block,
                                                               const std::vector<Offset>& offsets,
                                                               const std::string& name, Ledger& ledger) {
  const std::vector<std::size_t> strata = block.strata();
  const std::size_t count = strata.size() - 1;
  const double enough =
      ledger.log10_threshold() -
      std::log10(PairCounts::comparisons * static_cast<double>(offsets.size() * (count + 1)));
  std::vector<PairCounts> counts(offsets.size() * count);
  std::vector<PairCounts::Strongest> evidence(counts.size());
  const auto is_single = [&](std::size_t stratum) { return strata[stratum + 1] - strata[stratum] == 1; };
  // Stratum by stratum, so that its samples are in the cache for every offset.
  in_parallel(std::ssize(counts), 1, [&](std::int64_t first, std::int64_t end) {
    for (auto task = static_cast<std::size_t>(first); std::cmp_less(task, end); ++task) {
      const std::size_t stratum = task / offsets.size();
      counts[task] =
          PairCounts::of(block, block, offsets[task % offsets.size()], strata[stratum], strata[stratum + 1]);
      if (is_single(stratum)) evidence[task] = counts[task].evidence(enough);
    }
  });

  const auto unexplained = [&](const Offset& offset, const PairCounts& pairs, PairCounts::Strongest found) {
    if (!short_recurrence_explains(block, offset, pairs)) return found;
    if (found.log10_p < enough) {
      ledger.note("short recurrence",
                  "Samples up to five draws apart depend faintly on each other, though their values are not "
                  "correlated. "
                  "XORWOW does that to normals and to whole numbers made by rejection, and it is no misuse. "
                  "Philox is free of it.");
    }
    return PairCounts::Strongest{};
  };
  std::vector<Outcome> outcomes;
  for (std::size_t index = 0; index < offsets.size(); ++index) {
    Outcome& outcome = outcomes.emplace_back(offsets[index]);
    PairCounts& pooled = pooled_[name + to_text(outcome.offset)];
    for (std::size_t stratum = 0; stratum < count; ++stratum) {
      const std::size_t task = stratum * offsets.size() + index;
      if (is_single(stratum))
        outcome.single_rows.emplace_back(strata[stratum],
                                         unexplained(outcome.offset, counts[task], evidence[task]));
      if (is_single(stratum) || !draws_differ(ledger)) pooled += counts[task];
    }
    outcome.pooled = unexplained(outcome.offset, pooled, pooled.evidence(enough));
    outcome.locked_bit = pooled.locked_bit();
  }
  return outcomes;
}

void DependenceTests::test(const Block& block, const std::string& name, Ledger& ledger) {
  const std::vector<Offset> offsets = offsets_for(block);
  std::vector<Outcome> outcomes = measure(block, offsets, name, ledger);
  const double comparisons =
      PairCounts::comparisons * static_cast<double>(offsets.size() * block.strata().size());
  double smallest = 0;
  for (const Outcome& outcome : outcomes) {
    smallest = std::min(smallest, outcome.pooled.log10_p);
    for (const auto& [row, evidence] : outcome.single_rows) smallest = std::min(smallest, evidence.log10_p);
  }
  if (!ledger.judge("dependence, " + name, smallest, comparisons)) return;

  const auto adjusted = [&](double log10_p) { return log10_p + std::log10(comparisons); };
  for (Outcome& outcome : outcomes) {
    const Offset& offset = outcome.offset;
    const Symptom symptom = symptom_along(offset);
    if (symptom == Symptom::draw_dependence && outcome.locked_bit >= 0 && outcome.locked_bit < 4) {
      ledger.report(Symptom::periodic_bit,
                    {adjusted(outcome.pooled.log10_p),
                     fmt::format("Bit {} follows a fixed cycle: it is settled by the same bit {} before.",
                                 outcome.locked_bit, counted(offset.draw, "draw")),
                     block.exhibit(pictures_for(offset, outcome.locked_bit, {}))});
    }
    // A cycling bit explains any dependence along a stream, and ties the draws of two threads together.
    const bool cycles = ledger.clue(Symptom::periodic_bit) != nullptr;
    if (cycles && (symptom != Symptom::thread_dependence || offset.draw != 0)) continue;
    std::erase_if(outcome.single_rows,
                  [&](const auto& row) { return !ledger.beyond_chance(row.second.log10_p, comparisons); });
    if (!outcome.single_rows.empty()) {
      const auto& [first, evidence] = outcome.single_rows.front();
      std::size_t last = first;
      for (const auto& [row, later] : outcome.single_rows)
        last += row == last + 1 && row % block.draws != 0 && (later.bit < 0) == (evidence.bit < 0) ? 1 : 0;
      const bool throughout =
          first == 0 && last + 1 + std::abs(offset.draw) >= std::min(block.draws, 32U) && block.draws > 1;
      const std::string when = throughout ? ""
                               : last == first
                                   ? " in " + block.row_name(first)
                                   : fmt::format(" in draws {}–{}", first % block.draws, last % block.draws);
      const auto later = std::ranges::count_if(outcome.single_rows, [&](const auto& row) {
        return row.first > last && (row.second.bit < 0) == (evidence.bit < 0);
      });
      ledger.report(symptom,
                    {adjusted(evidence.log10_p),
                     fmt::format("{} are related{}{}{}.", partners(offset), manner(evidence), when,
                                 !throughout && later >= 7 ? ", and in many later ones" : ""),
                     block.exhibit(pictures_for(offset, evidence.bit, only_draw(first % block.draws)),
                                   first / block.draws + 1)});
    } else if (!cycles && ledger.beyond_chance(outcome.pooled.log10_p, comparisons)) {
      ledger.report(symptom, {adjusted(outcome.pooled.log10_p),
                              fmt::format("{} are related{}.", partners(offset), manner(outcome.pooled)),
                              block.exhibit(pictures_for(offset, outcome.pooled.bit, {}), block.launches)});
    }
  }
}

std::optional<Clue> DependenceTests::between_seeds(const Block& first, const Block& second,
                                                   const std::string& name, Ledger& ledger) {
  const std::vector<std::size_t> strata = first.strata();
  const double comparisons = PairCounts::comparisons * static_cast<double>(strata.size());
  const double enough = ledger.log10_threshold() - std::log10(comparisons);
  PairCounts pooled;
  PairCounts::Strongest strongest;
  for (std::size_t stratum = 0; stratum + 1 < strata.size(); ++stratum) {
    const PairCounts counts = PairCounts::of(first, second, {}, strata[stratum], strata[stratum + 1]);
    const bool single = strata[stratum + 1] - strata[stratum] == 1;
    if (single)
      strongest = std::ranges::min(strongest, counts.evidence(enough), {}, &PairCounts::Strongest::log10_p);
    if (single || !draws_differ(ledger)) pooled += counts;
  }
  strongest = std::ranges::min(strongest, pooled.evidence(enough), {}, &PairCounts::Strongest::log10_p);
  const auto judged = ledger.judge("dependence, " + name, strongest.log10_p, comparisons);
  if (!judged) return std::nullopt;
  const Offset offset{.seed = static_cast<std::int64_t>(second.run.seed - first.run.seed)};
  return Clue{judged,
              fmt::format("The runs with seeds {} and {} are related{}.", first.run.seed, second.run.seed,
                          manner(strongest)),
              first.exhibit(pictures_for(offset, strongest.bit, {}), first.launches)};
}

void count_equal_neighbours(const Block& block, const std::string& name, Ledger& ledger) {
  if (draws_differ(ledger) || ledger.clue(Symptom::periodic_bit) != nullptr) return;
  const std::array<Offset, 6> offsets{
      {{.draw = 1}, {.draw = 2}, {.draw = 3}, {.draw = 4}, {.thread = 1}, {.launch = 1}}};
  std::array<EqualPairs, offsets.size()> counts{};
  in_parallel(offsets.size(), 1, [&](std::int64_t first, std::int64_t end) {
    for (std::int64_t task = first; task < end; ++task) counts[task] = equal_pairs(block, offsets[task]);
  });
  const auto* const worst = std::ranges::min_element(counts, {}, &EqualPairs::log10_p);
  if (const auto judged = ledger.judge("equal neighbours, " + name, worst->log10_p(), offsets.size())) {
    const Offset& offset = offsets[worst - counts.begin()];
    std::vector<PictureSpec> pictures = pictures_for(offset, -1, {});
    pictures[0].look.bins = pictures[1].look.bins = max_cells;
    ledger.report(symptom_along(offset),
                  {judged,
                   fmt::format("{} are exactly equal in {} pairs, against {} for samples far apart.",
                               partners(offset), rounded_count(worst->near), rounded_count(worst->distant)),
                   block.exhibit(pictures, block.launches)});
  }
}

void look_for_lattices(const Block& block, const std::string& name, Ledger& ledger) {
  if (draws_differ(ledger) || ledger.clue(Symptom::periodic_bit) != nullptr) return;
  const std::array<Offset, 2> offsets{{{.thread = 1}, {.draw = 1}}};
  std::array<double, 4> log10_ps{};
  in_parallel(4, 1, [&](std::int64_t first, std::int64_t end) {
    for (std::int64_t task = first; task < end; ++task)
      log10_ps[task] = fine_dependence(block, offsets[task % 2], task >= 2);
  });
  const std::size_t best = std::ranges::min_element(log10_ps) - log10_ps.begin();
  if (const auto judged = ledger.judge("lattices, " + name, log10_ps[best], log10_ps.size())) {
    const Offset& offset = offsets[best % 2];
    std::vector<PictureSpec> pictures = pictures_for(offset, -1, {});
    pictures.front().look.bins = max_cells;
    ledger.report(
        symptom_along(offset),
        {judged,
         partners(offset) + (best < 2 ? " fall on a fine lattice."
                                      : " are related in threes: two of them tell much about the third."),
         block.exhibit(pictures, block.launches)});
  }
}

}  // namespace rngscope
