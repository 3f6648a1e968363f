#include "verdict/measure/matches.hpp"

#include <algorithm>
#include <cmath>
#include <deque>
#include <map>
#include <set>
#include <unordered_map>

#include "analysis/statistics.hpp"
#include "rngscope/mix.hpp"
#include "verdict/measure/match_search.hpp"

namespace rngscope {
namespace {

// There may be a million, and a deque grows without copying them.
using Matches = std::deque<Match>;

// Streams that hardly vary would need longer matches than this, which cost too much to search for.
constexpr std::size_t longest_match = 4096;

Offset offset_of(const Match& match, std::span<const SampleMatrix> matrices) {
  const MatrixShape& shape = matrices.front();
  return {static_cast<std::int64_t>(matrices[match.second.matrix].run.seed -
                                    matrices[match.first.matrix].run.seed),
          static_cast<std::int64_t>(shape.launch_of(match.second.row) - shape.launch_of(match.first.row)),
          std::int64_t{match.second.thread} - match.first.thread,
          std::int64_t{match.second.row % shape.draws} - match.first.row % shape.draws};
}

MatchKind kind_of(const Offset& offset) {
  if (offset.seed != 0)
    return offset == Offset{.seed = offset.seed} ? MatchKind::seed_replay : MatchKind::seed_overlap;
  if (offset.launch != 0)
    return offset == Offset{.launch = offset.launch} ? MatchKind::launch_replay : MatchKind::launch_overlap;
  return offset.thread == 0 ? MatchKind::stream_repeats
         : offset.draw == 0 ? MatchKind::twins
                            : MatchKind::thread_overlap;
}

MatchGroup summarise(const Matches& matches, std::span<const SampleMatrix> matrices) {
  const MatrixShape& shape = matrices.front();
  const Match earliest = std::ranges::min(matches, {}, [&](const Match& match) {
    return std::tuple(match.first.matrix, match.second.matrix, match.second.row / shape.draws,
                      match.second.thread + match.first.thread, match);
  });
  const Offset offset = offset_of(earliest, matrices);
  std::vector<bool> involved(shape.threads);
  std::vector<bool> at_offset(shape.threads);
  std::set<std::uint32_t> seeds;
  bool all_with_one_thread = true;
  for (const Match& match : matches) {
    involved[match.second.thread] = true;
    if (offset_of(match, matrices) == offset) at_offset[match.second.thread] = true;
    seeds.insert(match.second.matrix);
    all_with_one_thread &= match.first.thread == earliest.first.thread;
  }
  const auto threads = static_cast<double>(std::ranges::count(involved, true));
  // At random, a thread's partner would be about as likely to be any one thread as another.
  const auto others = static_cast<double>(std::ranges::count(at_offset, true) - 1);
  return {.kind = kind_of(offset),
          .seed = matrices[earliest.first.matrix].run.seed,
          .row = earliest.first.row,
          .thread = earliest.first.thread,
          .offset = offset,
          .threads_involved = static_cast<std::uint64_t>(threads),
          .seeds_involved = seeds.size(),
          .all_with_one_thread = all_with_one_thread,
          .log10_p_of_offset = log10_binomial_at_least(others, threads - 1, 2.0 / shape.threads)};
}

MatchGroup across_all_threads(const SampleMatrix& matrix, std::size_t row, const Offset& offset,
                              double log10_p) {
  return {.kind = kind_of(offset),
          .seed = matrix.run.seed,
          .row = row,
          .thread = offset.thread < 0 ? 1U : 0U,
          .offset = offset,
          .threads_involved = matrix.threads - static_cast<std::uint64_t>(std::abs(offset.thread)),
          .seeds_involved = 1,
          .one_draw_only = true,
          .log10_p_of_offset = log10_p};
}

// Where streams also match each other, the search gives only some of these two kinds.
std::vector<MatchGroup> find_replayed_launch(const SampleMatrix& matrix, double log10_chance) {
  const std::size_t samples = std::size_t{matrix.draws} * matrix.threads;
  const double log10_p = static_cast<double>(samples) * std::log10(matrix.match_chance);
  const std::uint32_t* const words = matrix.words.data();
  if (matrix.launches < 2 || log10_p > log10_chance || !std::equal(words, words + samples, words + samples))
    return {};
  MatchGroup group = across_all_threads(matrix, 0, {.launch = 1}, log10_p);
  group.one_draw_only = false;
  return {group};
}

std::vector<MatchGroup> find_frozen_streams(const SampleMatrix& matrix, double log10_chance) {
  const std::size_t later_samples = std::size_t{matrix.draws - 1} * matrix.threads;
  const double log10_p = static_cast<double>(later_samples) * std::log10(matrix.match_chance);
  const std::uint32_t* const words = matrix.words.data();
  if (matrix.draws < 3 || log10_p > log10_chance ||
      !std::equal(words, words + later_samples, words + matrix.threads))
    return {};
  MatchGroup group = across_all_threads(matrix, 0, {.draw = 1}, log10_p);
  group.one_draw_only = false;
  return {group};
}

// A stretch too short for the search still shows when every thread shares it.
std::vector<MatchGroup> find_equal_rows(const SampleMatrix& matrix, double log10_chance) {
  const double log10_p = matrix.threads * std::log10(matrix.match_chance);
  if (log10_p + 2 * std::log10(static_cast<double>(matrix.rows())) > log10_chance) return {};
  const auto row_at = [&](std::size_t row) {
    return std::span(matrix.words.data() + row * matrix.threads, matrix.threads);
  };
  std::unordered_map<std::uint64_t, std::size_t> first_with_hash;
  for (std::size_t row = 0; row < matrix.rows(); ++row) {
    std::uint64_t hash = 0;
    for (const std::uint32_t word : row_at(row).first(std::min(matrix.threads, 128U)))
      hash = mix(hash + word);
    const std::size_t earlier = first_with_hash.try_emplace(hash, row).first->second;
    if (earlier == row || !std::ranges::equal(row_at(earlier), row_at(row))) continue;
    const Match match{{.row = static_cast<std::uint32_t>(earlier)}, {.row = static_cast<std::uint32_t>(row)}};
    return {across_all_threads(matrix, earlier, offset_of(match, {&matrix, 1}), log10_p)};
  }
  return {};
}

// Where neighbouring streams, or those of another seed, end and start.
std::vector<MatchGroup> find_equal_ends(std::span<const SampleMatrix> matrices, std::size_t length,
                                        double log10_chance) {
  const SampleMatrix& first = matrices.front();
  const std::size_t longest = std::min<std::size_t>(length, first.draws);
  const double log10_p = (first.threads - 1) * std::log10(first.match_chance);
  if (log10_p + std::log10(4.0 * static_cast<double>(longest * matrices.size())) > log10_chance) return {};
  std::vector<MatchGroup> found;
  const auto compare = [&](const SampleMatrix& second, Offset offset) {
    const auto row = static_cast<std::size_t>(std::max<std::int64_t>(-offset.draw, 0));
    const std::size_t from = offset.thread < 0 ? 1 : 0;
    const std::uint32_t* const a = first.words.data() + row * first.threads + from;
    const std::uint32_t* const b = second.words.data() +
                                   (row + offset.launch * first.draws + offset.draw) * first.threads + from +
                                   offset.thread;
    if (std::equal(a, a + first.threads - std::abs(offset.thread), b))
      found.push_back(across_all_threads(first, row, offset, log10_p));
  };
  for (std::size_t shared = longest; shared > 0; --shared) {
    const auto shift = static_cast<std::int64_t>(first.draws - shared);
    for (const SampleMatrix& other : matrices.subspan(1)) {
      for (const Offset& step :
           {Offset{.draw = -shift}, Offset{.draw = shift}, Offset{.thread = -1, .draw = -shift}})
        compare(other,
                {static_cast<std::int64_t>(other.run.seed - first.run.seed), 0, step.thread, step.draw});
    }
    if (matrices.size() > 1) continue;
    for (const std::int64_t direction : {-1, 1}) {
      compare(first, {.thread = 1, .draw = direction * shift});
      if (first.launches > 1) compare(first, {.launch = 1, .thread = direction, .draw = -shift});
    }
  }
  return found;
}

}  // namespace

std::vector<MatchGroup> find_shared_numbers(std::span<const SampleMatrix> matrices, double log10_chance) {
  const SampleMatrix& first = matrices.front();
  if (first.match_chance >= 1) return {};
  // The five searches share the chance. This one's matches are long enough that no two of all the places
  // agree by chance.
  log10_chance -= std::log10(5);
  const auto places = static_cast<double>(first.size() * matrices.size());
  const double anchors =
      2.0 * first.launches * first.threads * static_cast<double>(matrices.size()) + places / anchor_spacing;
  const double needed =
      (log10_chance - std::log10(places * std::min(places, anchors))) / std::log10(first.match_chance);
  const std::size_t length = static_cast<std::size_t>(needed) + 1;

  std::map<MatchKind, Matches> by_kind;
  if (length <= first.rows() && length <= longest_match) {
    for (const std::vector<Match>& part : find_matches(matrices, length)) {
      for (const Match& match : part) by_kind[kind_of(offset_of(match, matrices))].push_back(match);
    }
  }
  std::vector<MatchGroup> groups;
  const auto add = [&](const std::vector<MatchGroup>& more) {
    groups.insert(groups.end(), more.begin(), more.end());
  };
  if (matrices.size() == 1) {
    add(find_replayed_launch(first, log10_chance));
    add(find_frozen_streams(first, log10_chance));
  }
  for (const auto& [kind, matches] : by_kind) groups.push_back(summarise(matches, matrices));
  if (matrices.size() == 1) add(find_equal_rows(first, log10_chance));
  add(find_equal_ends(matrices, length, log10_chance));
  return groups;
}

}  // namespace rngscope
