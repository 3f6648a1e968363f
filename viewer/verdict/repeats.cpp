#include "verdict/repeats.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <cmath>
#include <utility>

#include "analysis/birthday.hpp"
#include "base/parallel.hpp"
#include "base/text.hpp"
#include "verdict/tables.hpp"

namespace rngscope {
namespace {

// Sorts scrambled words into buckets whose remaining bits fit a bitmap in the cache.
double count_repeats(std::span<const std::uint32_t> words) {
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
  in_parallel(buckets, 64, [&](std::int64_t first, std::int64_t end) {
    std::vector<std::uint64_t> seen(std::size_t{1} << (32 - bucket_bits - 6));
    std::size_t own = 0;
    for (std::int64_t bucket = first; bucket < end; ++bucket) {
      const auto for_each_word = [&](const auto& visit) {
        for (std::size_t index = 0; index < chunks; ++index) {
          std::for_each(sorted.data() + index * chunk + starts[index][bucket],
                        sorted.data() + index * chunk + starts[index][bucket + 1], visit);
        }
      };
      for_each_word([&](std::uint32_t word) {
        own += std::exchange(seen[word / 64], seen[word / 64] | 1ULL << word % 64) >> word % 64 & 1;
      });
      for_each_word([&](std::uint32_t word) { seen[word / 64] = 0; });
    }
    repeats += own;
  });
  return static_cast<double>(repeats);
}

// How many equally likely values would give so many repeats.
double values_behind(double samples, double repeats) {
  double low = std::max(samples - repeats, 1.0);
  double high = 0x1p40;
  for (int step = 0; step < 50; ++step) {
    const double middle = std::sqrt(low * high);
    (repeats_among(samples, middle).mean > repeats ? low : high) = middle;
  }
  return low;
}

}  // namespace

void test_repeats(const Block& block, const Binning& binning, const std::string& name, Ledger& ledger) {
  // A small range is tested value by value instead.
  if (binning.promise == Promise::integers && binning.range <= 1 << 16) return;
  // Floats are compared in their first 23 binary places, which every usual way of making them fills evenly.
  const double values =
      binning.promise == Promise::uniform ? 1 << uniform_bits : 1 / promised_match_chance(binning);
  const std::size_t count = std::min(block.size(), static_cast<std::size_t>(values));
  const auto samples = static_cast<double>(count);
  const double repeats =
      count_repeats({binning.promise == Promise::uniform ? block.bits() : block.words.data(), count});
  const Repeats most = most_repeats(binning, samples);
  const bool too_many = repeats > most.mean;
  const Repeats due = too_many ? most : repeats_among(samples, values);
  // For floats chance allows a whole stretch of counts, and for normals only its top is known.
  const double log10_p = !too_many && (binning.promise == Promise::normal || repeats > due.mean) ? 0
                         : too_many || due.mean > 1000
                             ? log10_deviation(repeats - due.mean, due.variance)
                             : std::log10(2) + log10_gamma_upper(repeats + 1, std::max(due.mean, 1e-9));
  const auto judged = ledger.judge("repeats, " + name, std::min(log10_p, 0.0));
  if (!judged) return;

  const Exhibit exhibit = block.exhibit({{PictureKind::duplicates}, {PictureKind::bits}}, block.launches);
  ledger.report(
      too_many ? Symptom::too_many_repeats : Symptom::too_few_repeats,
      {judged,
       fmt::format("Of {}, {} repeat an earlier one{}, where chance gives {} {}.", counted(count, "sample"),
                   rounded_count(repeats), binning.promise == Promise::uniform ? " to 23 binary places" : "",
                   !is_real(binning.promise) ? "about"
                   : too_many                ? "at most"
                                             : "at least",
                   rounded_count(due.mean)),
       exhibit});
  const double found = values_behind(samples, repeats);
  if (too_many && found < values / 8 && found < samples / 2) {
    ledger.report(
        Symptom::coarse_values,
        {judged, fmt::format("Only about {} different values occur.", rounded_count(found)), exhibit});
  }
}

}  // namespace rngscope
