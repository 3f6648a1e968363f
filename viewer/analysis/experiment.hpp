#pragma once

#include <map>
#include <memory>
#include <optional>
#include <vector>

#include "analysis/count_tally.hpp"
#include "analysis/picture.hpp"
#include "engine/side_stream.hpp"
#include "engine/source.hpp"

namespace rngscope {

// Runs a scene and owns its tallies.
class Experiment final : private Workbench {
 public:
  // Throws, having allocated nothing, if `scene` cannot run. `released` bytes are about to be freed.
  static void require_room(const Source& source, const Scene& scene, std::size_t released = 0);

  Experiment(const Source& source, Scene scene, const std::stop_token& stop = {});

  // Takes over a scene that differs only in how its tallies are shown, or in how fast and how long
  // it runs. Returns false, changing nothing, for any other.
  bool adopt(const Scene& scene);

  // Tallies the rest of the current launch, or the next launch, but no more than `most` samples.
  void step(std::uint64_t most = max_launch_samples);

  // Waits for the steps so far, and throws if the kernel broke the rules.
  void finish();

  // For a scene with a set number of launches.
  void run_to_end();

  Figure figure(std::size_t picture) const;

  // An image that fills up several times a second would only flicker, so it is shown whole.
  bool fills_images_quickly() const { return scene_.speed >= 2 * scene_.run.launch_samples(); }

  bool done() const;
  std::uint64_t samples() const { return samples_; }
  std::uint64_t launches() const { return launches_; }  // Those begun.
  std::size_t bytes() const { return bytes_; }
  std::string caveat() const { return samplers_.begin()->second->caveat(); }
  const Expectation& expectation() const override { return expectation_; }
  const Scene& scene() const override { return scene_; }

 private:
  using RunOffset = std::pair<std::int64_t, std::int64_t>;  // In seed and in launch.

  static std::map<RunOffset, std::unique_ptr<Sampler>> runs_needed(const Scene& scene);

  Backend backend() const override { return backend_; }
  std::unique_ptr<Sampler> own_sampler(const RunSettings& run) const override;
  const CountTally& counts(Counting what, const Selection& selection) override;
  void begin_launch();
  Feed feed(const Tally& tally, std::uint64_t from, std::uint64_t to) const;

  const Source& source_;
  std::stop_token stop_;
  Scene scene_;
  Backend backend_;
  Expectation expectation_;
  std::size_t bytes_ = 0;
  std::map<RunOffset, std::unique_ptr<Sampler>> samplers_;
  std::vector<std::unique_ptr<CountTally>> counts_;
  std::vector<std::unique_ptr<Picture>> pictures_;
  std::optional<SideStream> side_stream_;
  std::uint64_t seed_ = 0;
  std::uint64_t launches_ = 0;
  std::uint64_t last_launch_ = 0;  // Set for an array.
  std::uint64_t revealed_ = 0;     // Of the current launch.
  std::uint64_t samples_ = 0;
};

}  // namespace rngscope
