#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "scene/scene.hpp"

namespace rngscope {

// The run and the pictures in which a finding can be seen.
struct Exhibit {
  std::uint64_t seed = 0;
  std::uint32_t threads = 0;
  std::uint32_t block = 0;
  std::uint32_t dimensions = 1;
  std::uint32_t draws = 0;
  std::uint64_t launches = 1;
  std::vector<PictureSpec> pictures;

  void apply_to(Scene& scene) const {
    scene.run.seed = seed;
    scene.run.threads = threads;
    scene.run.block = block;
    scene.run.dimensions = dimensions;
    scene.run.draws = draws;
    scene.launches = launches;
    scene.streams = Streams::continued;
    scene.speed = 0;
    scene.pictures = pictures;
  }
};

struct Finding {
  std::string id;
  std::string axis;
  std::optional<double> log10_p;  // Allows for all the comparisons behind it. Empty when it is certain.
  std::string summary;            // What was seen.
  std::string cause;              // The one that the evidence points to, or that it cannot decide.
  std::string fix;
  std::string matters;  // Set for a flaw that many programs can live with.
  std::string lesson;
  bool echo = false;  // Probably a consequence of the first finding.
  Exhibit exhibit;
};

// "shared-stream, along thread (certain)"
std::string headline(const Finding& finding);

struct TestResult {
  std::string name;
  double log10_p = 0;
};

struct Verdict {
  std::vector<Finding> findings;  // The root cause first.
  std::vector<std::string> notes;
  std::vector<std::string> coverage;
  std::vector<TestResult> tests;  // Of the latest round.
  std::uint64_t samples = 0;
  bool complete = false;  // At least the default check has run, or a flaw has made it needless.

  bool flawed() const { return !findings.empty(); }
  std::string first_id() const { return flawed() ? findings.front().id : "none"; }
};

}  // namespace rngscope
