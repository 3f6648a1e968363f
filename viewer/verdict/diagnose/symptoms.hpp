// The first step of the diagnosis: which measurements are beyond chance, and what they showed.
#pragma once

#include "verdict/survey.hpp"

namespace rngscope {

// Each of these can cause those below it, and none can cause those above. So the first that is seen is the
// root.
enum class Symptom : std::uint8_t {
  unwritten,
  not_a_number,
  outside_promise,
  constant,
  regular_match,    // Many threads share numbers at one offset.
  scattered_match,  // Streams share numbers, at no offset in particular.
  thread_dependence,
  periodic_bit,
  draw_dependence,
  launch_dependence,
  coarse_values,
  stuck_bit,
  pile_up,
  wrong_distribution,
  wrong_tails,
  draw_bias,
  launch_bias,
  thread_bias,
  lopsided_bit,
  missing_values,
  lopsided_bit_in_draw,
  streams_meet,  // Here and there, as those of any generator with a small state must.
  too_many_repeats,
  too_few_repeats,
  too_flat,
  late_match,  // Between launches far apart.
  seed_match,
  seed_dependence,
};

// In what way two samples depend on each other.
enum class Relation : std::uint8_t { values, bits, often_equal, seldom_equal, trend, lattice };

struct Observation {
  Symptom symptom = Symptom::unwritten;
  std::optional<double> log10_p;  // Empty when it is certain.
  std::string seen;
  Exhibit exhibit;

  // Where it was seen, as far as that applies.
  MatrixShape shape;
  Offset offset;
  std::size_t thread = 0;
  MatchGroup match;
  Relation relation = Relation::values;
};

// What a round showed, the root first, with one observation of each kind.
std::vector<Observation> observe(const Evidence& evidence, const Expectation& expectation,
                                 Significance significance);

// The three parts of that. The rest of the diagnosis asks `observe`.
std::vector<Observation> observe_matches(const Evidence& evidence, Significance significance);
std::vector<Observation> observe_dependence(const Evidence& evidence, Significance significance);
std::vector<Observation> observe_values(const Evidence& evidence, const Expectation& expectation,
                                        Significance significance);

// What relates the runs of two seeds, if anything does.
std::optional<Observation> observe_seed_dependence(const Evidence& evidence,
                                                   const DependenceAtOffset& between,
                                                   Significance significance);

// A sample's value in a sentence: "1,024" or "0.25".
std::string value_text(double value);

}  // namespace rngscope
