#include <fmt/format.h>

#include <algorithm>

#include "base/text.hpp"
#include "verdict/diagnose/symptoms.hpp"

namespace rngscope {
namespace {

std::string shift_words(std::int64_t draws) {
  return draws == 0
             ? ""
             : fmt::format(", {} {}", counted(std::abs(draws), "draw"), draws < 0 ? "earlier" : "later");
}

std::string describe_match(const MatchGroup& match, const MatrixShape& shape) {
  const Offset& offset = match.offset;
  const std::string thread = with_commas(match.thread);
  const std::string other = with_commas(match.thread + offset.thread);
  const std::string launch = with_commas(shape.launch_of(match.row));
  const std::string later_launch = with_commas(shape.launch_of(match.row) + offset.launch);
  const std::size_t draw = match.row % shape.draws;
  const std::uint64_t other_seed = match.seed + offset.seed;
  if (match.one_draw_only && offset.thread == 0 && offset.seed == 0) {
    if (offset.launch != 0) {
      return fmt::format("Draw {} of launch {} equals draw {} of launch {}", draw + offset.draw, later_launch,
                         draw, launch);
    }
    return fmt::format("Draw {} equals {}", with_commas(draw + offset.draw), shape.row_name(match.row));
  }
  switch (match.kind) {
    case MatchKind::twins: return fmt::format("Thread {} gives the same numbers as thread {}", other, thread);
    case MatchKind::launch_replay:
      return fmt::format("Launch {} gives the same numbers as launch {}", later_launch, launch);
    case MatchKind::seed_replay:
      return fmt::format("Seed {} gives the same numbers as seed {}", other_seed, match.seed);
    case MatchKind::thread_overlap:
      if (offset.thread < 0)
        return fmt::format("Thread {} gives the numbers of thread {}{}", thread, other,
                           shift_words(-offset.draw));
      return fmt::format("Thread {} gives the numbers of thread {}{}", other, thread,
                         shift_words(offset.draw));
    case MatchKind::stream_repeats:
      if (offset.draw == 1) return fmt::format("Thread {} gives the same number again and again", thread);
      return fmt::format("Thread {} repeats itself after {}", thread, counted(offset.draw, "draw"));
    case MatchKind::launch_overlap:
      return fmt::format("In launch {}, thread {} gives numbers that {} gave in launch {}{}", later_launch,
                         other, offset.thread == 0 ? "it" : "thread " + thread, launch,
                         shift_words(offset.draw));
    default:
      return fmt::format("With seed {}, thread {} gives numbers that thread {} gives with seed {}{}",
                         other_seed, other, thread, match.seed, shift_words(offset.draw));
  }
}

std::string describe_extent(const MatchGroup& match, const MatrixShape& shape) {
  const Offset& offset = match.offset;
  const std::uint64_t threads = match.threads_involved;
  const bool nearly_all = 100 * (threads + std::abs(offset.thread)) >= 99ULL * shape.threads;
  if (shape.threads == 1 || threads == 1) return "";
  if (match.kind == MatchKind::twins && nearly_all) {
    return match.all_with_one_thread                 ? ", and so does every other thread"
           : offset.thread == shape.run.block_size() ? ", and so on in every block"
                                                     : ", and so on across the grid";
  }
  if (threads == shape.threads && offset.thread == 0) return ", in every thread";
  if (nearly_all)
    return offset.thread == 0 ? ", in all or nearly all threads" : ", and so on across the grid";
  return fmt::format(", and so on for at least {} of {}", with_commas(threads),
                     counted(shape.threads, "thread"));
}

Observation observation_of(Symptom symptom, const MatchGroup& match, MatrixShape shape) {
  shape.run.seed = match.seed;
  const Offset& offset = match.offset;
  // The images start where the two streams do, so that the same numbers appear in both.
  const auto draw = static_cast<std::int64_t>(match.row % shape.draws);
  const Selection here{.offset = {.thread = static_cast<std::int64_t>(match.thread), .draw = draw}};
  const Selection there{
      .offset = {offset.seed, offset.launch, here.offset.thread + offset.thread, draw + offset.draw}};
  std::vector<PictureSpec> pictures{{PictureKind::image, here, {.size = 12}},
                                    {PictureKind::image, there, {.size = 12}},
                                    {PictureKind::scatter, {.offset = offset}}};
  std::uint64_t launches = shape.launch_of(match.row) + 1;
  if (offset.launch > max_launch_offset) {
    pictures.resize(1);
    launches += offset.launch;
  }
  return {.symptom = symptom,
          .seen = describe_match(match, shape) + describe_extent(match, shape) + ".",
          .exhibit = shape.exhibit(pictures, launches),
          .shape = shape,
          .offset = offset,
          .thread = match.thread,
          .match = match};
}

bool is_regular(const MatchGroup& match, const MatrixShape& shape, Significance significance) {
  const bool all_alike = match.all_with_one_thread && match.threads_involved + 1 >= shape.threads;
  return all_alike || significance.beyond_chance(match.log10_p_of_offset);
}

// A slip in an index shifts many streams alike. Streams that start at random places of a short cycle meet at
// shifts that all differ.
bool shows_small_state(const MatchGroup& match, const MatrixShape& shape, Significance significance) {
  return match.offset.thread != 0 && match.kind != MatchKind::twins && match.threads_involved > 1 &&
         !is_regular(match, shape, significance);
}

}  // namespace

std::vector<Observation> observe_matches(const Evidence& evidence, Significance significance) {
  const bool small_state = std::ranges::any_of(evidence.shared, [&](const SharedNumbers& shared) {
    return std::ranges::any_of(shared.groups, [&](const MatchGroup& match) {
      return shows_small_state(match, shared.shape, significance);
    });
  });
  std::vector<Observation> found;
  // Every match is reported. How it is spread decides only where it ranks, and what is blamed.
  const auto add = [&](const MatrixShape& shape, const std::vector<MatchGroup>& groups, Symptom regular,
                       Symptom scattered) {
    for (const MatchGroup& match : groups) {
      const bool meeting = small_state && 2 * match.threads_involved <= shape.threads;
      found.push_back(observation_of(is_regular(match, shape, significance) ? regular
                                     : meeting                              ? Symptom::streams_meet
                                                                            : scattered,
                                     match, shape));
    }
  };
  for (const auto& [shape, groups] : evidence.shared)
    add(shape, groups, Symptom::regular_match, Symptom::scattered_match);
  if (const auto& far = evidence.shared_far_apart)
    add(far->shape, far->groups, Symptom::late_match, Symptom::late_match);
  if (const auto& seeds = evidence.seeds)
    add(seeds->shape, seeds->shared, Symptom::seed_match, Symptom::seed_match);
  return found;
}

}  // namespace rngscope
