#pragma once

#include <map>
#include <mutex>

#include "engine/compiler.hpp"
#include "engine/kernel.hpp"
#include "engine/module.hpp"
#include "engine/source.hpp"

namespace rngscope {

// A kernel compiled for one back end and one generator. Built-in kernels and users' take this same path,
// but on a GPU users' get checks added.
class Program final : public Source {
 public:
  Program(Kernel kernel, Generator generator, Backend backend);

  Backend backend() const override { return backend_; }
  Signature signature() const override { return signature_; }
  int registers() const;  // For each GPU thread of `generate`.
  std::unique_ptr<Sampler> open(const RunSettings& settings, std::stop_token stop) const override;

 private:
  Path gpu_module(Target target) const;
  bool depends_on_thread_order(const RunSettings& settings, const std::stop_token& stop) const;

  Kernel kernel_;
  Generator generator_;
  Backend backend_;
  Path module_;
  Signature signature_;

  mutable std::mutex probes_mutex_;
  mutable std::map<std::pair<Grid, std::vector<std::uint32_t>>, bool> probes_;
};

}  // namespace rngscope
