#pragma once

#include <map>
#include <mutex>

#include "engine/compiler.hpp"
#include "engine/kernel.hpp"
#include "engine/kernel_sampler.hpp"
#include "engine/source.hpp"

namespace rngscope {

// The settings' promise, or else that of the kernel's leading comment, or else that of its output type.
Distribution promised_by(const Kernel& kernel, const Signature& signature, const RunSettings& settings);

// What a kernel reads as launch.range: how many whole numbers it promises, or else the setting.
unsigned range_for(const Distribution& promised, unsigned range);

// A kernel compiled for one back end and one generator. Built-in kernels and users' take this same path,
// but users' get checks added on a GPU, and a confined process on the CPU.
class Program final : public Source {
 public:
  Program(Kernel kernel, Generator generator, Backend backend);

  Backend backend() const override { return backend_; }
  Signature signature() const override { return signature_; }
  const Kernel& kernel() const override { return kernel_; }
  Promise promise(const RunSettings& settings) const override {
    return {promised_by(kernel_, signature_, settings)};
  }
  int registers() const;  // For each GPU thread of `generate`.
  std::unique_ptr<Sampler> open(const RunSettings& settings, std::stop_token stop) const override;

 private:
  // What decides how a block behaves: its dimensions and the kernel's parameters.
  using BlockKey = std::tuple<unsigned, unsigned, unsigned, std::array<std::uint32_t, max_parameters>>;
  static BlockKey block_key(const KernelSampler::Recipe& recipe);

  KernelSampler::Recipe recipe_for(const RunSettings& settings, std::stop_token stop) const;
  std::unique_ptr<Module> load_on_cpu(const Path& module, CpuSchedule schedule) const;
  std::unique_ptr<Sampler> open_on_gpu(KernelSampler::Recipe recipe, const RunSettings& settings) const;
  void require_short_blocks(const KernelSampler::Recipe& recipe, std::uint64_t seed) const;
  bool depends_on_thread_order(KernelSampler::Recipe recipe, std::uint64_t seed) const;

  Kernel kernel_;
  Generator generator_;
  Backend backend_;
  Path module_;
  Signature signature_;

  mutable std::mutex trials_mutex_;
  mutable std::map<BlockKey, bool> has_race_;
  mutable std::map<BlockKey, double> draws_in_time_;  // How many a GPU block is known to manage.
};

}  // namespace rngscope
