#include "engine/program.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "engine/buffer.hpp"
#include "engine/gpu.hpp"
#include "engine/guard.hpp"

namespace rngscope {
namespace {

std::string explain(const Fault& fault, const Launch& launch) {
  switch (fault.kind) {
    case Fault::division_by_zero: return fmt::format("thread {} divided by zero", fault.thread);
    case Fault::assertion: return fmt::format("thread {} failed an assertion", fault.thread);
    case Fault::wild_pointer:
      return fmt::format("thread {} used a wild pointer or an index outside an array", fault.thread);
    default:
      return fmt::format("the kernel wrote to out({}, {}), outside threads 0 to {} and draws 0 to {}",
                         fault.thread, fault.draw, launch.threads - 1, launch.draws - 1);
  }
}

class KernelSampler final : public Sampler {
 public:
  struct Recipe {
    std::string kernel_name;
    Backend backend;
    RunSettings settings;
    Grid grid;
    std::vector<std::uint32_t> parameters;
    std::stop_token stop;
    std::string caveat;
  };

  KernelSampler(std::unique_ptr<Module> module, Recipe recipe)
      : recipe_(std::move(recipe)), signature_(module->signature()), module_(std::move(module)) {
    const RunSettings& settings = recipe_.settings;
    // The spare states keep an index that is off by a little from damaging the heap.
    states_ = {recipe_.backend, (std::size_t{settings.threads} + 32) * signature_.state_bytes};
    words_ = {recipe_.backend, settings.launch_samples()};
    module_->set_parameters(recipe_.parameters);
    module_->set_memory({{states_.data(), states_.size()},
                         {words_.data(), words_.size() * sizeof(std::uint32_t)},
                         {&module_->fault(), sizeof(Fault)}});
    arguments_ = {.launch = {.threads = settings.threads, .draws = settings.draws, .range = settings.range},
                  .states = states_.data(),
                  .words = words_.data(),
                  .fault = &module_->fault(),
                  .pitch = on_gpu() ? settings.threads : settings.draws,
                  .timed = settings.timed};
  }

  void start(std::uint64_t seed) override {
    if (next_index_ != 0) states_.fill_bytes(0);
    arguments_.launch.seed = seed;
    next_index_ = 0;
    if (signature_.has_setup != 0) launch(Phase::setup, 0);
  }

  void advance() override { launch(Phase::generate, next_index_++); }
  void fill(std::uint8_t byte) override { words_.fill_bytes(byte); }

  void finish() override {
    if (on_gpu()) {
      const AwaitingGpu waiting(std::exchange(queued_work_, 0));
      synchronise(Backend::cuda);
    }
    const Fault& fault = module_->fault();
    if (fault.kind == Fault::none) return;
    throw KernelError(recipe_.kernel_name,
                      {{static_cast<int>(fault.line), explain(fault, arguments_.launch)}});
  }

  Samples samples() const override {
    const std::int64_t pitch = arguments_.pitch;
    return {words_.data(),        arguments_.launch.threads, arguments_.launch.draws,
            on_gpu() ? 1 : pitch, on_gpu() ? pitch : 1,      recipe_.backend};
  }

  std::string caveat() const override { return recipe_.caveat; }

 private:
  bool on_gpu() const { return recipe_.backend == Backend::cuda; }

  void launch(Phase phase, std::uint64_t index) {
    Launch& launch = arguments_.launch;
    launch.index = index;
    launch.seconds = first_second + index / launches_a_second;
    module_->launch(phase, arguments_, recipe_.grid, recipe_.stop);
    // A GPU with few threads is mostly idle, so they take as long as many.
    queued_work_ += std::max(launch.threads, 1024U) * (phase == Phase::setup ? 100.0 : launch.draws);
    // CUDA waits for the GPU when it loads other code, where no watchdog would see a kernel hang.
    if (on_gpu() && !std::exchange(has_run_[std::size_t(phase)], true)) finish();
  }

  Recipe recipe_;
  Signature signature_;
  Buffer<std::byte> states_;
  Buffer<std::uint32_t> words_;
  std::unique_ptr<Module> module_;  // Goes first, waiting for launches that use the buffers.
  Arguments arguments_{};
  std::uint64_t next_index_ = 0;
  double queued_work_ = 0;
  std::array<bool, 2> has_run_{};  // For each Phase.
};

KernelSampler::Recipe recipe_for(const Kernel& kernel, Backend backend, const RunSettings& settings,
                                 std::stop_token stop) {
  const unsigned block = settings.block_size();
  return {kernel.name,
          backend,
          settings,
          {settings.threads / block, block},
          kernel.encode_parameters(settings.parameters),
          std::move(stop),
          {}};
}

}  // namespace

Program::Program(Kernel kernel, Generator generator, Backend backend)
    : kernel_(std::move(kernel)),
      generator_(generator),
      backend_(backend),
      module_(backend == Backend::cpu
                  ? compiled_module(kernel_, generator, Target::cpu)
                  : gpu_module(kernel_.runs_foreign_code() ? Target::cuda_checked : Target::cuda)),
      signature_((backend == Backend::cuda ? load_cuda_module(module_) : load_cpu_module(module_, {}))
                     ->signature()) {}

Path Program::gpu_module(Target target) const {
  const Path ptx = compiled_module(kernel_, generator_, target);
  return gpu().reads_our_ptx ? ptx : assembled_module(ptx, gpu().architecture);
}

int Program::registers() const {
  return backend_ == Backend::cuda ? load_cuda_module(gpu_module(Target::cuda))->registers() : 0;
}

std::unique_ptr<Sampler> Program::open(const RunSettings& settings, std::stop_token stop) const {
  KernelSampler::Recipe recipe = recipe_for(kernel_, backend_, settings, stop);
  if (backend_ == Backend::cuda && settings.timed && kernel_.runs_foreign_code()) {
    // The checks take time of their own, so they are left out once a launch has passed them.
    {
      KernelSampler checked(load_cuda_module(module_), recipe);
      checked.start(settings.seed);
      checked.advance();
      checked.finish();
    }
    return std::make_unique<KernelSampler>(load_cuda_module(gpu_module(Target::cuda)), recipe);
  }
  if (backend_ == Backend::cuda) return std::make_unique<KernelSampler>(load_cuda_module(module_), recipe);
  if (!depends_on_thread_order(settings, stop)) {
    return std::make_unique<KernelSampler>(load_cpu_module(module_, CpuSchedule::all_cores), recipe);
  }
  recipe.caveat =
      "These numbers depend on the order in which threads run. The CPU shows one possible "
      "schedule, with each warp in step; a GPU may give other numbers.";
  const Path lockstep = compiled_module(kernel_, generator_, Target::cpu_lockstep);
  return std::make_unique<KernelSampler>(load_cpu_module(lockstep, CpuSchedule::lockstep), recipe);
}

// Threads run one after another would hide a race. Running the first blocks forwards and backwards
// finds the kernels that have one, so that only they pay for lockstep.
bool Program::depends_on_thread_order(const RunSettings& settings, const std::stop_token& stop) const {
  KernelSampler::Recipe recipe = recipe_for(kernel_, backend_, settings, stop);
  recipe.grid.blocks = std::min(recipe.grid.blocks, 2U);
  recipe.settings.draws = std::min(settings.draws, 8U);
  const std::pair key(recipe.grid, recipe.parameters);
  const std::scoped_lock lock(probes_mutex_);
  if (const auto known = probes_.find(key); known != probes_.end()) return known->second;

  const Rehearsal hides_printing;
  const auto run = [&](CpuSchedule schedule) {
    KernelSampler sampler(load_cpu_module(module_, schedule), recipe);
    sampler.start(settings.seed);
    std::vector<std::uint32_t> words;
    for (int launch = 0; launch < 2; ++launch) {
      sampler.advance();
      const Samples samples = sampler.samples();
      words.insert(words.end(), samples.words,
                   samples.at(std::int64_t{recipe.grid.blocks} * recipe.grid.block_size, 0));
    }
    return words;
  };
  const std::vector<std::uint32_t> forwards = run(CpuSchedule::forwards);
  // A kernel that reads the clock differs from itself in any order.
  return probes_[key] = forwards != run(CpuSchedule::backwards) && forwards == run(CpuSchedule::forwards);
}

}  // namespace rngscope
