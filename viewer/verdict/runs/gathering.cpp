#include "verdict/runs/gathering.hpp"

#include <algorithm>
#include <atomic>

#include "base/parallel.hpp"
#include "base/vectorised.hpp"

namespace rngscope {
namespace {

constexpr std::uint8_t first_fill = 0xa5;
constexpr std::uint8_t second_fill = 0x3c;
constexpr std::uint32_t filled_word(std::uint8_t byte) { return 0x01010101U * byte; }

Occurrences find_where(const SampleMatrix& matrix, const auto& holds) {
  std::atomic<std::size_t> count = 0;
  in_parallel(static_cast<std::int64_t>(matrix.size()), 1 << 17, [&](std::int64_t first, std::int64_t end) {
    vectorised([&, test = holds] {
      std::uint32_t own = 0;
      for (std::int64_t at = first; at < end; ++at) own += test(at) ? 1 : 0;
      count += own;
    });
  });
  if (count == 0) return {};
  std::size_t at = 0;
  while (!holds(at)) ++at;
  return {count, at / matrix.threads, at % matrix.threads, matrix.words.data()[at]};
}

std::vector<SampleMatrix> record(Sampler& sampler, const PlannedRun& run, std::uint64_t seed,
                                 std::uint8_t fill) {
  std::vector<SampleMatrix> matrices;
  for (const Extent& extent : run.kept)
    matrices.emplace_back(run.settings, extent, run.launch_numbers).run.seed = seed;
  sampler.start(seed);
  for (std::size_t launch = 0; launch < run.launches; ++launch) {
    if (!run.launch_numbers.empty()) sampler.skip_to(run.launch_numbers[launch]);
    sampler.fill(fill);
    sampler.advance();
    sampler.finish();
    for (SampleMatrix& matrix : matrices) {
      if (launch < matrix.launches) keep_launch(sampler.samples(), launch, matrix);
    }
  }
  return matrices;
}

}  // namespace

Gathered gather(Sampler& sampler, const PlannedRun& run, std::span<const std::uint64_t> seeds) {
  Gathered gathered{.caveat = sampler.caveat()};
  for (const std::uint64_t seed : seeds) {
    std::vector<SampleMatrix> matrices = record(sampler, run, seed, first_fill);
    std::vector<SampleMatrix> again;
    for (std::size_t index = 0; index < matrices.size(); ++index) {
      // A kernel may write the fill's own value, but not that of two different fills.
      Occurrences unwritten = find_equal_to(matrices[index], filled_word(first_fill));
      if (unwritten.count != 0) {
        if (again.empty()) again = record(sampler, run, seed, second_fill);
        unwritten = find_where(matrices[index], [first = matrices[index].words.data(),
                                                 second = again[index].words.data()](std::size_t at) {
          return first[at] == filled_word(first_fill) && second[at] == filled_word(second_fill);
        });
      }
      gathered.matrices.emplace_back(std::move(matrices[index]), unwritten);
    }
  }
  return gathered;
}

void keep_launch(const Samples& samples, std::size_t launch, SampleMatrix& matrix) {
  std::uint32_t* const into = matrix.words.data() + launch * matrix.draws * matrix.threads;
  if (matrix.threads == samples.threads)
    return read_samples(samples, 0, std::size_t{matrix.draws} * matrix.threads, into);
  // A copy from a GPU costs about as much as 2^16 words do, so short rows are fetched many at a time.
  const std::size_t batch = std::max<std::size_t>((1 << 16) / samples.threads, 1);
  std::vector<std::uint32_t> rows((batch - 1) * samples.threads + matrix.threads);
  for (std::size_t first = 0; first < matrix.draws; first += batch) {
    const std::size_t count = std::min(batch, matrix.draws - first);
    read_samples(samples, first * samples.threads, (count - 1) * samples.threads + matrix.threads,
                 rows.data());
    for (std::size_t row = 0; row < count; ++row)
      std::copy_n(rows.data() + row * samples.threads, matrix.threads, into + (first + row) * matrix.threads);
  }
}

Occurrences find_invalid(const SampleMatrix& matrix, const Binning& binning) {
  Occurrences found;
  with_reading(binning, [&]<Reading How>() {
    found = find_where(matrix, [binning, words = matrix.words.data()](std::size_t at) {
      return !binning.valid<How>(words[at]);
    });
  });
  return found;
}

Occurrences find_equal_to(const SampleMatrix& matrix, std::uint32_t word, std::uint32_t mask) {
  return find_where(matrix, [word, mask, words = matrix.words.data()](std::size_t at) {
    return (words[at] & mask) == word;
  });
}

}  // namespace rngscope
