#include <fmt/format.h>

#include <bit>

#include "base/text.hpp"
#include "verdict/diagnose/rules.hpp"

namespace rngscope {
namespace {

constexpr Topic per_thread = Topic::stream_for_each_thread;
constexpr Topic per_launch = Topic::state_between_launches;

constexpr const char* own_subsequence =
    "Give every thread the same seed, and its id as the subsequence: curand_init(seed, id, 0, &state).";

std::string call_text(const InitCalls& calls) {
  return fmt::format("curand_init({}, {}, {}, ...)", calls.seed, calls.subsequence, calls.offset);
}

const ThreadRecord* record_of(const ThreadAudit& audit, std::size_t thread) {
  return thread < audit.threads.size() ? &audit.threads[thread] : nullptr;
}

// The threads start alike. Which of them do shows what is wrong with their ids.
Cause cause_of_equal_starts(const Observation& seen, const ThreadAudit& audit, Investigation& investigation) {
  const std::size_t first = seen.thread;
  const auto apart = static_cast<std::size_t>(seen.offset.thread);
  const std::size_t block = seen.shape.run.block_size();
  const std::string use_full_id =
      fmt::format("Choose each thread's stream by its full index, {}.", full_thread_id);
  std::size_t alike = 1;
  while (audit.same_numbers(0, alike)) ++alike;

  if (alike == audit.threads.size()) {
    return {per_thread,
            "Every thread starts its generator in the same place: the thread's id never reaches it.",
            audit.threads[0].deciding_calls().count != 0 ? own_subsequence : use_full_id};
  }
  if (seen.shape.run.dimensions > 1) {
    return {per_thread,
            fmt::format("In a grid of {} dimensions, threads at different positions choose the same stream: "
                        "part of the position "
                        "never reaches the generator.",
                        seen.shape.run.dimensions),
            "Give the generator an id that is different for every position, such as y * width + x."};
  }
  if (alike > 1 && audit.same_numbers(alike, 2 * alike - 1)) {
    if (alike == block && !investigation.is_data())
      return {per_thread,
              "The stream is chosen by the block alone, so all the threads of a block get the same one.",
              use_full_id};
    return {per_thread,
            fmt::format("The id is divided by {0} before it chooses a stream, so each {0} neighbouring "
                        "threads share one.",
                        alike),
            use_full_id};
  }
  if (!investigation.is_data() && audit.same_numbers(1, block) && audit.same_numbers(2, block + 1)) {
    return {per_thread,
            "The block's index is added to the thread's without being multiplied by the block's size, so "
            "different threads get the same sum.",
            use_full_id};
  }
  if (first == 0 && audit.same_numbers(1, apart + 1) && audit.same_numbers(2, apart + 2)) {
    // Twins a block apart could also come from an id in 8 bits. Another block size tells the two apart.
    constexpr std::uint32_t other_block = 96;
    const auto other =
        apart == block ? investigation.audit_with_block(seen.shape, other_block) : std::nullopt;
    if (investigation.is_data()) {
      return {per_thread,
              fmt::format("The streams start again every {} threads. If that is the size of a block, the id "
                          "is threadIdx.x alone.",
                          with_commas(apart)),
              use_full_id};
    }
    if (apart == block && (!other || other->same_numbers(0, other_block))) {
      return {per_thread,
              "The stream is chosen by threadIdx.x alone, which starts again from 0 in every block.",
              use_full_id};
    }
    return {per_thread,
            fmt::format("The id wraps round after {} threads{}.", with_commas(apart),
                        std::has_single_bit(apart) ? fmt::format(": only {} of its bits reach the generator",
                                                                 std::countr_zero(apart))
                                                   : ""),
            "Keep the id in an unsigned int or wider, with no mask or modulo, all the way to the generator."};
  }
  if (seen.symptom != Symptom::regular_match && seen.match.threads_involved > 1) {
    return {per_thread,
            "Each thread's start is picked as if at random from too few values, so some threads pick the "
            "same one, as some people in a room share a birthday.",
            audit.threads[0].deciding_calls().count != 0
                ? own_subsequence
                : "Make the id itself part of each thread's start, and not only a hash of it."};
  }
  const ThreadRecord* const twin = record_of(audit, first + apart);
  if (twin != nullptr && twin->deciding_calls().count != 0) {
    return {per_thread, fmt::format("Both threads call {}.", call_text(twin->deciding_calls())),
            "Work out the subsequence so that no two threads get the same one."};
  }
  return undecided(per_thread, "The two threads start alike",
                   "Compare how each of the two works out where its generator starts.");
}

Cause cause_of_twins(const Observation& seen, Investigation& investigation) {
  const ThreadAudit& audit = investigation.audit(seen.shape);
  const ThreadRecord* const first = record_of(audit, seen.thread);
  const ThreadRecord* const second = record_of(audit, seen.thread + seen.offset.thread);
  if (first == nullptr || second == nullptr) return cause_of_equal_starts(seen, audit, investigation);
  const bool calls_init = first->deciding_calls().count != 0 && second->deciding_calls().count != 0;
  const bool set_up_apart = calls_init ? !same_arguments(first->deciding_calls(), second->deciding_calls())
                                       : first->state_hash[0] != second->state_hash[0];
  if (!set_up_apart) return cause_of_equal_starts(seen, audit, investigation);
  const std::size_t advancing =
      audit.count([](const ThreadRecord& thread) { return thread.state_advances(); });
  if (investigation.has_state() && first->calls[1].count == 0 && advancing < audit.threads.size()) {
    return {per_thread,
            "The threads are set up with different states, but generate then takes the same one for both.",
            fmt::format("In generate, use states[id] with {}.", full_thread_id)};
  }
  if (!calls_init) return cause_of_equal_starts(seen, audit, investigation);
  return undecided(
      per_thread, "The two threads are set up differently, and still give the same numbers",
      "Follow the sample back from `out`, and look for where it stops depending on the thread's own state.");
}

// Launch `period` repeats launch 0. The size of the run tells which count has reached a power of two by then.
Cause cause_of_wrap(const Observation& seen) {
  const auto period = static_cast<std::uint64_t>(seen.offset.launch);
  const RunSettings& run = seen.shape.run;
  const std::string matters =
      seen.symptom == Symptom::late_match
          ? "It matters only to a program that runs that long. From there on it gets the same numbers again."
          : "";
  for (const auto& [each, what] : {std::pair{run.launch_samples(), "all the samples made so far"},
                                   {run.draws, "each thread's draws so far"},
                                   {run.threads, "the threads of all launches so far"}}) {
    for (const int bits : {32, 31}) {
      // In a shape that does not divide the counter's range, the wrap falls inside a launch.
      if (each < 2 || (period + 1) * each <= 1ULL << bits || (period - 1) * each >= 1ULL << bits) continue;
      return {
          per_launch,
          fmt::format("The count of {} is kept in {} bits, so it wraps round after 2^{}.", what, bits, bits),
          "Keep that count in an unsigned long long, and pass all 64 bits of it to the generator.", matters};
    }
  }
  return {per_launch,
          fmt::format("What tells one launch from another comes round again after {}.",
                      counted(period, "launch")),
          "Pass the launch's number to the generator in all its 64 bits, with no cast, mask or modulo.",
          matters};
}

Cause cause_of_replay(const Observation& seen, Investigation& investigation) {
  if (seen.offset.launch > 1) return cause_of_wrap(seen);
  if (investigation.is_data()) {
    return undecided(per_launch, "Each launch starts where the last one did",
                     "Look at how the program carries its generator's position from one launch to the next.");
  }
  const ThreadAudit& audit = investigation.audit(seen.shape);
  const ThreadRecord& thread = audit.threads[std::min(seen.thread, audit.threads.size() - 1)];
  const std::size_t advancing = audit.count([](const ThreadRecord& one) { return one.state_advances(); });
  const bool stateless = !investigation.has_state() || thread.calls[1].count != 0;

  if (stateless && investigation.launch_repeats_the_first(seen.shape, launches_a_second - 1) &&
      !investigation.launch_repeats_the_first(seen.shape, launches_a_second)) {
    return {per_launch, "Each launch is seeded from a clock in seconds, and many launches fit in one second.",
            "Use one seed for the whole run, and let the launch's number choose the offset."};
  }
  if (same_arguments(thread.calls[1], thread.calls[2])) {
    return {
        per_launch,
        fmt::format("Every launch starts the generator again, with the same {}.", call_text(thread.calls[1])),
        investigation.has_state()
            ? "Call curand_init in setup only, and let generate carry on from the stored state."
            : "Start each launch further on: pass the count of numbers that each thread has used so far as "
              "the offset."};
  }
  if (!investigation.has_state()) {
    return {per_launch, "The launch's number never reaches the generator, and there is no state to move on.",
            "Make launch.index part of the counter that is hashed."};
  }
  if (advancing == 0 && investigation.saw(MatchKind::stream_repeats)) {
    return {per_launch,
            "The state never advances: each draw works on a copy of it, which is then thrown away.",
            "Pass the state to the function that draws by pointer or by reference, and not by value."};
  }
  if (advancing == 0) {
    return {per_launch,
            "The state never advances: the launch draws from a local copy, which is not stored back.",
            "End generate with states[id] = state."};
  }
  if (!thread.state_advances()) {
    return {
        per_launch,
        fmt::format("The state is stored back on only some paths: {} of {} left theirs as it was.",
                    with_commas(audit.threads.size() - advancing), counted(audit.threads.size(), "thread")),
        "Store the state back before every return, and outside any if."};
  }
  return undecided(per_launch, "The stored state changes, but not the part that decides the numbers",
                   "Compare what generate reads from the state with what it writes back.");
}

Cause small_state(const Observation& seen, Investigation& investigation) {
  const ThreadAudit& audit = investigation.audit(seen.shape);
  if (audit.threads.front().deciding_calls().count != 0) {
    return {Topic::overlap,
            "The threads start at scattered places in one sequence, so some run into each other.",
            own_subsequence};
  }
  return {Topic::overlap,
          "The generator has so few states that streams which start at scattered places run into each other.",
          "Use a generator with a state of 128 bits or more, or one with a separate stream for each thread, "
          "such as Philox.",
          seen.symptom == Symptom::streams_meet
              ? "Few of the samples are shared, but their share grows with the size of the run."
              : ""};
}

Cause cause_of_shifted_threads(const Observation& seen, Investigation& investigation) {
  const Offset& offset = seen.offset;
  if (offset.launch != 0 && offset.draw == 0 && offset.launch == -offset.thread) {
    return {Topic::overlap,
            "The launch's number is added to the thread's id, so each launch hands the same streams to other "
            "threads.",
            "Let the id alone choose the stream, and the launch's number choose how far along it to start."};
  }
  const ThreadAudit& audit = investigation.audit(seen.shape);
  const ThreadRecord* const first = record_of(audit, seen.thread);
  const ThreadRecord* const second = record_of(audit, seen.thread + offset.thread);
  if (first != nullptr && second != nullptr && first->deciding_calls().count != 0) {
    const InitCalls& a = first->deciding_calls();
    const InitCalls& b = second->deciding_calls();
    if (a.seed == b.seed && a.subsequence == b.subsequence) {
      return {
          Topic::overlap,
          fmt::format("The two threads share one subsequence, at the offsets {} and {}, so one runs into the "
                      "numbers of the other.",
                      with_commas(std::min(a.offset, b.offset)), with_commas(std::max(a.offset, b.offset))),
          "Give each thread a subsequence of its own, by passing its id as the second argument of "
          "curand_init."};
    }
    return undecided(Topic::overlap,
                     "The two threads are set up on different streams, and still share numbers",
                     "Look for where a thread takes numbers from a stream that is not its own.");
  }
  return {
      Topic::overlap,
      "The threads start a fixed distance apart in one sequence, and use more numbers than lie between them.",
      "Give the id and the count of draws separate parts of the generator's input, and do not add them "
      "together."};
}

Cause cause_of_short_advance(const Observation& seen) {
  const std::int64_t advance = -seen.offset.draw;
  if (seen.offset.launch != 1 || advance <= 0)
    return undecided(Topic::overlap, "A launch goes back to numbers that an earlier one used",
                     "Look at how each launch works out where to start.");
  return {Topic::overlap,
          fmt::format("Each launch starts {} after the last one, though it makes {}.",
                      counted(advance, "draw"), with_commas(seen.shape.run.draws)),
          "Move each launch's start on by all the random numbers that a thread uses in one launch."};
}

Cause cause_of_repeats(const Observation& seen, Investigation& investigation) {
  const std::int64_t period = seen.offset.draw;
  if (investigation.is_data()) {
    return undecided(Topic::overlap, "The generator does not move on between those draws",
                     "Look at how the program advances its state from one draw to the next.");
  }
  const ThreadAudit& audit = investigation.audit(seen.shape);
  const ThreadRecord& thread = audit.threads[std::min(seen.thread, audit.threads.size() - 1)];
  if (thread.calls[1].count > 1 && !thread.calls[1].seeds_differ) {
    return {Topic::overlap,
            "curand_init is called again inside the loop over draws, which takes the generator back to where "
            "it was.",
            "Move curand_init in front of the loop."};
  }
  if (seen.match.one_draw_only)
    return {Topic::overlap, "One random number is written as two samples.",
            "Draw a fresh number for each sample."};
  if (period > 1) {
    return {Topic::overlap,
            fmt::format("The generator, or the counter that feeds it, comes round again after {}.",
                        counted(period, "draw")),
            "Use a generator with a longer period, and keep its counter in 64 bits."};
  }
  if (seen.symptom == Symptom::regular_match) {
    if (!investigation.has_state() && thread.calls[1].count == 0)
      return {Topic::overlap, "The draw's number never reaches the generator.",
              "Make the draw's number part of what is hashed."};
    return {Topic::overlap,
            "Each draw works on a copy of the state, so the next one starts from the same place.",
            "Pass the state to the function that draws by pointer or by reference, and not by value."};
  }
  if (thread.starts_as_zeros) {
    return {Topic::overlap, "That thread's state is set up as 0, which this generator never leaves.",
            "Hash the seed and the id into the state, and replace a result of 0 with another value."};
  }
  return undecided(Topic::overlap, "The generator is stuck in that thread",
                   "Look for what is special about that thread's id.");
}

Cause cause_across_seeds(const Observation& seen) {
  const MatchGroup& match = seen.match;
  if (match.kind == MatchKind::seed_overlap) {
    return {Topic::neighbouring_seeds,
            fmt::format("The seed is added to {}, so the next seed gives the same streams, moved along.",
                        match.offset.thread != 0 ? "the thread's id" : "the position in the stream"),
            "Pass the seed to the generator by itself, as its seed or key, with nothing added to it.",
            "It matters when you compare or pool runs with nearby seeds: they share nearly all their "
            "numbers. One run alone is not affected."};
  }
  constexpr const char* matters =
      "It matters as soon as you repeat a run with another seed to estimate its error. One run alone is not "
      "affected.";
  if (match.threads_involved == 1 && match.thread == 0) {
    return {Topic::hashing, "The seed is multiplied by the thread's id, which is 0 for this thread.",
            "Give the seed and the id to the generator separately.", matters};
  }
  // The search compares a seed with the next two and with two unrelated ones.
  if (match.seeds_involved == 4)
    return {Topic::hashing, "The seed never reaches the generator.",
            "Use launch.seed as the generator's seed, or make it part of what is hashed.", matters};
  return {Topic::hashing, "The lowest bits of the seed are lost on their way to the generator.",
          "Pass launch.seed on as it is, with all its bits.", matters};
}

}  // namespace

Cause cause_of_match(const Observation& seen, Investigation& investigation) {
  const bool regular =
      investigation.beyond_chance(seen.match.log10_p_of_offset) || seen.symptom == Symptom::regular_match;
  if (seen.symptom == Symptom::streams_meet) return small_state(seen, investigation);
  if (seen.symptom == Symptom::seed_match) return cause_across_seeds(seen);
  if (seen.symptom == Symptom::late_match) {
    if (seen.offset.launch != 0 && regular) return cause_of_wrap(seen);
    return undecided(per_launch, "That happens only in launches with high numbers",
                     "Look at what happens to launch.index when it is large.");
  }
  switch (seen.match.kind) {
    case MatchKind::twins: return cause_of_twins(seen, investigation);
    case MatchKind::launch_replay: return cause_of_replay(seen, investigation);
    case MatchKind::stream_repeats: return cause_of_repeats(seen, investigation);
    default:
      if (seen.offset.thread == 0) return cause_of_short_advance(seen);
      if (!regular && seen.match.threads_involved > 1) return small_state(seen, investigation);
      return cause_of_shifted_threads(seen, investigation);
  }
}

}  // namespace rngscope
