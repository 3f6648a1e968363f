#include "analysis/experiment.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <utility>

#include "base/error.hpp"
#include "base/text.hpp"

namespace rngscope {
namespace {

// In the order of PictureKind.
constexpr std::array picture_makers{make_histogram, make_scatter, make_correlation,
                                    make_image,     make_bits,    make_duplicates,
                                    make_avalanche, make_pi,      make_diffusion};

}  // namespace

// A partner in another seed or launch comes from a second run, so nothing needs to be stored.
std::map<Experiment::RunOffset, std::unique_ptr<Sampler>> Experiment::runs_needed(const Scene& scene) {
  std::map<RunOffset, std::unique_ptr<Sampler>> runs;
  runs[{0, 0}];
  for (const PictureSpec& picture : scene.pictures)
    runs[{picture.selection.offset.seed, picture.selection.offset.launch}];
  return runs;
}

void Experiment::require_room(const Source& source, const Scene& scene, std::size_t released) {
  require_launchable(scene.run);
  for (const auto& [offset, unopened] : runs_needed(scene)) {
    const auto stored = source.stored_launches();
    if (stored && (offset.first != 0 || scene.streams == Streams::restarted))
      throw Error("an array holds only one seed");
    if (stored && std::cmp_greater_equal(offset.second, *stored))
      throw Error("the array has only {}", counted(*stored, "launch"));
  }
  const Promise promise = source.promise(scene.run);
  for (const PictureSpec& picture : scene.pictures) {
    [[maybe_unused]] const Binning has_the_bit(promise, picture.selection.bit);
  }
  require_memory(source.backend(), runs_needed(scene).size() * source.bytes_needed(scene.run), released);
}

Experiment::Experiment(const Source& source, Scene scene, const std::stop_token& stop)
    : source_(source),
      stop_(stop),
      scene_(std::move(scene)),
      backend_(source.backend()),
      expectation_(source.promise(scene_.run)),
      samplers_(runs_needed(scene_)) {
  require_room(source, scene_);
  bytes_ = samplers_.size() * source.bytes_needed(scene_.run);
  for (auto& [offset, sampler] : samplers_) {
    sampler = source.open(scene_.run, stop);
    if (const auto stored = source.stored_launches()) last_launch_ = *stored - offset.second;
  }
  for (const PictureSpec& picture : scene_.pictures) {
    pictures_.push_back(picture_makers[std::size_t(picture.kind)](*this, picture.selection));
  }
  // Counting reads every sample and the other tallies only a few, which a large launch can hide.
  if (backend_ == Backend::cuda && scene_.run.launch_samples() >= 1 << 26) side_stream_.emplace();
  begin_launch();
}

bool Experiment::adopt(const Scene& scene) {
  const auto tallied = [](const PictureSpec& picture) { return std::tie(picture.kind, picture.selection); };
  if (scene.run != scene_.run || scene.streams != scene_.streams ||
      (scene.launches != 0 && scene.launches < launches_) ||
      !std::ranges::equal(scene.pictures, scene_.pictures, {}, tallied, tallied)) {
    return false;
  }
  scene_ = scene;
  return true;
}

const CountTally& Experiment::counts(Counting what, const Selection& selection) {
  if (what == Counting::values) {
    for (const auto& [kind, other, look] : scene_.pictures) {
      if (kind == PictureKind::scatter && other.window == selection.window && other.bit == selection.bit) {
        return counts(Counting::pairs, other);
      }
    }
  }
  for (const auto& tally : counts_) {
    if (tally->what() == what && tally->selection() == selection) return *tally;
  }
  return *counts_.emplace_back(std::make_unique<CountTally>(backend_, expectation_.binning(selection.bit),
                                                            scene_.run, what, selection));
}

std::unique_ptr<Sampler> Experiment::own_sampler(const RunSettings& run) const {
  return source_.stored_launches() ? nullptr : start_sampler(source_, run, stop_);
}

void Experiment::begin_launch() {
  const bool starts = launches_ == 0 || scene_.streams == Streams::restarted;
  if (starts) seed_ = unrelated_seed(scene_.run.seed, launches_);
  for (const auto& [offset, sampler] : samplers_) {
    if (starts) sampler->start(seed_ + offset.first);
    for (std::int64_t ahead = 0; ahead <= (starts ? offset.second : 0); ++ahead) sampler->advance();
  }
  ++launches_;
  revealed_ = 0;
}

Feed Experiment::feed(const Tally& tally, std::uint64_t from, std::uint64_t to) const {
  const Offset& offset = tally.selection().offset;
  return {samplers_.at({0, 0})->samples(),
          samplers_.at({offset.seed, offset.launch})->samples(),
          static_cast<std::int64_t>(from),
          static_cast<std::int64_t>(to),
          seed_,
          scene_.streams == Streams::restarted ? 0 : launches_ - 1};
}

void Experiment::step(std::uint64_t most) {
  if (done() || most == 0) return;
  if (revealed_ == scene_.run.launch_samples()) begin_launch();
  const std::uint64_t from = revealed_;
  revealed_ += std::min(most, scene_.run.launch_samples() - from);
  const auto add_most = [&] {
    for (const auto& tally : counts_) tally->add_paired(feed(*tally, from, revealed_));
  };
  const auto add_rest = [&] {
    for (const auto& tally : counts_) tally->add_unpaired(feed(*tally, from, revealed_));
    for (const auto& picture : pictures_) picture->add(feed(*picture, from, revealed_));
  };
  if (side_stream_) {
    side_stream_->run_together(add_most, add_rest);
  } else {
    add_most();
    add_rest();
  }
  samples_ += revealed_ - from;
}

void Experiment::finish() {
  for (const auto& [offset, sampler] : samplers_) sampler->finish();
}

void Experiment::run_to_end() {
  while (!done()) {
    step();
    if (std::has_single_bit(launches_) || launches_ % 64 == 0) finish();
  }
  finish();
}

bool Experiment::done() const {
  return (launches_ == scene_.launches || launches_ == last_launch_) &&
         revealed_ == scene_.run.launch_samples();
}

Figure Experiment::figure(std::size_t picture) const {
  const bool whole = scene_.pictures[picture].kind == PictureKind::image && fills_images_quickly();
  return pictures_[picture]->figure(
      scene_.pictures[picture].look,
      feed(*pictures_[picture], 0, whole ? scene_.run.launch_samples() : revealed_));
}

}  // namespace rngscope
