// Finds streams that share numbers: twins, replays and overlaps at any shift. A match is exact, and so long
// that chance cannot give it, so it needs no p-value.
#pragma once

#include <span>

#include "verdict/runs/sample_matrix.hpp"

namespace rngscope {

// Which of two places' coordinates differ. Of several kinds, the first is reported first.
enum class MatchKind : std::uint8_t {
  twins,           // The thread alone.
  launch_replay,   // The launch alone.
  thread_overlap,  // The thread and the draw.
  stream_repeats,  // The draw alone.
  launch_overlap,  // The launch and more.
  seed_replay,     // The seed alone.
  seed_overlap,    // The seed and more.
};

// All the matches of one kind, and the earliest of them.
struct MatchGroup {
  MatchKind kind = MatchKind::twins;
  std::uint64_t seed = 0;
  std::size_t row = 0;
  std::size_t thread = 0;
  Offset offset;  // Leads from there to the same numbers.

  std::uint64_t threads_involved = 0;  // That repeat an earlier place.
  std::uint64_t seeds_involved = 0;
  bool all_with_one_thread = false;
  bool one_draw_only = false;  // Single draws are equal, across all the threads.

  // The chance that so many threads would share this one offset, if the matches fell at random.
  double log10_p_of_offset = 0;
};

// Within one matrix, or with several of one extent, between their seeds. The chance that sound samples give
// any match is below `log10_chance`.
std::vector<MatchGroup> find_shared_numbers(std::span<const SampleMatrix> matrices, double log10_chance);

}  // namespace rngscope
