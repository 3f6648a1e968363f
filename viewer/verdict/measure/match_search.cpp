// If two streams overlap, one of them starts or ends inside the other. So the first and last few
// numbers of every stream go into a table, with some from along the way, and a rolling hash looks
// for them everywhere.
#include "verdict/measure/match_search.hpp"

#include <algorithm>
#include <atomic>
#include <bit>
#include <set>
#include <utility>

#include "base/parallel.hpp"
#include "base/vectorised.hpp"

namespace rngscope {
namespace {

using Place = SamplePlace;

constexpr std::size_t most_anchors = 1 << 22;
constexpr std::size_t tile_threads = 1024;
constexpr std::size_t matches_a_tile = 2 * tile_threads;
constexpr std::uint64_t multiplier = 0x9e3779b97f4a7c15;

class Search {
 public:
  Search(std::span<const SampleMatrix> matrices, std::size_t length)
      : matrices_(matrices), shape_(matrices.front()), length_(length) {
    std::set<std::size_t> rows;
    for (std::size_t launch = 0;
         launch < shape_.launches && (launch == 0 || rows.size() * shape_.threads < most_anchors / 4);
         ++launch) {
      rows.insert(std::min(launch * shape_.draws, shape_.rows() - length));
      if ((launch + 1) * shape_.draws >= length && shape_.threads <= most_anchors / 4)
        rows.insert((launch + 1) * shape_.draws - length);
    }
    for (std::size_t row = anchor_spacing; row + length <= shape_.rows(); row += anchor_spacing)
      rows.insert(row);
    anchor_rows_.assign(rows.begin(), rows.end());
    const std::size_t anchors = anchor_rows_.size() * shape_.threads * matrices.size();
    keys_ = {Backend::cpu, std::bit_ceil(2 * anchors)};
    owners_ = {Backend::cpu, keys_.size()};
    filter_ = {Backend::cpu, std::max<std::size_t>(keys_.size() / 8, 1024)};
    in_parallel(static_cast<std::int64_t>(anchors), 4096, [&](std::int64_t first, std::int64_t end) {
      // Twins side by side would have every core fight for one slot.
      std::uint64_t last_key = 0;
      for (auto anchor = static_cast<std::uint32_t>(first); anchor < end; ++anchor) {
        if (const std::uint64_t key = key_at(place_of(anchor)); std::exchange(last_key, key) != key)
          insert(key, anchor);
      }
    });
  }

  std::vector<std::vector<Match>> run() const {
    const std::size_t across = (shape_.threads + tile_threads - 1) / tile_threads;
    const std::size_t tile_rows =
        std::max<std::size_t>(4 * length_, 65536 / std::min<std::size_t>(shape_.threads, tile_threads));
    const std::size_t down = (shape_.rows() - length_) / tile_rows + 1;
    std::vector<std::vector<Match>> found(matrices_.size() * down * across);
    in_parallel(std::ssize(found), 1, [&](std::int64_t first, std::int64_t end) {
      for (auto tile = static_cast<std::size_t>(first); std::cmp_less(tile, end); ++tile) {
        const Place corner{static_cast<std::uint32_t>(tile / (down * across)),
                           static_cast<std::uint32_t>(tile / across % down * tile_rows),
                           static_cast<std::uint32_t>(tile % across * tile_threads)};
        vectorised([&] {
          scan(corner, std::min(corner.row + tile_rows, shape_.rows() - length_ + 1), found[tile]);
        });
      }
    });
    return found;
  }

 private:
  Place place_of(std::uint32_t anchor) const {
    const std::uint32_t line = anchor / shape_.threads;
    return {static_cast<std::uint32_t>(line / anchor_rows_.size()),
            static_cast<std::uint32_t>(anchor_rows_[line % anchor_rows_.size()]), anchor % shape_.threads};
  }

  const std::uint32_t* words_at(Place place) const {
    return matrices_[place.matrix].words.data() + std::size_t{place.row} * shape_.threads + place.thread;
  }

  static std::uint64_t key_of(std::uint64_t hash) { return (hash ^ hash >> 29) * multiplier | 1; }
  std::size_t filter_word(std::uint64_t key) const { return key >> 40 & (filter_.size() - 1); }
  static std::uint64_t filter_bits(std::uint64_t key) {
    return 1ULL << (key >> 34 & 63) | 1ULL << (key >> 28 & 63);
  }
  std::size_t first_slot(std::uint64_t key) const { return key >> 33 & (keys_.size() - 1); }

  std::uint64_t key_at(Place place) const {
    std::uint64_t hash = 0;
    const std::uint32_t* const words = words_at(place);
    for (std::size_t step = 0; step < length_; ++step)
      hash = (hash + words[step * shape_.threads]) * multiplier;
    return key_of(hash);
  }

  // Of anchors with the same numbers the earliest is kept, whatever the order of insertion.
  void insert(std::uint64_t key, std::uint32_t anchor) const {
    std::size_t slot = first_slot(key);
    std::uint64_t held = 0;
    for (; !std::atomic_ref(keys_.data()[slot]).compare_exchange_strong(held, key) && held != key; held = 0) {
      slot = (slot + 1) & (keys_.size() - 1);
    }
    if (held == 0)
      std::atomic_ref(filter_.data()[filter_word(key)]).fetch_or(filter_bits(key), std::memory_order_relaxed);
    const std::atomic_ref owner(owners_.data()[slot]);
    for (std::uint32_t known = owner; known < ~anchor && !owner.compare_exchange_weak(known, ~anchor);) {
    }
  }

  void look_up(std::uint64_t key, Place place, std::vector<Match>& found) const {
    std::size_t slot = first_slot(key);
    while (keys_.data()[slot] != key && keys_.data()[slot] != 0) slot = (slot + 1) & (keys_.size() - 1);
    if (keys_.data()[slot] == 0) return;
    const Place anchor = place_of(~owners_.data()[slot]);
    if (anchor == place || (matrices_.size() > 1 && anchor.matrix == place.matrix)) return;
    for (std::size_t step = 0; step < length_; ++step) {
      if (words_at(anchor)[step * shape_.threads] != words_at(place)[step * shape_.threads]) return;
    }
    found.push_back({std::min(anchor, place), std::max(anchor, place)});
  }

  void scan(Place corner, std::size_t end_row, std::vector<Match>& found) const {
    const std::size_t width = std::min<std::size_t>(tile_threads, shape_.threads - corner.thread);
    const std::size_t pitch = shape_.threads;
    const std::uint32_t* oldest = words_at(corner);
    std::uint64_t oldest_weight = 1;
    std::vector<std::uint64_t> hashes(width);
    std::vector<std::uint64_t> keys(width);
    for (std::size_t step = 0; step + 1 < length_; ++step) {
      for (std::size_t at = 0; at < width; ++at)
        hashes[at] = (hashes[at] + oldest[step * pitch + at]) * multiplier;
      oldest_weight *= multiplier;
    }
    oldest_weight *= multiplier;
    for (std::uint32_t row = corner.row; row < end_row; ++row, oldest += pitch) {
      const std::uint32_t* const newest = oldest + (length_ - 1) * pitch;
      for (std::size_t at = 0; at < width; ++at) {
        const std::uint64_t hash = (hashes[at] + newest[at]) * multiplier;
        keys[at] = key_of(hash);
        hashes[at] = hash - oldest[at] * oldest_weight;
      }
      // With matches in plenty, only the starts of launches still have anything to add.
      if (found.size() >= matches_a_tile && row % shape_.draws != 0) continue;
      for (std::uint32_t at = 0; at < width; ++at) {
        const std::uint64_t bits = filter_bits(keys[at]);
        if ((filter_.data()[filter_word(keys[at])] & bits) == bits)
          look_up(keys[at], {corner.matrix, row, corner.thread + at}, found);
      }
    }
  }

  std::span<const SampleMatrix> matrices_;
  Extent shape_;
  std::size_t length_;
  std::vector<std::size_t> anchor_rows_;
  Buffer<std::uint64_t> keys_;
  Buffer<std::uint32_t> owners_;  // The complement of each key's anchor, so that 0 means none yet.
  Buffer<std::uint64_t> filter_;  // Small enough for the cache; rules out most positions.
};

}  // namespace

std::vector<std::vector<Match>> find_matches(std::span<const SampleMatrix> matrices, std::size_t length) {
  return Search(matrices, length).run();
}

}  // namespace rngscope
