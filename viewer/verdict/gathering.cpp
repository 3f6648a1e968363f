#include "verdict/gathering.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <atomic>
#include <cmath>

#include "base/parallel.hpp"
#include "base/text.hpp"
#include "base/vectorised.hpp"

namespace rngscope {
namespace {

constexpr std::uint8_t first_fill = 0xa5;
constexpr std::uint8_t second_fill = 0x3c;
constexpr std::uint32_t filled_word(std::uint8_t byte) { return 0x01010101U * byte; }

std::size_t count_where(const Block& block, const auto& holds) {
  std::atomic<std::size_t> count = 0;
  in_parallel(static_cast<std::int64_t>(block.size()), 1 << 17, [&](std::int64_t first, std::int64_t end) {
    vectorised([&, test = holds] {
      std::uint32_t own = 0;
      for (std::int64_t at = first; at < end; ++at) own += test(at) ? 1 : 0;
      count += own;
    });
  });
  return count;
}

std::vector<Block> record(Sampler& sampler, const PlannedRun& run, std::uint64_t seed, std::uint8_t fill) {
  std::vector<Block> blocks;
  for (const Extent& extent : run.kept) blocks.emplace_back(run.settings, extent).run.seed = seed;
  sampler.start(seed);
  for (std::size_t launch = 0; launch < run.launches; ++launch) {
    sampler.fill(fill);
    sampler.advance();
    sampler.finish();
    for (Block& block : blocks) {
      if (launch < block.launches) keep_launch(sampler.samples(), launch, block);
    }
  }
  return blocks;
}

// A kernel may write the fill's own value, but not that of two different fills.
std::optional<Clue> look_for_unwritten(Sampler& sampler, const PlannedRun& run,
                                       const std::vector<Block>& blocks) {
  const auto holds_fill = [](const Block& block) {
    return count_where(block, [words = block.words.data()](std::size_t at) {
             return words[at] == filled_word(first_fill);
           }) != 0;
  };
  if (std::ranges::none_of(blocks, holds_fill)) return {};
  const std::vector<Block> again = record(sampler, run, blocks.front().run.seed, second_fill);
  for (std::size_t index = 0; index < blocks.size(); ++index) {
    const Block& block = blocks[index];
    const auto unwritten = [first = block.words.data(), second = again[index].words.data()](std::size_t at) {
      return first[at] == filled_word(first_fill) && second[at] == filled_word(second_fill);
    };
    const std::size_t count = count_where(block, unwritten);
    if (count == 0) continue;
    std::size_t at = 0;
    while (!unwritten(at)) ++at;
    const std::size_t row = at / block.threads;
    const auto thread = static_cast<std::int64_t>(at % block.threads);
    const PictureSpec image{
        PictureKind::image,
        {.offset = {.thread = std::max<std::int64_t>(thread - 16, 0)},
         .window = {static_cast<std::uint32_t>(std::max<std::size_t>(row % block.draws, 16) - 16)}},
        {.size = 32}};
    return Clue{{},
                fmt::format("Thread {} never wrote {}. With {}, {} of the samples stayed unwritten.", thread,
                            block.row_name(row), describe(block), with_commas(count)),
                block.exhibit({image, {PictureKind::histogram}}, row / block.draws + 1)};
  }
  return {};
}

}  // namespace

Gathered gather(Sampler& sampler, const PlannedRun& run, std::span<const std::uint64_t> seeds) {
  Gathered gathered{.caveat = sampler.caveat()};
  for (const std::uint64_t seed : seeds) {
    std::vector<Block> blocks = record(sampler, run, seed, first_fill);
    if (!gathered.unwritten) gathered.unwritten = look_for_unwritten(sampler, run, blocks);
    std::ranges::move(blocks, std::back_inserter(gathered.blocks));
  }
  return gathered;
}

void keep_launch(const Samples& samples, std::size_t launch, Block& block) {
  std::uint32_t* const into = block.words.data() + launch * block.draws * block.threads;
  if (block.threads == samples.threads)
    return read_samples(samples, 0, std::size_t{block.draws} * block.threads, into);
  // A copy from a GPU costs about as much as 2^16 words do, so short rows are fetched many at a time.
  const std::size_t batch = std::max<std::size_t>((1 << 16) / samples.threads, 1);
  std::vector<std::uint32_t> rows((batch - 1) * samples.threads + block.threads);
  for (std::size_t first = 0; first < block.draws; first += batch) {
    const std::size_t count = std::min(batch, block.draws - first);
    read_samples(samples, first * samples.threads, (count - 1) * samples.threads + block.threads,
                 rows.data());
    for (std::size_t row = 0; row < count; ++row)
      std::copy_n(rows.data() + row * samples.threads, block.threads, into + (first + row) * block.threads);
  }
}

std::size_t look_for_invalid(const Block& block, const Binning& binning, Ledger& ledger,
                             std::uint64_t first_launch) {
  const auto invalid = [binning, words = block.words.data()](std::size_t at) {
    return !binning.valid(words[at]);
  };
  const std::size_t count = binning.promise == Promise::bits ? 0 : count_where(block, invalid);
  if (count == 0) return 0;
  std::size_t at = 0;
  while (!invalid(at)) ++at;
  const double value = binning.value(block.words.data()[at]);
  const std::size_t row = at / block.threads + first_launch * block.draws;
  const std::string promise = !std::isfinite(value) ? ""
                              : binning.promise == Promise::integers
                                  ? fmt::format(", outside 0 to {}", binning.range - 1)
                                  : ", outside 0 to 1";
  // A wide integer that does not fit is stored as this word too.
  const std::string given = std::isnan(value)               ? "NaN"
                            : block.words.data()[at] == ~0U ? "-1, or a number too wide for 32 bits,"
                                                            : fmt::format("{:.10g}", value);
  ledger.report(std::isfinite(value) ? Symptom::outside_promise : Symptom::not_a_number,
                {{},
                 fmt::format("Thread {} gave {} in {}{}. That happened to {} of {}.", at % block.threads,
                             given, block.row_name(row), promise, with_commas(count),
                             counted(block.size() + first_launch * block.run.launch_samples(), "sample")),
                 block.exhibit({{PictureKind::histogram}}, row / block.draws + 1)});
  return count;
}

}  // namespace rngscope
