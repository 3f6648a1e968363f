#pragma once

#include <array>

#include "engine/module.hpp"
#include "engine/source.hpp"

namespace rngscope {

// One run of a loaded kernel.
class KernelSampler final : public Sampler {
 public:
  struct Recipe {
    std::string kernel_name;
    Backend backend;
    Launch launch;  // Its threads, draws and range.
    RunConfiguration configuration;
    std::stop_token stop;
    std::string caveat;
  };

  KernelSampler(std::unique_ptr<Module> module, Recipe recipe);

  void start(std::uint64_t seed) override;
  void advance() override { launch(Phase::generate, next_index_++); }
  void skip_to(std::uint64_t index) override { next_index_ = index; }
  void fill(std::uint8_t byte) override;
  void finish() override;
  Samples samples() const override;
  std::string caveat() const override { return recipe_.caveat; }
  void read_states(std::size_t first_byte, std::span<std::byte> into) const override;
  std::vector<InitCalls> take_init_calls() override;

 private:
  bool on_gpu() const { return recipe_.backend == Backend::cuda; }
  void launch(Phase phase, std::uint64_t index);

  Recipe recipe_;
  std::unique_ptr<Module> module_;
  KernelMemory memory_;
  std::uint64_t next_index_ = 0;
  double queued_work_ = 0;
};

}  // namespace rngscope
