#include <fmt/format.h>

#include <algorithm>

#include "verdict/diagnose/rules.hpp"

namespace rngscope {
namespace {

// Along which axes the seeds that reach curand_init differ.
struct SeedUse {
  bool any = false;
  bool between_threads = false;
  bool between_draws = false;
  bool between_launches = false;
};

SeedUse seed_use(const ThreadAudit& audit) {
  SeedUse use;
  const InitCalls* earlier = nullptr;
  for (const ThreadRecord& thread : audit.threads) {
    const InitCalls& calls = thread.deciding_calls();
    if (calls.count == 0) continue;
    use.any = true;
    // One thread may set up the states of many.
    use.between_threads |=
        (earlier != nullptr && earlier->seed != calls.seed) || thread.calls[0].seeds_differ != 0;
    use.between_draws |= thread.calls[1].seeds_differ != 0;
    use.between_launches |= thread.calls[2].count != 0 && thread.calls[2].seed != calls.seed;
    earlier = &calls;
  }
  return use;
}

Cause weak_mixing(Investigation& investigation) {
  const bool one_to_one = investigation.saw(Symptom::too_few_repeats);
  return {Topic::hashing,
          investigation.has_state()
              ? "The generator mixes its state too little, so each number tells something about the next."
          : one_to_one
              ? "The samples are a 32-bit hash of a counter, and the hash mixes nearby inputs too little."
              : "The hash mixes nearby inputs too little, so their outputs are alike.",
          "Use Philox, which needs no stored state either: curand_init(seed, id, offset, &state), with the "
          "offset counting the numbers used so far.",
          "It matters in a simulation that combines the related samples, and more the longer it runs. For "
          "noise in a picture or a game it "
          "matters only if you can see a pattern."};
}

// The generator is sound and soundly seeded, so the link is made on the way to `out`.
Cause made_by_the_kernel(const Observation& seen) {
  const Offset& offset = seen.offset;
  if (offset.thread != 0) {
    return {Topic::stream_for_each_thread,
            "The link is made after the generator: the two threads build their samples from a random number "
            "that they share.",
            "Make each thread's sample from that thread's own numbers alone."};
  }
  return {Topic::reading_pictures,
          "The link is made after the generator: each sample is built from something that an earlier one "
          "used too.",
          "Make each sample from fresh numbers alone, and carry nothing over from the draws before."};
}

}  // namespace

bool comes_from_neighbouring_seeds(const Observation& seen, Investigation& investigation) {
  if (investigation.is_data()) return false;
  const SeedUse use = seed_use(investigation.audit(seen.shape));
  const bool differ = seen.symptom == Symptom::draw_dependence ? use.between_draws
                      : seen.symptom == Symptom::launch_dependence
                          ? use.between_launches || use.between_draws
                          : use.between_threads || use.between_launches || use.between_draws;
  return differ && investigation.goes_with(Control::scrambled_seeds, seen.symptom);
}

Cause neighbouring_seeds(const Observation& seen, Investigation& investigation) {
  const SeedUse use = seed_use(investigation.audit(seen.shape));
  constexpr std::string_view proof = "The fault goes when the seeds are scrambled.";
  if (use.between_draws) {
    return {Topic::neighbouring_seeds,
            fmt::format("The generator is seeded again for each draw, with seeds that are too much alike. {}",
                        proof),
            "Call curand_init once, before the loop over draws."};
  }
  if (use.between_launches && (seen.symptom == Symptom::launch_dependence || !use.between_threads)) {
    return {Topic::state_between_launches,
            fmt::format("Each launch has a seed of its own, and the seeds are too much alike. {}", proof),
            "Keep one seed for the whole run, and let each launch carry on where the last one stopped."};
  }
  return {
      Topic::neighbouring_seeds,
      fmt::format("Each thread has a seed of its own, as with seed + id, and seeds that are so alike start "
                  "streams that are alike. {}",
                  proof),
      "Give every thread the same seed, and its id as the subsequence: curand_init(seed, id, 0, &state)."};
}

Cause cause_of_dependence(const Observation& seen, Investigation& investigation) {
  if (seen.symptom == Symptom::seed_dependence) {
    return {Topic::hashing,
            "The seed is applied after the mixing, so it changes every sample in the same simple way.",
            "Make the seed part of the generator's input.",
            "It matters when you repeat a run with other seeds to estimate its error. One run alone is not "
            "affected."};
  }
  if (seen.symptom == Symptom::periodic_bit) {
    return {
        Topic::modulo,
        "The samples keep the low bits of a generator such as a linear congruential one, and those bits have "
        "short periods.",
        "Take the generator's high bits instead, as __umulhi(word, range) does, or use a better generator."};
  }
  const auto& equal = investigation.evidence().shapes.front().equal_neighbours;
  if (seen.offset.thread == 0 && investigation.beyond_chance(equal.log10_p) && equal.offset.thread == 0 &&
      equal.near == 0) {
    return {Topic::reading_pictures,
            "A rule against repeats keeps a sample from equalling the one before, which independent samples "
            "sometimes do.",
            "Allow repeats."};
  }
  if (seen.relation == Relation::often_equal && seen.offset.thread == 0)
    return {Topic::reading_pictures, "Now and then an earlier sample is handed out again.",
            "Draw a fresh number on every path through the loop."};
  if (const Trend& trend = investigation.evidence().shapes.front().trend;
      investigation.beyond_chance(trend.log10_p) && std::min(trend.rises, trend.falls) == 0) {
    return {Topic::reading_pictures, "The values come in order: they were sorted, or are steps of a counter.",
            "Check the numbers in the order in which they were drawn."};
  }
  if (investigation.is_data()) {
    return undecided(seen.offset.thread != 0 ? Topic::neighbouring_seeds : Topic::hashing,
                     seen.offset.thread != 0 ? "The threads' streams are not independent"
                                             : "The numbers of one stream are not independent",
                     "Check the kernel that made them, which lets rngscope look at its seeds and states, and "
                     "try another generator.");
  }
  if (comes_from_neighbouring_seeds(seen, investigation)) return neighbouring_seeds(seen, investigation);

  const ThreadAudit& audit = investigation.audit(seen.shape);
  if (seed_use(audit).any || investigation.words().contains("curand_Philox4x32_10"))
    return made_by_the_kernel(seen);
  if (seen.offset.thread != 0 && audit.states_in_equal_steps) {
    return {
        Topic::neighbouring_seeds,
        "The threads' states start in equal steps, as with seed + id, and the generator keeps that pattern.",
        "Put the seed and the id through a strong hash to make each state, or use curand_init(seed, id, 0, "
        "&state)."};
  }
  if (!investigation.has_state() || seen.offset.thread == 0) return weak_mixing(investigation);
  return undecided(Topic::neighbouring_seeds,
                   "The link comes from the kernel's own generator or from how it is seeded",
                   "Put the seed and the id through a strong hash to make each state. If the link stays, the "
                   "generator is at fault.");
}

}  // namespace rngscope
