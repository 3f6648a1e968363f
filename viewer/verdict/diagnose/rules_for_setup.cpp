#include <fmt/format.h>

#include <algorithm>
#include <unordered_map>
#include <unordered_set>

#include "base/text.hpp"
#include "verdict/diagnose/rules.hpp"

namespace rngscope {
namespace {

bool draws_from_curand(const KernelWords& words) {
  return std::ranges::any_of(
      std::array{"curand", "curand4", "curand_uniform", "curand_uniform4", "curand_uniform_double",
                 "curand_normal", "curand_normal2", "curand_normal4", "curand_normal_double",
                 "curand_log_normal", "curand_poisson"},
      [&](const char* name) { return words.contains(name); });
}

bool calls_init(const ThreadRecord& thread) { return thread.calls[0].count + thread.calls[1].count != 0; }

// Which threads draw from a state that was never set up.
std::vector<bool> never_set_up(const ThreadAudit& audit, const Investigation& investigation) {
  const std::vector<ThreadRecord>& threads = audit.threads;
  const bool with_curand = draws_from_curand(investigation.words());
  if (!investigation.has_state())
    return std::vector<bool>(threads.size(), with_curand && !investigation.words().contains("curand_init"));

  // A cuRAND state may lie in a struct whose other members are not zeros.
  const auto looks_blank = [&](const ThreadRecord& thread) {
    return thread.calls[1].count == 0 &&
           (thread.starts_as_zeros || (with_curand && thread.calls[0].count == 0));
  };
  // Zeros are a sound start for a counter, and another thread may have set a state up or be the one that
  // draws from it. So it counts only if such threads give the same numbers as each other.
  std::unordered_map<std::uint64_t, std::size_t> blank_with_numbers;
  for (const ThreadRecord& thread : threads)
    blank_with_numbers[thread.output_hash] += looks_blank(thread) ? 1 : 0;
  std::unordered_set<std::uint64_t> numbers_of_others;
  for (const ThreadRecord& thread : threads) {
    if (!looks_blank(thread)) numbers_of_others.insert(thread.output_hash);
  }
  const bool only_one = std::ranges::count_if(threads, looks_blank) == 1;
  std::vector<bool> blank;
  blank.reserve(threads.size());
  for (const ThreadRecord& thread : threads) {
    blank.push_back(
        looks_blank(thread) && !numbers_of_others.contains(thread.output_hash) &&
        (blank_with_numbers[thread.output_hash] > 1 || (only_one && with_curand && thread.starts_as_zeros)));
  }
  return blank;
}

// "from thread 96 of each block", and so on.
std::string which_threads(const std::vector<bool>& blank, std::size_t block) {
  const auto count = static_cast<std::size_t>(std::ranges::count(blank, true));
  const auto first = static_cast<std::size_t>(std::find(blank.begin(), blank.end(), true) - blank.begin());
  if (count == blank.size()) return "No thread's state is ever set up";
  if (count == 1) return fmt::format("The state of thread {} is never set up", with_commas(first));
  if (first + count == blank.size())
    return fmt::format("From thread {} on, the state is never set up", with_commas(first));
  bool in_each_block = first < block;
  for (std::size_t at = 0; at < blank.size() && in_each_block; ++at)
    in_each_block = blank[at] == (at % block >= first);
  if (in_each_block) return fmt::format("From thread {} of each block, the state is never set up", first);
  return fmt::format("The states of {} of {} are never set up, starting with thread {}", with_commas(count),
                     counted(blank.size(), "thread"), with_commas(first));
}

}  // namespace

std::optional<Cause> cause_in_clock_seeds(const Observation& seen, Investigation& investigation) {
  constexpr std::size_t warp = 32;
  const bool between_streams = seen.offset.thread != 0 || seen.offset.launch != 0;
  if (!between_streams ||
      !(investigation.words().contains("clock") || investigation.words().contains("clock64")))
    return std::nullopt;
  // Seeds from the clock go up in equal steps within a warp, and jump from one warp to another.
  const std::vector<ThreadRecord>& threads = investigation.audit(seen.shape).threads;
  const auto step_to = [&](std::size_t at) {
    return threads[at].deciding_calls().seed - threads[at - 1].deciding_calls().seed;
  };
  bool jumps = false;
  for (std::size_t at = 2; at < threads.size(); ++at) {
    if (step_to(at) == step_to(1)) continue;
    if (at % seen.shape.run.block_size() % warp != 0 ||
        threads[at].deciding_calls().subsequence != threads[0].deciding_calls().subsequence)
      return std::nullopt;
    jumps = true;
  }
  if (!jumps) return std::nullopt;
  return Cause{Topic::neighbouring_seeds,
               "The seeds come from the clock. A warp reads one value of it, and other warps read nearby "
               "ones, so many threads get "
               "equal or neighbouring seeds.",
               "Give every thread the same seed, and its id as the subsequence: curand_init(launch.seed, id, "
               "0, &state)."};
}

std::optional<Finding> find_uninitialised(Investigation& investigation) {
  const Observation& root = investigation.observations().front();
  if (investigation.is_data() || root.symptom == Symptom::unwritten) return std::nullopt;
  const ThreadAudit& audit = investigation.audit(root.shape);
  const std::vector<bool> blank = never_set_up(audit, investigation);
  const auto count = static_cast<std::size_t>(std::ranges::count(blank, true));
  if (count == 0) return std::nullopt;

  const bool with_curand = draws_from_curand(investigation.words());
  const bool all = count == blank.size();
  Finding finding{
      .id = "uninitialised",
      .axis = all ? "none" : "thread",
      .summary = fmt::format("{}. {}", which_threads(blank, root.shape.run.block_size()), root.seen),
      .exhibit = root.exhibit};
  if (!all) {
    finding.cause = "setup skips those threads, so they draw from a state that is all zeros.";
    finding.fix = fmt::format(
        "Set up states[id] in every thread, with {}. Look for an if, or an index, that leaves some out.",
        full_thread_id);
  } else if (with_curand) {
    finding.cause = audit.count(calls_init) == 0 ? "curand_init is never called."
                                                 : "curand_init sets up a local copy, which is never stored.";
    finding.fix = audit.count(calls_init) == 0
                      ? "Call curand_init(launch.seed, id, 0, &state) before the first draw."
                      : "End setup with states[id] = state.";
  } else {
    finding.cause = "Nothing writes a starting value into the states, so every thread starts from zeros.";
    finding.fix = "In setup, fill states[id] from the seed and the thread's id.";
  }
  return finding;
}

}  // namespace rngscope
