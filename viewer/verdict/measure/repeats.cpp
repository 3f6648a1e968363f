#include "verdict/measure/repeats.hpp"

#include <algorithm>
#include <array>
#include <atomic>
#include <cmath>
#include <utility>

#include "analysis/birthday.hpp"
#include "base/parallel.hpp"
#include "verdict/measure/tables.hpp"

namespace rngscope {
namespace {

struct Multiplicities {
  double repeats = 0;
  double recurring = 0;
};

// Sorts scrambled words into buckets whose remaining bits fit a bitmap in the cache.
Multiplicities count_multiplicities(std::span<const std::uint32_t> words) {
  constexpr int bucket_bits = 10;
  constexpr std::size_t buckets = 1 << bucket_bits;
  constexpr std::size_t chunk = 1 << 18;
  const auto scrambled = [](std::uint32_t word) { return word * 0x9e3779b1U; };
  const std::size_t chunks = (words.size() + chunk - 1) / chunk;
  const Buffer<std::uint32_t> sorted(Backend::cpu, words.size());
  std::vector<std::array<std::uint32_t, buckets + 1>> starts(chunks);
  in_parallel(std::ssize(starts), 1, [&](std::int64_t first, std::int64_t end) {
    for (std::int64_t index = first; index < end; ++index) {
      const auto own = words.subspan(index * chunk, std::min(chunk, words.size() - index * chunk));
      auto& start = starts[index];
      for (const std::uint32_t word : own) ++start[scrambled(word) >> (32 - bucket_bits)];
      for (std::size_t bucket = 1; bucket <= buckets; ++bucket) start[bucket] += start[bucket - 1];
      std::uint32_t* const into = sorted.data() + index * chunk;
      for (const std::uint32_t word : own)
        into[--start[scrambled(word) >> (32 - bucket_bits)]] = scrambled(word) << bucket_bits >> bucket_bits;
    }
  });

  std::atomic<std::size_t> repeats = 0;
  std::atomic<std::size_t> recurring = 0;
  in_parallel(buckets, 64, [&](std::int64_t first, std::int64_t end) {
    std::vector<std::uint64_t> seen(std::size_t{1} << (32 - bucket_bits - 6));
    std::vector<std::uint32_t> repeated;
    // Says whether the word was marked before.
    const auto mark = [&](std::uint32_t word) {
      return (std::exchange(seen[word / 64], seen[word / 64] | 1ULL << word % 64) >> word % 64 & 1) != 0;
    };
    for (std::int64_t bucket = first; bucket < end; ++bucket) {
      const auto for_each_word = [&](const auto& visit) {
        for (std::size_t index = 0; index < chunks; ++index) {
          std::for_each(sorted.data() + index * chunk + starts[index][bucket],
                        sorted.data() + index * chunk + starts[index][bucket + 1], visit);
        }
      };
      for_each_word([&](std::uint32_t word) {
        if (mark(word)) repeated.push_back(word);
      });
      for_each_word([&](std::uint32_t word) { seen[word / 64] = 0; });
      repeats += repeated.size();
      recurring += repeated.size() - std::ranges::count_if(repeated, mark);
      for (const std::uint32_t word : repeated) seen[word / 64] = 0;
      repeated.clear();
    }
  });
  return {static_cast<double>(repeats), static_cast<double>(recurring)};
}

}  // namespace

std::optional<RepeatCount> count_repeats(const SampleMatrix& matrix, const Expectation& expectation) {
  const Binning& binning = expectation.binning();
  if (binning.kind == Reading::integers && binning.fine_shift == 0) return std::nullopt;
  // Unit uniforms are compared in their first 23 binary places, which every usual way of making them fills
  // evenly. For other floats chance allows a whole stretch of counts, and only its top is known.
  const bool by_places = binning.kind == Reading::uniform && expectation.promise().precision == Precision{};
  const bool knows_fewest = by_places || !binning.holds_floats();
  const double values = by_places ? 1 << uniform_bits : 1 / expectation.match_chance();
  const std::size_t count = std::min(matrix.size(), static_cast<std::size_t>(values));
  const auto samples = static_cast<double>(count);
  const Multiplicities found = count_multiplicities({by_places ? matrix.bits() : matrix.words.data(), count});
  const Repeats most = repeats_among(samples, 1 / expectation.match_chance());
  const Repeats fewest = repeats_among(samples, values);

  RepeatCount result{samples, found.repeats, found.repeats > most.mean ? most.mean : fewest.mean};
  if (found.repeats > most.mean) {
    result.log10_p = log10_deviation(found.repeats - most.mean, most.variance);
    const Multiplicities of_words = by_places ? count_multiplicities({matrix.words.data(), count}) : found;
    result.distinct = samples - of_words.repeats;
    result.recurring = of_words.recurring;
  } else if (knows_fewest && found.repeats < fewest.mean) {
    result.log10_p =
        fewest.mean > 1000
            ? log10_deviation(found.repeats - fewest.mean, fewest.variance)
            : std::min(std::log10(2) + log10_gamma_upper(found.repeats + 1, std::max(fewest.mean, 1e-9)),
                       0.0);
  }
  return result;
}

}  // namespace rngscope
