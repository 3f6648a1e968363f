#include "course/stream_diagram.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <utility>

#include "base/text.hpp"

namespace rngscope {
namespace {

constexpr std::uint32_t positions = 18;
constexpr std::uint32_t first_threads = 8;
constexpr float row_height = 32;
constexpr float cell_width = 25;
constexpr float cells_left = 285;

void add_thread(Diagram& diagram, const Scene& scene, StreamLayout layout, std::uint32_t id) {
  constexpr std::array spacings{"2⁶⁷", "2⁷⁶", "2⁶⁶"};
  const RunSettings& run = scene.run;
  const float y = diagram.height;
  const std::uint64_t start = layout == StreamLayout::offset ? id : 0;
  diagram.labels.insert(diagram.labels.end(),
                        {{0, y + 4, with_commas(id / run.block_size()), true},
                         {70, y + 4, with_commas(id % run.block_size()), true},
                         {145, y + 4, with_commas(id)},
                         {200, y + 4,
                          layout == StreamLayout::subsequence && id != 0
                              ? fmt::format("{} × {}", id, spacings[std::size_t(run.generator)])
                              : with_commas(start)}});
  for (std::uint32_t position = 0; position < positions; ++position) {
    const bool used =
        position >= start && (position - start) / run.draws < std::max<std::uint64_t>(scene.launches, 1);
    diagram.boxes.push_back({cells_left + static_cast<float>(position) * cell_width, y, cell_width - 2,
                             row_height - 8, used ? static_cast<int>((position - start) / run.draws) : -1,
                             used ? std::to_string((position - start) % run.draws) : ""});
  }
  diagram.labels.push_back({cells_left + positions * cell_width + 2, y + 4, "…", true});
  diagram.height += row_height;
}

}  // namespace

Diagram stream_diagram(const Scene& scene, StreamLayout layout) {
  const RunSettings& run = scene.run;
  const bool apart = layout == StreamLayout::subsequence;
  Diagram diagram{.height = 62};
  diagram.labels = {
      {0, 0,
       fmt::format("<<<{}, {}>>> is {}, so it needs {}.", run.threads / run.block_size(), run.block_size(),
                   counted(run.threads, "thread"), counted(run.threads, "state"))},
      {0, 38, "blockIdx", true},
      {70, 38, "threadIdx", true},
      {145, 38, "id", true},
      {200, 38, "starts at", true},
      {cells_left, 38,
       apart ? "its own stretch of the sequence" : "one stretch of the sequence, the same in every row",
       true}};
  for (std::uint32_t id = 0; id < std::min(run.threads, first_threads); ++id)
    add_thread(diagram, scene, layout, id);
  if (run.threads > first_threads + 1) {
    diagram.labels.push_back({145, diagram.height - 6, "⋮", true});
    diagram.height += 18;
  }
  if (run.threads > first_threads) add_thread(diagram, scene, layout, run.threads - 1);

  diagram.height += 8;
  for (int launch = 0; std::cmp_less(launch, std::clamp<std::uint64_t>(scene.launches, 1, 4)); ++launch) {
    const float x = cells_left + static_cast<float>(launch) * 100;
    diagram.boxes.push_back({x, diagram.height + 1, 14, 14, launch, ""});
    diagram.labels.push_back({x + 20, diagram.height, fmt::format("launch {}", launch), true});
  }
  diagram.labels.push_back({0, diagram.height, "A box is a number, with its draw.", true});
  diagram.labels.push_back(
      {0, diagram.height + 26,
       apart ? "The rows lie so far apart in the sequence that no program reaches the next."
             : "Boxes in the same column are the very same number."});
  diagram.height += 48;
  return diagram;
}

}  // namespace rngscope
