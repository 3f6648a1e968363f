#include "verdict/plan.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

#include "analysis/labels.hpp"

namespace rngscope {
namespace {

constexpr std::uint64_t block_samples = 1 << 22;

std::uint32_t narrowed(std::uint64_t count) {
  return static_cast<std::uint32_t>(std::min<std::uint64_t>(count, 1U << 31));
}

// Draws that hold at least `bits` of information, as a power of two.
std::uint32_t draws_for(double bits, const Binning& binning) {
  return std::bit_ceil(
      static_cast<std::uint32_t>(std::ceil(bits / -std::log2(promised_match_chance(binning)))));
}

PlannedRun whole(RunSettings settings, std::uint32_t threads, std::uint32_t draws, std::uint32_t launches) {
  const std::uint32_t block = settings.block != 0 ? settings.block : std::min(threads, 256U);
  settings.threads = (threads + block - 1) / block * block;
  settings.draws = draws;
  return {settings, launches, {{launches, draws, settings.threads}}};
}

Plan own_shapes(const Source& source, const RunSettings& settings, const Binning& binning,
                std::uint32_t shrink) {
  const std::uint32_t state_bytes = std::max(source.signature().state_bytes, 64U);
  const std::uint32_t most_threads = std::bit_floor(std::max((48U << 20) / state_bytes, 512U));
  const auto launch_samples = static_cast<std::uint32_t>(block_samples / 2 / shrink);
  // Past 65,536 threads where it can, because a 16-bit id is a classic slip.
  const std::uint32_t wide = std::min(launch_samples / std::max(draws_for(40, binning), 16U), most_threads);
  const std::uint32_t telling = draws_for(80, binning);
  // Enough that a value which comes once in 2^25 is all but sure to be met. Bits has no ends to slip past.
  const std::uint32_t counted_launches =
      (binning.promise == Promise::bits ? 32 : 256) / shrink / shrink / shrink;
  PlannedRun counted = whole(settings, std::min(4096U, most_threads), 256, counted_launches);
  // Streams that meet only this far on would upset the counts, and pass for a bias.
  counted.kept.front().threads = 16;
  return {
      .runs = {whole(settings, wide, launch_samples / wide, 2), whole(settings, 512, launch_samples / 512, 2),
               whole(settings, 64, std::max(telling, 16U), 320 / shrink)},
      .seeds = whole(settings, 1024, std::max(telling, 64 / shrink), 2),
      .awkward = whole(settings, 768, awkward_draws, 1),
      .counted = counted};
}

// A launch that is too large to keep is looked at across all its threads, and along all its draws.
Plan given_shape(const Source& source, RunSettings settings, const Binning& binning,
                 const GivenShape& given) {
  settings.threads = given.threads;
  settings.draws = given.draws;
  const std::uint32_t telling = draws_for(80, binning);
  const std::uint64_t launches =
      given.launches != 0 ? given.launches : std::max<std::uint64_t>(2, std::max(telling, 16U) / given.draws);
  const std::uint64_t budget = 2 * block_samples;
  PlannedRun run{settings, launches, {}};
  if (settings.launch_samples() <= budget / std::min<std::uint64_t>(launches, 2)) {
    run.kept = {
        {narrowed(std::min(launches, budget / settings.launch_samples())), given.draws, given.threads}};
  } else {
    const std::uint32_t threads = std::min(given.threads, 1U << 22);
    const std::uint32_t rows = std::max(narrowed(budget / threads), 4U);
    const std::uint32_t draws = std::min(given.draws, launches > 1 ? std::max(rows / 2, 4U) : rows);
    run.kept = {{narrowed(std::min<std::uint64_t>(launches, rows / draws)), draws, threads}};
    const std::uint32_t both = launches > 1 ? 2 : 1;
    const std::uint32_t long_draws = std::min(given.draws, 1U << 20);
    if (long_draws > draws)
      run.kept.push_back({both, long_draws, std::min(given.threads, narrowed(budget / both / long_draws))});
  }
  Plan plan{.counted = {settings, launches, {}}};
  run.launches = std::ranges::max(run.kept, {}, &Extent::launches).launches;
  plan.runs = {run};
  if (source.stored_launches()) return plan;
  const std::uint32_t draws = std::min(given.draws, 128U);
  const std::uint32_t seed_launches =
      narrowed(std::min<std::uint64_t>(launches, (telling + draws - 1) / draws));
  plan.seeds = {settings, seed_launches, {{seed_launches, draws, std::min(given.threads, 2048U)}}};
  return plan;
}

}  // namespace

Plan plan_round(const Source& source, const RunSettings& settings, const std::optional<GivenShape>& given,
                std::uint32_t shrink) {
  const Binning binning(source.signature().promise, settings.range, -1);
  return given ? given_shape(source, settings, binning, *given)
               : own_shapes(source, settings, binning, shrink);
}

std::string describe(const Extent& extent) {
  return shape_name(extent.threads, extent.draws, extent.launches);
}

}  // namespace rngscope
