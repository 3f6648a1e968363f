#pragma once

#include <map>

#include "engine/kernel_words.hpp"
#include "verdict/diagnose/symptoms.hpp"
#include "verdict/diagnose/thread_audit.hpp"

namespace rngscope {

// One change to the kernel, to see whether a symptom goes with it.
enum class Control : std::uint8_t {
  philox,           // Each XORWOW state becomes a Philox state.
  scrambled_seeds,  // Each seed is hashed on its way to curand_init.
};

// What the rules may ask in order to tell causes apart. Each further run is made when it is first needed.
class Investigation {
 public:
  Investigation(const Source& source, const Expectation& expectation, SurveyOptions options,
                const Evidence& evidence, Significance significance, std::stop_token stop);

  const Evidence& evidence() const { return evidence_; }
  const Expectation& expectation() const { return expectation_; }
  bool beyond_chance(double log10_p) const { return significance_.beyond_chance(log10_p); }

  // What the round showed, the root first.
  const std::vector<Observation>& observations() const { return observations_; }
  bool saw(Symptom symptom) const;
  bool saw(MatchKind kind) const;

  bool is_data() const { return source_.kernel().is_data; }
  bool has_state() const { return source_.signature().state_bytes != 0; }
  Signature signature() const { return source_.signature(); }
  const KernelWords& words() const { return words_; }

  // In the shape in which something was seen, or as much of it as is quick to run.
  const ThreadAudit& audit(const MatrixShape& shape);
  // With a few blocks of another size. Empty if the kernel fixes its block size, or fails with that one.
  std::optional<ThreadAudit> audit_with_block(const MatrixShape& shape, std::uint32_t block);

  // Of the first threads, for up to `rows` draws.
  SampleMatrix first_samples(const MatrixShape& shape, std::uint32_t threads, std::uint32_t rows) const;

  // Whether a later launch, reached by skipping those between, repeats launch 0 in the first threads.
  bool launch_repeats_the_first(const MatrixShape& shape, std::uint64_t launch) const;

  // Runs the changed kernel until it shows the symptom or plainly does not. False if it cannot be run.
  bool goes_with(Control control, Symptom symptom);
  // Whether the changed kernel shows it in its first round already, or cannot be run.
  bool stays_at_first_look(Control control, Symptom symptom);

 private:
  struct ControlRun {
    std::unique_ptr<Source> own_source;
    std::optional<Survey> survey;
    // For each round so far: the symptoms that were beyond chance, and those of which there was a trace.
    std::vector<std::pair<std::vector<Symptom>, std::vector<Symptom>>> rounds;
  };
  void add_round(ControlRun& run, Control control, bool with_long_count);
  RunSettings small_run(const MatrixShape& shape, std::uint32_t most_threads) const;

  const Source& source_;
  const Expectation& expectation_;
  SurveyOptions options_;
  const Evidence& evidence_;
  Significance significance_;
  std::stop_token stop_;
  KernelWords words_;
  std::vector<Observation> observations_;
  std::map<std::array<std::uint32_t, 3>, ThreadAudit> audits_;
  std::map<std::pair<Control, bool>, ControlRun> controls_;
};

}  // namespace rngscope
