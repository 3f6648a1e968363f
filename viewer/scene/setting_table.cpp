#include "scene/setting_table.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <limits>

#include "base/error.hpp"
#include "base/text.hpp"

namespace rngscope {
namespace {

constexpr std::uint64_t any_count = std::numeric_limits<std::uint64_t>::max();

// `field` picks a member out of a const or a mutable owner.
// NOLINTNEXTLINE(bugprone-macro-parentheses): neither a lambda nor a member's name needs them.
#define FIELD(member) [](auto& owner) -> auto& { return owner.member; }

template <class Owner, class Field>
Setting<Owner> count(const std::string& name, std::string help, Field field, std::uint64_t min,
                     std::uint64_t max) {
  return {name,
          std::move(help),
          {},
          min,
          max,
          [=](const Owner& owner) { return fmt::to_string(field(owner)); },
          [=](Owner& owner, std::string_view text) {
            const auto value = parse_count(text);
            if (!value || *value < min || *value > max) {
              throw Error("{} must be a whole number from {} to {}, not '{}'", name, with_commas(min),
                          with_commas(max), text);
            }
            field(owner) = static_cast<std::remove_reference_t<decltype(field(owner))>>(*value);
          }};
}

template <class Owner, class Field>
Setting<Owner> choice(const std::string& name, std::string help, Field field,
                      const std::vector<std::string>& choices) {
  return {name,
          std::move(help),
          choices,
          0,
          0,
          [=](const Owner& owner) { return choices[std::size_t(field(owner))]; },
          [=](Owner& owner, std::string_view text) {
            field(owner) = static_cast<std::remove_reference_t<decltype(field(owner))>>(
                find_name(name, trim(text), choices));
          }};
}

const std::array<std::string, 4> axis_names{"seed", "launch", "thread", "draw"};
constexpr std::array axis_fields{&Offset::seed, &Offset::launch, &Offset::thread, &Offset::draw};

Offset parse_offset(std::string_view text) {
  Offset offset;
  if (trim(text) == "none" || trim(text).empty()) return offset;
  for (const std::string_view part : split(text, ',')) {
    const std::vector<std::string_view> sides = split(part, '=');
    const auto value = parse_signed(sides.back());
    if (sides.size() != 2 || !value)
      throw Error("an offset looks like thread=1 or thread=1,draw=-1, not '{}'", text);
    offset.*axis_fields[find_name("axis", trim(sides.front()), axis_names)] = *value;
  }
  if (offset.launch < 0 || offset.launch > max_launch_offset) {
    throw Error("a launch offset must be from 0 to {}", max_launch_offset);
  }
  return offset;
}

DrawWindow parse_window(std::string_view text) {
  if (trim(text) == "all") return {};
  const std::vector<std::string_view> sides = split(text, ':');
  const auto first = trim(sides.front()).empty() ? 0 : parse_count(sides.front());
  const auto end = trim(sides.back()).empty() ? max_draws : parse_count(sides.back());
  if (sides.size() != 2 || !first || !end || *first >= *end || *end > max_draws) {
    throw Error("a window looks like 0:2, meaning draws 0 and 1, and ends by {}; not '{}'",
                with_commas(max_draws), text);
  }
  return {static_cast<std::uint32_t>(*first), static_cast<std::uint32_t>(*end)};
}

std::string to_text(DrawWindow window) {
  if (window == DrawWindow{}) return "all";
  return window.end == max_draws ? fmt::format("{}:", window.first)
                                 : fmt::format("{}:{}", window.first, window.end);
}

int parse_bit(std::string_view text) {
  if (trim(text) == "all") return -1;
  const auto bit = parse_count(text);
  if (!bit || *bit > 31) throw Error("bit must be from 0 to 31, or all; not '{}'", text);
  return static_cast<int>(*bit);
}

template <class Row>
const Row& find_row(std::string_view what, std::string_view name, const std::vector<Row>& rows) {
  std::vector<std::string> names;
  std::ranges::transform(rows, std::back_inserter(names), &Row::name);
  return rows[find_name(what, name, names)];
}

void validate(const PictureSpec& picture, const RunSettings& run) {
  const std::string& name = info(picture.kind).name;
  const auto& [offset, window, bit, axes] = picture.selection;
  if (window.first >= run.draws) {
    throw Error("the {}'s window starts at draw {}, but the last draw is {}", name, window.first,
                run.draws - 1);
  }
  // The default offset stays usable with one thread: the picture then says that it has no pairs.
  if (std::abs(offset.thread) >= std::max(run.threads, 2U)) {
    throw Error("the {}'s thread offset must be smaller than the {}", name, counted(run.threads, "thread"));
  }
  if (std::abs(offset.draw) >= std::max(run.draws, 2U)) {
    throw Error("the {}'s draw offset must be smaller than the {}", name, counted(run.draws, "draw"));
  }
  if (picture.kind == PictureKind::scatter && offset.none()) {
    throw Error("a scatter needs an offset, or each sample would be paired with itself");
  }
}

}  // namespace

const std::vector<Setting<Scene>>& scene_settings() {
  static const std::vector<Setting<Scene>> table{
      choice<Scene>("generator", "The cuRAND generator behind CurandState", FIELD(run.generator),
                    {generator_names.begin(), generator_names.end()}),
      count<Scene>("seed", "The run's seed", FIELD(run.seed), 0, any_count),
      count<Scene>("threads", "Threads in the grid", FIELD(run.threads), 1, max_threads),
      count<Scene>("block", "Threads in a block; 0 picks the largest divisor up to 256", FIELD(run.block), 0,
                   max_block),
      count<Scene>("dimensions", "Dimensions of the grid and of its blocks", FIELD(run.dimensions), 1, 3),
      count<Scene>("draws", "Numbers from each thread in one launch", FIELD(run.draws), 1, max_draws),
      count<Scene>("launches", "How many launches to run; 0 never ends", FIELD(launches), 0,
                   std::uint64_t{1} << 40),
      count<Scene>("range", "Integers run from 0 to range - 1", FIELD(run.range), 2, 0xffffffff),
      {"promise",
       "What the samples should be: auto, bits, integers(1,6), uniform(-1,1), normal(5,2), exponential(2), "
       "lognormal(0,1), poisson(3), binomial(10,0.5) or weights(1,2,1)",
       {},
       0,
       0,
       [](const Scene& scene) { return scene.run.promise.empty() ? "auto" : scene.run.promise; },
       [](Scene& scene, std::string_view text) {
         text = trim(text) == "auto" ? "" : trim(text);
         if (!text.empty()) parse_distribution(text, scene.run.range);
         scene.run.promise = text;
       }},
      choice<Scene>("streams", "Continue the streams, or restart each launch from a fresh, unrelated seed",
                    FIELD(streams), {"continue", "restart"}),
      count<Scene>("speed", "Samples a second in the viewer; 0 is flat out", FIELD(speed), 0,
                   std::uint64_t{1} << 40),
      {"reference",
       "The kernel shown beside it: a name, a file, auto or none",
       {},
       0,
       0,
       [](const Scene& scene) { return scene.reference; },
       [](Scene& scene, std::string_view text) { scene.reference = text; }},
  };
  return table;
}

const Setting<Scene>& scene_setting(std::string_view name) {
  return find_row("setting", name, scene_settings());
}

const std::vector<PictureInfo>& picture_catalogue() {
  static const std::vector<PictureInfo> catalogue{
      {"histogram", {"show", "bins", "offset", "window", "bit"}, {}},
      {"scatter", {"style", "bins", "offset", "window", "bit"}, {.thread = 1}},
      {"correlation", {"axes", "offset", "window", "bit"}, {}},
      {"image", {"layout", "size", "offset", "window", "bit"}, {}},
      {"bits", {"window"}, {}},
      {"duplicates", {"window"}, {}},
      {"avalanche", {"window"}, {}},
      {"pi", {"part", "window"}, {}},
      {"diffusion", {"part", "window"}, {}},
  };
  return catalogue;
}

const PictureInfo& info(PictureKind kind) { return picture_catalogue()[std::size_t(kind)]; }

PictureSpec default_picture(std::string_view name) {
  const PictureInfo& found = find_row("picture", trim(name), picture_catalogue());
  return {.kind = static_cast<PictureKind>(&found - picture_catalogue().data()),
          .selection = {.offset = found.offset}};
}

const std::vector<Setting<PictureSpec>>& picture_settings() {
  using Spec = PictureSpec;
  static const std::vector<Setting<Spec>> table{
      {"offset",
       "Where a sample's partner is: AXIS=N along seed, launch, thread or draw",
       {},
       0,
       0,
       [](const Spec& spec) { return to_text(spec.selection.offset); },
       [](Spec& spec, std::string_view text) { spec.selection.offset = parse_offset(text); }},
      {"window",
       "Only draws A to B - 1 of each launch, as A:B",
       {},
       0,
       0,
       [](const Spec& spec) { return to_text(spec.selection.window); },
       [](Spec& spec, std::string_view text) { spec.selection.window = parse_window(text); }},
      {"bit",
       "One bit instead of the whole value; 0 is the lowest",
       {},
       0,
       0,
       [](const Spec& spec) { return spec.selection.bit < 0 ? "all" : fmt::to_string(spec.selection.bit); },
       [](Spec& spec, std::string_view text) { spec.selection.bit = parse_bit(text); }},
      choice<Spec>("show", "Counts, or each bin's distance from chance", FIELD(look.show),
                   {"counts", "residuals"}),
      count<Spec>("bins", "At most this many bins along an axis, by halving the finest; 0 picks",
                  FIELD(look.bins), 0, 256),
      choice<Spec>("style", "Points, density, or points while there are few", FIELD(look.style),
                   {"auto", "points", "density"}),
      choice<Spec>("axes", "Thread lag by draw lag, thread lag by draw number, or thread by thread",
                   FIELD(selection.axes), {"lags", "draws", "threads"}),
      choice<Spec>("layout", "Thread by draw, or one draw's threads as a square", FIELD(look.layout),
                   {"draws", "square"}),
      choice<Spec>("part", "The darts or particles themselves, or how their result compares with theory",
                   FIELD(look.part), {"points", "summary"}),
      count<Spec>("size", "At most this many samples along an edge", FIELD(look.size), 2, 1024),
  };
  return table;
}

const Setting<PictureSpec>& picture_setting(PictureKind kind, std::string_view name) {
  find_name(info(kind).name + " option", name, info(kind).options);
  return find_row("option", name, picture_settings());
}

void set_parameter(Scene& scene, std::string_view assignment) {
  const std::size_t equals = assignment.find('=');
  if (equals == std::string_view::npos) throw Error("--set takes NAME=VALUE, not '{}'", assignment);
  scene.run.parameters[std::string(trim(assignment.substr(0, equals)))] = trim(assignment.substr(equals + 1));
}

std::string to_text(const Offset& offset) {
  std::vector<std::string> parts;
  for (std::size_t axis = 0; axis < axis_names.size(); ++axis) {
    if (offset.*axis_fields[axis] != 0)
      parts.push_back(fmt::format("{}={}", axis_names[axis], offset.*axis_fields[axis]));
  }
  return parts.empty() ? "none" : fmt::to_string(fmt::join(parts, ","));
}

void validate(const Scene& scene, const Kernel& kernel) {
  require_launchable(scene.run);
  kernel.encode_parameters(scene.run.parameters);
  if (scene.pictures.size() > max_pictures) throw Error("a scene holds at most {} pictures", max_pictures);
  for (const PictureSpec& picture : scene.pictures) validate(picture, scene.run);
}

void validate_with_reference(const Scene& scene, const Kernel& kernel) {
  validate(scene, kernel);
  if (scene.reference != automatic_reference && scene.reference != no_reference) load_kernel(scene.reference);
}

}  // namespace rngscope
