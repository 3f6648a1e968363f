// The second step of the diagnosis: from an observation to its one cause. Each rule asks its questions in
// order, and the first that the evidence answers names the cause. Where none does, the rule says so. A fix
// is given only when the evidence shows that the kernel does not already follow it.
#pragma once

#include "verdict/diagnose/investigation.hpp"

namespace rngscope {

// What a cause has to teach, so that the course can offer the right lesson.
enum class Topic : std::uint8_t {
  first_kernel,
  reading_pictures,
  stream_for_each_thread,
  state_between_launches,
  neighbouring_seeds,
  overlap,
  modulo,
  ends_and_precision,
  hashing,
};

struct Cause {
  Topic topic = Topic::first_kernel;
  std::string text;
  std::string fix;
  std::string matters;  // Set for a flaw that many programs can live with.
};

// Threads that draw from a state that nothing has set up. That upsets every test, so it is asked first.
std::optional<Finding> find_uninitialised(Investigation& investigation);

Cause cause_of_match(const Observation& seen, Investigation& investigation);
std::optional<Cause> cause_in_clock_seeds(const Observation& seen, Investigation& investigation);
Cause cause_of_dependence(const Observation& seen, Investigation& investigation);
Cause cause_of_values(const Observation& seen, Investigation& investigation);

// Whether curand_init was given seeds that differ along the axis of `seen`, and the symptom goes when they
// are scrambled.
bool comes_from_neighbouring_seeds(const Observation& seen, Investigation& investigation);
Cause neighbouring_seeds(const Observation& seen, Investigation& investigation);

// For evidence that fits more than one cause. `where_to_look` is a sentence.
Cause undecided(Topic topic, std::string_view what_is_known, std::string where_to_look);

inline constexpr std::string_view full_thread_id = "id = blockIdx.x * blockDim.x + threadIdx.x";

}  // namespace rngscope
