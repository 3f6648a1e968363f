#include "verdict/diagnosis.hpp"

#include <algorithm>

namespace rngscope {
namespace {

struct Advice {
  const char* id;
  const char* axis;
  const char* lesson;
  const char* cause;
  const char* fix;
  const char* matters = "";
};

constexpr const char* one_seed =
    "Use one seed for the run and a subsequence for each thread: curand_init(seed, id, 0, &state).";
constexpr const char* even_range =
    "Take word % range, and redraw the words from the last, incomplete round of the range.";
constexpr const char* better_bits =
    "Use a generator whose bits are all good, such as cuRAND's, and keep all 32 in an unsigned, never in a "
    "signed int or a float.";

Advice advice_on_bias(Promise promise) {
  switch (promise) {
    case Promise::bits:
      return {"biased", "none", "08-ends-and-holes",
              "A mask, a signed shift, or a source with fewer than 32 bits.", better_bits};
    case Promise::uniform:
      return {"biased", "none", "08-ends-and-holes",
              "A wrong divisor, a modulo before the division, or a sum or product of uniforms.",
              "Use curand_uniform as it is, or (word >> 8) / 16777216.0f."};
    case Promise::normal:
      return {"biased", "none", "08-ends-and-holes",
              "A wrong constant or scale in the transform, a cut-off, or a sum of uniforms standing in for a "
              "normal.",
              "Use curand_normal as it is, or sqrtf(-2 * logf(u)) * cospif(2 * v) with two fresh uniforms."};
    default:
      return {"biased", "none", "07-modulo-bias",
              "A modulo or a rounding that gives some values more of the source's words than others.",
              even_range};
  }
}

Advice advice_for(Symptom symptom, Promise promise) {
  switch (symptom) {
    case Symptom::constant:
      return {"biased", "none", "01-first-numbers", "The generator is never called, or its state is zero.",
              "Set each thread's state up with curand_init, and take each sample from it."};
    case Symptom::unwritten:
      return {"unwritten", "none", "01-first-numbers",
              "A loop bound, an early return or an index that misses some threads or draws, or a rejected "
              "draw that is not redrawn.",
              "Write out(id, draw) for every draw below launch.draws, with id = blockIdx.x * blockDim.x + "
              "threadIdx.x."};
    case Symptom::not_a_number:
      return {"out-of-range", "none", "08-ends-and-holes",
              "If it is rare, the logarithm of 0 or a division by 0, when a uniform lands exactly on an end. "
              "If it is common, the root or logarithm of a negative number.",
              "Keep what goes into logf and sqrtf above 0: take logf(u) if u can be 1, as curand_uniform "
              "can, and logf(1 - u) if it can be 0. Or use curand_normal."};
    case Symptom::outside_promise:
      return {"out-of-range", "none", "08-ends-and-holes",
              "A uniform of exactly 1 times the range, or a hash kept in a signed int.",
              "Work in unsigned whole numbers. From a float in (0, 1], take ceilf(u * range) - 1."};
    case Symptom::twins:
      return {"shared-stream", "thread", "03-every-thread",
              "Threads start from the same seed and subsequence, use threadIdx.x as their id, share one "
              "state, or pick their seeds from too few values.",
              "Give each thread a state and a subsequence of its own: curand_init(seed, id, 0, &states[id]), "
              "with "
              "id = blockIdx.x * blockDim.x + threadIdx.x."};
    case Symptom::launch_replay:
      return {"replay", "launch", "04-every-launch",
              "The state is not stored back, or each launch starts again from the same seed, clock second, "
              "stream id or hash input.",
              "Set up once and store the state back with states[id] = state. Without state, make the "
              "launch's number part of the counter."};
    case Symptom::thread_overlap:
      return {"overlap", "thread", "06-overlap",
              "The thread id is used as an offset into one stream, or the state is so small that streams run "
              "into each other.",
              one_seed};
    case Symptom::launch_overlap:
      return {"overlap", "launch", "06-overlap",
              "Each launch moves the offset on by less than it uses, or onto the numbers of another thread, "
              "as when threads start a fixed distance apart in one stream.",
              "Give each thread a subsequence. Then store the state back, or advance the offset by all the "
              "numbers that a launch uses."};
    case Symptom::stream_repeats:
      return {"overlap", "draw", "06-overlap",
              "The state is copied or set up again inside the loop, is stuck at zero, or has a short period.",
              "Set up once, before the loop, to a state that is not all zeros, and pass it by pointer so "
              "that each draw advances it."};
    case Symptom::thread_dependence:
      return {"correlated", "thread", "05-seed-plus-thread",
              "Neighbouring seeds, such as seed + id; a weak hash of a counter; or threads that share out "
              "the values between them.",
              one_seed};
    case Symptom::draw_dependence:
      return {"correlated", "draw", "09-hashing",
              "A weak generator or hash, one random number used for two draws, a rule against repeats, or "
              "draws that step through "
              "the values.",
              "Take each draw from a fresh call to a sound generator, such as curand(&state)."};
    case Symptom::launch_dependence:
      return {"correlated", "launch", "04-every-launch",
              "A neighbouring seed for each launch, such as seed + launch; a weak hash of a counter; or a "
              "state that is only partly stored.",
              "Set up once, and store the whole state back after each launch."};
    case Symptom::wrong_distribution: return advice_on_bias(promise);
    case Symptom::wrong_tails:
      if (promise == Promise::integers) {
        return {
            "biased", "none", "08-ends-and-holes",
            "Rounding to the nearest, which halves the share of both ends, or a range that is off by one.",
            even_range};
      }
      return {"biased", "none", "08-ends-and-holes",
              "Clamping, too few bits under a logarithm, or a sum of uniforms standing in for a normal.",
              "Use curand_uniform or curand_normal as they are, without clamping."};
    case Symptom::draw_bias:
      if (promise == Promise::integers) {
        return {"biased", "draw", "05-seed-plus-thread",
                "The first numbers from a plainly seeded state are not yet mixed, or words are rejected by "
                "XORWOW's lowest bits, which are tied to those of earlier words.",
                "Use curand_init(seed, id, 0, &state), and reject whole words before taking word % range."};
      }
      return {"biased", "draw", "05-seed-plus-thread",
              "The first numbers from a plainly seeded state are not yet mixed, or draws are made in "
              "different ways.",
              one_seed};
    case Symptom::launch_bias:
      return {"biased", "launch", "04-every-launch",
              "Something that changes from launch to launch leaks into the values.",
              "Let the launch choose only where a sound generator starts, or store its state back."};
    case Symptom::thread_bias:
      return {"biased", "thread", "05-seed-plus-thread",
              "Some threads get a poor state, such as zero, or the id leaks into the values.", one_seed};
    case Symptom::periodic_bit:
      return {"weak-bits", "draw", "07-modulo-bias",
              "The low bits of a linear congruential generator have short periods, and % keeps just those.",
              "Use a better generator, or take its high bits: __umulhi(word, range)."};
    case Symptom::lopsided_bit:
      return {"weak-bits", "none", "08-ends-and-holes",
              "A signed shift, a mask, or a trip through a float, which holds only 24 bits.",
              promise == Promise::integers ? even_range : better_bits};
    case Symptom::missing_values:
      return {"weak-bits", "none", "08-ends-and-holes",
              "A range that is off by one, or a source with fewer values than the range.",
              promise == Promise::integers ? "The values must run from 0 to range - 1: take word % range, "
                                             "from a word with many more values than that."
                                           : better_bits};
    case Symptom::coarse_values:
      return {"weak-bits", "none", "08-ends-and-holes", "The samples are made from too few random bits.",
              better_bits};
    case Symptom::early_lopsided_bit:
      return {"weak-bits", "draw", "05-seed-plus-thread",
              "The first numbers from neighbouring seeds are not yet mixed.", one_seed};
    case Symptom::too_many_repeats:
      return {"duplicates", "none", "08-ends-and-holes",
              "A hash or a conversion that loses bits, or streams that share numbers.",
              "Use a generator with at least 64 bits of state, and a conversion that keeps its bits."};
    case Symptom::too_few_repeats:
      return {"too-even",
              "none",
              "09-hashing",
              "A 32-bit hash of a counter, a 32-bit generator or stratified sampling gives each value at "
              "most once.",
              "Hash a wider counter, as Philox does, and keep only part of the result.",
              "It matters when a result depends on chance repeats, or past about 100,000 samples from one "
              "seed if "
              "they must pass for independent; after 2^32 the numbers come round again. For noise in a "
              "picture or a "
              "game it does not."};
    case Symptom::too_flat:
      return {"too-even",
              "none",
              "02-reading-the-pictures",
              "The samples step through the values, as a counter or a shuffle does.",
              "Draw each sample independently from a sound generator.",
              "It matters wherever error bars or fluctuations are taken from the samples. For a plain "
              "average, evenness can even help."};
    case Symptom::seed_replay:
      return {"replay",
              "seed",
              "09-hashing",
              "The seed, or part of it, never reaches the generator, or is multiplied by an id of 0.",
              "Pass launch.seed as it is to curand_init, or all of it into the hash.",
              "It matters as soon as you repeat a run with another seed to estimate its error. One run alone "
              "is not affected."};
    case Symptom::seed_overlap:
      return {"overlap",
              "seed",
              "05-seed-plus-thread",
              "The seed is added to the thread id or to a counter, so the next seed gives the same streams, "
              "moved along.",
              one_seed,
              "It matters when you compare or pool runs with nearby seeds: they share nearly all their "
              "numbers. One run alone is not affected."};
    case Symptom::seed_dependence:
      return {"correlated",
              "seed",
              "09-hashing",
              "The seed is applied after the mixing, or changes only some bits.",
              "Pass the seed to curand_init, or put it into the hash's input.",
              "It matters when you repeat a run with other seeds to estimate its error. One run alone is not "
              "affected."};
  }
  return {};
}

// What else was found can point to a likelier cause.
Advice advice_in_context(Symptom symptom, Promise promise, const Ledger& ledger) {
  const auto found = [&](Symptom other) { return ledger.clue(other) != nullptr; };
  Advice advice = advice_for(symptom, promise);
  if (symptom == Symptom::wrong_distribution && promise == Promise::integers &&
      found(Symptom::missing_values)) {
    advice = advice_for(Symptom::missing_values, promise);
    advice.id = "biased";
  }
  // A 32-bit hash of a counter never repeats.
  if (std::string_view(advice.id) == "correlated" && symptom != Symptom::seed_dependence &&
      found(Symptom::too_few_repeats) && !found(Symptom::seed_overlap)) {
    return {advice.id,
            advice.axis,
            "09-hashing",
            "A 32-bit hash of a counter, or a 32-bit generator, that mixes nearby inputs too little.",
            "Use Philox, which needs no stored state either: curand_init(seed, id, offset, &state), with the "
            "offset counting the numbers used so far.",
            "It matters in a simulation that combines the related samples, and more the longer it runs. For "
            "noise in a picture or a game it matters only if you can see a pattern."};
  }
  return advice;
}

// Samples that repeat or depend on each other upset every test that counts them.
bool is_echo(Symptom symptom, Symptom root) {
  if (symptom == root || root <= Symptom::outside_promise) return false;
  if (symptom >= Symptom::seed_replay)
    return root >= Symptom::seed_replay ||
           (symptom != Symptom::seed_replay && root <= Symptom::launch_dependence);
  return true;
}

}  // namespace

Verdict diagnose(const Ledger& ledger, Promise promise) {
  Verdict verdict{.tests = ledger.tests()};
  for (const auto& [symptom, clue] : ledger.clues()) {
    const Advice advice = advice_in_context(symptom, promise, ledger);
    const auto same = [&](const Finding& finding) {
      return finding.id == advice.id && finding.axis == advice.axis;
    };
    if (std::ranges::any_of(verdict.findings, same)) continue;
    verdict.findings.push_back({advice.id, advice.axis, clue.log10_p, clue.seen, advice.cause, advice.fix,
                                advice.matters, advice.lesson,
                                is_echo(symptom, ledger.clues().begin()->first), clue.exhibit});
  }
  for (const auto& [topic, text] : ledger.notes()) verdict.notes.push_back(text);
  return verdict;
}

}  // namespace rngscope
