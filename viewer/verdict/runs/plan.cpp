#include "verdict/runs/plan.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <set>

#include "analysis/labels.hpp"
#include "engine/kernel_words.hpp"

namespace rngscope {
namespace {

constexpr std::uint64_t matrix_samples = 1 << 22;

std::uint32_t narrowed(std::uint64_t count) {
  return static_cast<std::uint32_t>(std::min<std::uint64_t>(count, 1U << 31));
}

// Draws that hold at least `bits` of information, as a power of two.
std::uint32_t draws_for(double bits, const Expectation& expectation) {
  const double bits_a_draw = -std::log2(expectation.match_chance());
  return std::bit_ceil(static_cast<std::uint32_t>(std::ceil(bits / std::max(bits_a_draw, 0.125))));
}

PlannedRun whole(RunSettings settings, std::uint32_t threads, std::uint32_t draws, std::uint32_t launches) {
  const std::uint32_t block = settings.block != 0 ? settings.block : std::min(threads, 256U);
  settings.threads = (threads + block - 1) / block * block;
  settings.draws = draws;
  settings.automatic = true;
  return {settings, launches, {{launches, draws, settings.threads}}};
}

// Launches 0 and 1, each power of two and of ten, and those on both sides of the 2^32nd sample. Past 2^31
// launches no program would go.
PlannedRun far_apart(const RunSettings& settings, std::uint64_t end, std::uint32_t identifying) {
  std::set<std::uint64_t> numbers{0};
  for (const std::uint64_t base : {2, 10}) {
    for (std::uint64_t number = 1; number < 1U << 31; number *= base) numbers.insert(number);
  }
  for (const std::uint64_t each : {settings.launch_samples(), std::uint64_t{settings.draws}})
    numbers.insert({(1ULL << 32) / each, (1ULL << 32) / each + 1});
  numbers.erase(numbers.lower_bound(std::min<std::uint64_t>(end, 1U << 31)), numbers.end());
  const auto launches = static_cast<std::uint32_t>(numbers.size());
  const Extent kept{launches, std::min(settings.draws, std::max(identifying, 64U)),
                    std::min(settings.threads, 512U)};
  return {settings, launches, {kept}, {numbers.begin(), numbers.end()}};
}

Plan own_shapes(const Source& source, const RunSettings& settings, const Expectation& expectation,
                std::uint32_t shrink) {
  const std::uint32_t state_bytes = std::max(source.signature().state_bytes, 64U);
  const std::uint32_t most_threads = std::bit_floor(std::max((48U << 20) / state_bytes, 512U));
  const auto launch_samples = static_cast<std::uint32_t>(matrix_samples / 2 / shrink);
  // Past 65,536 threads where it can, because a 16-bit id is a classic slip.
  const std::uint32_t wide =
      std::min(launch_samples / std::max(draws_for(40, expectation), 16U), most_threads);
  const std::uint32_t identifying = draws_that_identify(expectation);
  // Enough that a value which comes once in 2^25 is all but sure to be met. Bits has no ends to slip past.
  const std::uint32_t counted_launches =
      (expectation.binning().kind == Reading::bits ? 32 : 256) / shrink / shrink / shrink;
  PlannedRun counted = whole(settings, std::min(4096U, most_threads), 256, counted_launches);
  // Streams that meet only this far on would upset the counts, and pass for a bias.
  counted.kept.front().threads = 16;
  return {
      .runs = {whole(settings, wide, launch_samples / wide, 2), whole(settings, 512, launch_samples / 512, 2),
               whole(settings, 64, std::max(identifying, 16U),
                     std::min(320U, (1U << 16) / identifying) / shrink)},
      .seeds = whole(settings, 1024, std::max(identifying, 64 / shrink), 2),
      .odd_draws = whole(settings, 768, odd_draw_count, 1),
      .counted = counted};
}

// A launch that is too large to keep is looked at across all its threads, and along all its draws.
Plan given_shape(const Source& source, RunSettings settings, const Expectation& expectation,
                 const GivenShape& given) {
  settings.threads = given.threads;
  settings.draws = given.draws;
  const std::uint32_t identifying = draws_that_identify(expectation);
  const std::uint64_t launches = given.launches != 0
                                     ? given.launches
                                     : std::max<std::uint64_t>(2, std::max(identifying, 16U) / given.draws);
  const std::uint64_t budget = 2 * matrix_samples;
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
  Plan plan{.counted = PlannedRun{settings, launches, {}}};
  run.launches = std::ranges::max(run.kept, {}, &Extent::launches).launches;
  plan.runs = {run};
  if (launches > run.launches) plan.far_launches = far_apart(settings, launches, identifying);
  if (source.stored_launches()) return plan;
  const std::uint32_t draws = std::min(given.draws, 128U);
  const std::uint32_t seed_launches =
      narrowed(std::min<std::uint64_t>(launches, (identifying + draws - 1) / draws));
  plan.seeds = {settings, seed_launches, {{seed_launches, draws, std::min(given.threads, 2048U)}}};
  return plan;
}

}  // namespace

std::uint32_t draws_that_identify(const Expectation& expectation) { return draws_for(80, expectation); }

Plan plan_round(const Source& source, const Expectation& expectation, const RunSettings& settings,
                const std::optional<GivenShape>& given, std::uint32_t shrink) {
  Plan plan = given ? given_shape(source, settings, expectation, *given)
                    : own_shapes(source, settings, expectation, shrink);
  if (plan.counted->launches == 0) plan.counted.reset();
  if (source.stored_launches()) return plan;
  const std::uint32_t draws = std::max(draws_that_identify(expectation), 64U);
  if (shrink == 1 && (!given || given->launches == 0))
    plan.far_launches = far_apart(whole(settings, 512, draws, 1).settings, ~0ULL, draws);
  if (const unsigned read = grid_use(KernelWords(source.kernel())).dimensions; read > settings.dimensions) {
    plan.folded_grid = whole(settings, 16 * std::max(settings.block, 256U), draws, 2);
    plan.folded_grid->settings.dimensions = read;
  }
  return plan;
}

std::string describe(const Extent& extent) {
  return shape_name(extent.threads, extent.draws, extent.launches);
}

}  // namespace rngscope
