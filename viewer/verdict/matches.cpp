#include "verdict/matches.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <deque>
#include <map>
#include <set>

#include "analysis/statistics.hpp"
#include "base/text.hpp"
#include "verdict/match_search.hpp"

namespace rngscope {
namespace {

// There may be a million, and a deque grows without copying them.
using Matches = std::deque<Match>;

Offset offset_of(const Match& match, std::span<const Block> blocks) {
  const std::uint32_t draws = blocks.front().draws;
  return {static_cast<std::int64_t>(blocks[match.second.block].run.seed - blocks[match.first.block].run.seed),
          std::int64_t{match.second.row / draws} - match.first.row / draws,
          std::int64_t{match.second.thread} - match.first.thread,
          std::int64_t{match.second.row % draws} - match.first.row % draws};
}

Symptom symptom_of(const Offset& offset) {
  if (offset.seed != 0)
    return offset == Offset{.seed = offset.seed} ? Symptom::seed_replay : Symptom::seed_overlap;
  if (offset.launch != 0)
    return offset == Offset{.launch = offset.launch} ? Symptom::launch_replay : Symptom::launch_overlap;
  return offset.thread == 0 ? Symptom::stream_repeats
         : offset.draw == 0 ? Symptom::twins
                            : Symptom::thread_overlap;
}

std::string shift_words(std::int64_t draws) {
  return draws == 0
             ? ""
             : fmt::format(", {} {}", counted(std::abs(draws), "draw"), draws < 0 ? "earlier" : "later");
}

std::string describe_match(const Block& block, const Offset& offset, std::size_t thread, std::size_t row) {
  const std::size_t launch = row / block.draws;
  const std::int64_t other = static_cast<std::int64_t>(thread) + offset.thread;
  const std::uint64_t other_seed = block.run.seed + offset.seed;
  switch (symptom_of(offset)) {
    case Symptom::twins: return fmt::format("Thread {} gives the same numbers as thread {}", other, thread);
    case Symptom::launch_replay:
      return fmt::format("Launch {} gives the same numbers as launch {}", launch + offset.launch, launch);
    case Symptom::seed_replay:
      return fmt::format("Seed {} gives the same numbers as seed {}", other_seed, block.run.seed);
    case Symptom::thread_overlap:
      if (offset.thread < 0)
        return fmt::format("Thread {} gives the numbers of thread {}{}", thread, other,
                           shift_words(-offset.draw));
      return fmt::format("Thread {} gives the numbers of thread {}{}", other, thread,
                         shift_words(offset.draw));
    case Symptom::stream_repeats:
      if (offset.draw == 1) return fmt::format("Thread {} gives the same number again and again", thread);
      return fmt::format("Thread {} repeats itself after {}", thread, counted(offset.draw, "draw"));
    case Symptom::launch_overlap:
      return fmt::format(
          "In launch {}, thread {} gives numbers that {} gave in launch {}{}", launch + offset.launch, other,
          offset.thread == 0 ? "it" : fmt::format("thread {}", thread), launch, shift_words(offset.draw));
    default:
      return fmt::format("With seed {}, thread {} gives numbers that thread {} gives with seed {}{}",
                         other_seed, other, thread, block.run.seed, shift_words(offset.draw));
  }
}

std::uint64_t threads_involved(const Matches& matches, const Block& block) {
  std::vector<bool> involved(block.threads);
  for (const Match& match : matches) involved[match.second.thread] = true;
  return std::ranges::count(involved, true);
}

std::string describe_extent(const Matches& matches, const Offset& offset, const Block& block) {
  const std::uint64_t threads = threads_involved(matches, block);
  const bool nearly_all = 100 * (threads + std::abs(offset.thread)) >= 99ULL * block.threads;
  if (symptom_of(offset) == Symptom::twins && nearly_all) {
    const bool all_one = std::ranges::all_of(
        matches, [&](const Match& match) { return match.first.thread == matches.front().first.thread; });
    return all_one                                   ? ", and so does every other thread"
           : offset.thread == block.run.block_size() ? ", and so on in every block"
                                                     : ", and so on across the grid";
  }
  if (block.threads == 1) return "";
  if (threads == block.threads && offset.thread == 0) return ", in every thread";
  if (nearly_all)
    return offset.thread == 0 ? ", in all or nearly all threads" : ", and so on across the grid";
  return threads == 1 ? ""
                      : fmt::format(", and so on for at least {} of {}", with_commas(threads),
                                    counted(block.threads, "thread"));
}

void report_match(const Block& block, const Offset& offset, std::size_t thread, std::size_t row,
                  const std::string& extent, double log10_p, bool sporadic, Ledger& ledger) {
  // The images start where the two streams do, so that the same numbers appear in both.
  const auto draw = static_cast<std::int64_t>(row % block.draws);
  const Selection here{.offset = {.thread = static_cast<std::int64_t>(thread), .draw = draw}};
  const Selection there{
      .offset = {offset.seed, offset.launch, here.offset.thread + offset.thread, draw + offset.draw}};
  std::vector<PictureSpec> pictures{{PictureKind::image, here, {.size = 12}},
                                    {PictureKind::image, there, {.size = 12}},
                                    {PictureKind::scatter, {.offset = offset}}};
  if (offset.launch > 1024) pictures.resize(1);
  ledger.report(symptom_of(offset), {log10_p, describe_match(block, offset, thread, row) + extent + ".",
                                     block.exhibit(pictures, row / block.draws + 1), sporadic});
}

// A shared stretch too short for the search still shows when it happens to every thread.
void look_at_edges(std::span<const Block> blocks, std::size_t length, const std::string& name,
                   Ledger& ledger) {
  const Block& first = blocks.front();
  double comparisons = 0;
  std::tuple<double, Offset, std::size_t> best{0, {}, 0};
  const auto compare = [&](const Block& second, Offset offset) {
    const auto row = static_cast<std::size_t>(std::max<std::int64_t>(-offset.draw, 0));
    const std::size_t from = offset.thread < 0 ? 1 : 0;
    const std::size_t pairs = std::min<std::size_t>(first.threads - std::abs(offset.thread), 1 << 14);
    const std::uint32_t* const a = first.words.data() + row * first.threads + from;
    const std::uint32_t* const b = second.words.data() +
                                   (row + offset.launch * first.draws + offset.draw) * first.threads + from +
                                   offset.thread;
    double equal = 0;
    for (std::size_t at = 0; at < pairs; ++at) equal += a[at] == b[at] ? 1 : 0;
    ++comparisons;
    if (equal < 0.99 * static_cast<double>(pairs)) return;
    const double log10_p = log10_binomial_at_least(equal, static_cast<double>(pairs), first.match_chance);
    if (log10_p < std::get<0>(best)) best = {log10_p, offset, row};
  };
  for (std::size_t shared = std::min<std::size_t>(length, first.draws); shared > 0; --shared) {
    const auto shift = static_cast<std::int64_t>(first.draws - shared);
    for (const Block& other : blocks.subspan(1)) {
      for (const Offset& step :
           {Offset{.draw = -shift}, Offset{.draw = shift}, Offset{.thread = -1, .draw = -shift}}) {
        compare(other,
                {static_cast<std::int64_t>(other.run.seed - first.run.seed), 0, step.thread, step.draw});
      }
    }
    if (blocks.size() > 1) continue;
    for (const std::int64_t direction : {-1, 1}) compare(first, {.thread = 1, .draw = direction * shift});
    for (const std::int64_t thread : {0, -1, 1}) {
      if (first.launches > 1) compare(first, {.launch = 1, .thread = thread, .draw = -shift});
    }
  }
  const auto& [log10_p, offset, row] = best;
  if (const auto judged = ledger.judge("shared edges, " + name, log10_p, comparisons)) {
    report_match(first, offset, offset.thread < 0 ? 1 : 0, row,
                 offset.thread == 0 ? ", in every thread" : ", and so on across the grid", *judged, false,
                 ledger);
  }
}

}  // namespace

bool look_for_matches(std::span<const Block> blocks, const std::string& name, Ledger& ledger) {
  const Block& first = blocks.front();
  // Long enough that no two of all the places match by chance.
  const auto places = static_cast<double>(first.size() * blocks.size());
  const double anchors =
      2.0 * first.launches * first.threads * static_cast<double>(blocks.size()) + places / anchor_spacing;
  const double comparisons = places * std::min(places, anchors);
  const double per_word = std::log10(std::min(first.match_chance, 0.999));
  const auto length =
      static_cast<std::size_t>((ledger.log10_threshold() - std::log10(comparisons)) / per_word) + 1;

  std::map<Symptom, Matches> by_symptom;
  // Streams that hardly vary match for that reason alone.
  if (length <= first.rows() && first.match_chance < 0.99) {
    for (const std::vector<Match>& group : find_matches(blocks, length)) {
      for (const Match& match : group) by_symptom[symptom_of(offset_of(match, blocks))].push_back(match);
    }
  }
  const auto judged =
      ledger.judge("shared numbers, " + name, by_symptom.empty() ? 0 : per_word * static_cast<double>(length),
                   comparisons);
  std::set<std::tuple<std::int64_t, std::int64_t, std::int64_t>> scattered;
  for (const auto& [symptom, matches] : by_symptom) {
    const Match example = std::ranges::min(matches, {}, [&](const Match& match) {
      return std::tuple(match.first.block, match.second.block, match.second.row / first.draws,
                        match.second.thread + match.first.thread, match);
    });
    const Offset offset = offset_of(example, blocks);
    std::set<std::uint32_t> alike;
    for (const Match& match : matches) {
      if (offset_of(match, blocks) == offset) alike.insert(match.second.thread);
      if (alike.size() == 16) break;
    }
    const bool sporadic = alike.size() < 16 && threads_involved(matches, first) < first.threads / 2;
    if (sporadic) {
      for (const Match& match : matches) {
        const Offset own = offset_of(match, blocks);
        // Twins alone come from too few seeds. With a small state, most meetings are shifted.
        if (own.thread != 0 && symptom != Symptom::twins) scattered.emplace(own.launch, own.thread, own.draw);
      }
    }
    report_match(blocks[example.first.block], offset, example.first.thread, example.first.row,
                 describe_extent(matches, offset, first), judged.value_or(0), sporadic, ledger);
  }
  look_at_edges(blocks, length, name, ledger);
  return scattered.size() >= 8;
}

}  // namespace rngscope
