#include "verdict/runs/sample_matrix.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/parallel.hpp"
#include "base/text.hpp"
#include "base/vectorised.hpp"
#include "rngscope/mix.hpp"

namespace rngscope {
namespace {

double observed_match_chance(const SampleMatrix& matrix) {
  const std::vector<std::uint32_t> taken = matrix.spread_words(1 << 13);
  double pairs = 0;
  for (std::size_t at = 0, run_start = 0; at < taken.size(); ++at) {
    if (taken[at] != taken[run_start]) run_start = at;
    pairs += static_cast<double>(at - run_start);
  }
  const auto count = static_cast<double>(taken.size());
  return count < 2 ? 1 : 2 * pairs / (count * (count - 1));
}

template <Reading How>
void read_fixed_point(Binning binning, const std::uint32_t* __restrict words, std::uint32_t* __restrict fixed,
                      std::int64_t count) {
  binning.kind = How;  // Known here, so that the loop has no branch on it.
  for (std::int64_t at = 0; at < count; ++at)
    fixed[at] = binning.fixed_point(words[at]) * (binning.valid<How>(words[at]) ? 1 : 0);
}

}  // namespace

std::vector<std::uint32_t> SampleMatrix::spread_words(std::size_t most) const {
  // Evenly spread with a random start in each stretch, so that no sample is taken twice.
  const std::size_t stretch = (size() + most - 1) / most;
  std::vector<std::uint32_t> taken;
  for (std::size_t start = 0; start + stretch <= size(); start += stretch)
    taken.push_back(words.data()[start + mix(start) % stretch]);
  std::ranges::sort(taken);
  return taken;
}

void SampleMatrix::classify(const Expectation& expectation) {
  const Binning& binning = expectation.binning();
  std::vector<std::uint8_t> rank_of;
  for (const double rank : expectation.fine_ranks())
    rank_of.push_back(static_cast<std::uint8_t>(std::min(256 * rank, 255.0)));
  bit_count = binning.bits();
  ranks = {Backend::cpu, size()};
  sixteenths = {Backend::cpu, size()};
  fixed = {Backend::cpu, binning.kind == Reading::bits ? 0 : size()};
  in_parallel(static_cast<std::int64_t>(size()), 1 << 16, [&](std::int64_t first, std::int64_t end) {
    with_reading(binning, [&]<Reading How>() {
      if constexpr (How != Reading::bits && How != Reading::one_bit)
        vectorised(
            [&] { read_fixed_point<How>(binning, words.data() + first, fixed.data() + first, end - first); });
    });
    std::transform(
        bits() + first, bits() + end, ranks.data() + first,
        [binning, table = rank_of.data()](std::uint32_t value) { return table[binning.fine_cell(value)]; });
    std::transform(ranks.data() + first, ranks.data() + end, sixteenths.data() + first,
                   [](std::uint8_t rank) { return static_cast<std::uint8_t>(rank / 16); });
  });
  match_chance = std::max(expectation.match_chance(), observed_match_chance(*this));
}

std::string MatrixShape::row_name(std::size_t row) const {
  const std::string draw = "draw " + with_commas(row % draws);
  return launch_of(row) == 0 ? draw : fmt::format("{} of launch {}", draw, with_commas(launch_of(row)));
}

Exhibit MatrixShape::exhibit(std::vector<PictureSpec> pictures, std::uint64_t launches_shown) const {
  return {run.seed, run.threads, run.block, run.dimensions, run.draws, launches_shown, std::move(pictures)};
}

std::vector<std::size_t> MatrixShape::strata() const {
  constexpr std::size_t single_rows = 32;
  const std::size_t grouped = std::max<std::size_t>(65536 / threads, 1);
  std::vector<std::size_t> starts;
  for (std::size_t row = 0; row < rows(); row += threads >= 128 && row < single_rows ? 1 : grouped)
    starts.push_back(row);
  starts.push_back(rows());
  return starts;
}

}  // namespace rngscope
