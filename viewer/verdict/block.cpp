#include "verdict/block.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "base/mix.hpp"
#include "base/parallel.hpp"
#include "base/vectorised.hpp"

namespace rngscope {
namespace {

double observed_match_chance(const Block& block) {
  constexpr std::size_t most = 1 << 13;
  // Evenly spread with a random start in each stretch, so that no sample is taken twice.
  const std::size_t stretch = (block.size() + most - 1) / most;
  std::vector<std::uint32_t> taken;
  for (std::size_t start = 0; start + stretch <= block.size(); start += stretch)
    taken.push_back(block.words.data()[start + mix(start) % stretch]);
  std::ranges::sort(taken);
  double pairs = 0;
  for (std::size_t at = 0, run_start = 0; at < taken.size(); ++at) {
    if (taken[at] != taken[run_start]) run_start = at;
    pairs += static_cast<double>(at - run_start);
  }
  const auto count = static_cast<double>(taken.size());
  return count < 2 ? 1 : 2 * pairs / (count * (count - 1));
}

template <Reading How>
void read_span(const Binning binning, const std::uint32_t* __restrict words, std::uint8_t* __restrict cells,
               std::uint32_t* __restrict fixed, std::int64_t count) {
  for (std::int64_t at = 0; at < count; ++at) {
    const std::uint32_t word = binning.valid<How>(words[at]) ? words[at] : 0;
    cells[at] = static_cast<std::uint8_t>(binning.cell<How>(word));
    if constexpr (How == Reading::uniform || How == Reading::normal) fixed[at] = binning.fixed_point(word);
  }
}

}  // namespace

double promised_match_chance(const Binning& binning) {
  return binning.promise == Promise::integers ? 1.0 / binning.range
         : binning.promise == Promise::bits   ? 0x1p-32
                                              : 0x1p-22;
}

void Block::read_cells(const Binning& binning) {
  std::array<std::uint8_t, max_cells> sixteenth_of{};
  double below = 0;
  const std::vector<double> chances = binning.probabilities();
  for (std::size_t cell = 0; cell < chances.size(); below += chances[cell++]) {
    sixteenth_of[cell] = static_cast<std::uint8_t>(std::min(16 * (below + chances[cell] / 2), 15.0));
  }
  const bool real = is_real(binning.promise);
  promise = binning.promise;
  cells = {Backend::cpu, size()};
  sixteenths = {Backend::cpu, size()};
  fixed = {Backend::cpu, real ? size() : 0};
  in_parallel(static_cast<std::int64_t>(size()), 1 << 16, [&](std::int64_t first, std::int64_t end) {
    with_reading(binning, [&]<Reading How>() {
      vectorised([&] {
        read_span<How>(binning, words.data() + first, cells.data() + first,
                       real ? fixed.data() + first : nullptr, end - first);
      });
    });
    std::transform(cells.data() + first, cells.data() + end, sixteenths.data() + first,
                   [&](std::uint8_t cell) { return sixteenth_of[cell]; });
  });
  match_chance = std::max(promised_match_chance(binning), observed_match_chance(*this));
}

std::string Block::row_name(std::size_t row) const {
  return row < draws ? fmt::format("draw {}", row)
                     : fmt::format("draw {} of launch {}", row % draws, row / draws);
}

Exhibit Block::exhibit(std::vector<PictureSpec> pictures, std::uint64_t launches_shown) const {
  return {run.seed, run.threads, run.block, run.draws, launches_shown, std::move(pictures)};
}

std::vector<std::size_t> Block::strata() const {
  constexpr std::size_t single_rows = 32;
  const std::size_t grouped = std::max<std::size_t>(65536 / threads, 1);
  std::vector<std::size_t> starts;
  for (std::size_t row = 0; row < rows(); row += threads >= 128 && row < single_rows ? 1 : grouped)
    starts.push_back(row);
  starts.push_back(rows());
  return starts;
}

}  // namespace rngscope
