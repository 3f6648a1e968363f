#include "engine/program.hpp"

#include <algorithm>
#include <utility>

#include "base/text.hpp"
#include "engine/cuda/launch_slicer.hpp"
#include "engine/gpu.hpp"
#include "engine/guard.hpp"

namespace rngscope {
namespace {

Target target_for(const Kernel& kernel, Backend backend) {
  if (backend == Backend::cpu) return Target::cpu;
  return kernel.runs_foreign_code() ? Target::cuda_checked : Target::cuda;
}

// The recipe for a trial on the run's first blocks alone.
KernelSampler::Recipe cut_down(KernelSampler::Recipe recipe, unsigned most_blocks, unsigned draws) {
  Dimensions& blocks = recipe.configuration.grid.blocks;
  blocks = {std::min(blocks.x, most_blocks), 1, 1};
  recipe.launch.draws = std::min(recipe.launch.draws, draws);
  recipe.configuration.word_bytes =
      std::size_t{recipe.launch.threads} * recipe.launch.draws * sizeof(std::uint32_t);
  return recipe;
}

}  // namespace

Distribution promised_by(const Kernel& kernel, const Signature& signature, const RunSettings& settings) {
  const std::string& stated = settings.promise.empty() ? kernel.promise : settings.promise;
  const auto distribution = stated.empty() ? usual_distribution(signature.output, settings.range)
                                           : parse_distribution(stated, settings.range);
  if (!distribution) {
    throw Error(
        R"re({} writes Reals, so it must say what they should be: put a line such as promise = "exponential(2)" in its /* rngscope */ comment)re",
        kernel.name);
  }
  if (!can_hold(signature.output, *distribution)) {
    throw Error("{} writes {}, which cannot be {}; make `out` {}", kernel.name, name_of(signature.output),
                describe(*distribution), name_of(output_for(*distribution)));
  }
  return *distribution;
}

unsigned range_for(const Distribution& promised, unsigned range) {
  return promised.family == Family::integers
             ? static_cast<unsigned>(promised.highest() - promised.lowest() + 1)
             : range;
}

Program::Program(Kernel kernel, Generator generator, Backend backend)
    : kernel_(std::move(kernel)),
      generator_(generator),
      backend_(backend),
      module_(compiled_module(kernel_, generator, target_for(kernel_, backend))),
      signature_((backend == Backend::cuda ? load_cuda_module(module_, 1)
                                           : load_on_cpu(module_, CpuSchedule::forwards))
                     ->signature()) {}

int Program::registers() const {
  if (backend_ == Backend::cpu) return 0;
  return load_cuda_module(compiled_module(kernel_, generator_, Target::cuda), 1)->registers();
}

KernelSampler::Recipe Program::recipe_for(const RunSettings& settings, std::stop_token stop) const {
  // The spare states keep an index that is off by a little from damaging other memory.
  RunConfiguration configuration{
      .grid = settings.grid(),
      .state_bytes = (std::size_t{settings.threads} + 32) * signature_.state_bytes,
      .word_bytes = settings.launch_samples() * sizeof(std::uint32_t),
      .init_log_bytes = settings.log_init ? settings.threads * sizeof(InitCalls) : 0,
      .timed = settings.timed,
      .scramble_seeds = settings.scramble_seeds,
      .parameter_count = kernel_.parameters.size()};
  std::ranges::copy(kernel_.encode_parameters(settings.parameters), configuration.parameters.begin());
  const Distribution promised = promise(settings).distribution;
  if (signature_.output == OutputType::integers)
    configuration.lowest = static_cast<std::int64_t>(promised.lowest());
  const Launch launch{
      .threads = settings.threads, .draws = settings.draws, .range = range_for(promised, settings.range)};
  return {kernel_.name, backend_, launch, configuration, std::move(stop), {}};
}

Program::BlockKey Program::block_key(const KernelSampler::Recipe& recipe) {
  const auto& [blocks, block] = recipe.configuration.grid;
  return {std::min(blocks.x, 2U), block.x, volume(block), recipe.configuration.parameters};
}

std::unique_ptr<Module> Program::load_on_cpu(const Path& module, CpuSchedule schedule) const {
  return kernel_.runs_foreign_code() ? load_confined_module(module, schedule, kernel_.name)
                                     : load_cpu_module(module, schedule);
}

std::unique_ptr<Sampler> Program::open(const RunSettings& settings, std::stop_token stop) const {
  KernelSampler::Recipe recipe = recipe_for(settings, std::move(stop));
  if (backend_ == Backend::cuda) return open_on_gpu(recipe, settings);
  if (!depends_on_thread_order(recipe, settings.seed))
    return std::make_unique<KernelSampler>(load_on_cpu(module_, CpuSchedule::all_cores), recipe);
  recipe.caveat =
      "These numbers depend on the order in which threads run. The CPU shows one possible "
      "schedule, with each warp in step; a GPU may give other numbers.";
  const Path lockstep = compiled_module(kernel_, generator_, Target::cpu_lockstep);
  return std::make_unique<KernelSampler>(load_on_cpu(lockstep, CpuSchedule::lockstep), recipe);
}

std::unique_ptr<Sampler> Program::open_on_gpu(KernelSampler::Recipe recipe,
                                              const RunSettings& settings) const {
  if (settings.automatic) require_short_blocks(recipe, settings.seed);
  auto sampler = std::make_unique<KernelSampler>(load_cuda_module(module_, settings.block_size()), recipe);
  if (!settings.timed || !kernel_.runs_foreign_code()) return sampler;
  // The checks take time of their own, so they are left out once a launch has passed them.
  sampler->start(settings.seed);
  sampler->advance();
  sampler->finish();
  sampler.reset();
  const Path unchecked = compiled_module(kernel_, generator_, Target::cuda);
  return std::make_unique<KernelSampler>(load_cuda_module(unchecked, settings.block_size()),
                                         std::move(recipe));
}

// A launch can be sliced between blocks but not within one. So one block is timed with few draws, and then
// with four times as many, until it is plain whether all the draws fit.
void Program::require_short_blocks(const KernelSampler::Recipe& recipe, std::uint64_t seed) const {
  constexpr unsigned first_trial_draws = 16;
  const double limit = longest_launch_seconds();
  const unsigned wanted = recipe.launch.draws;
  const std::scoped_lock lock(trials_mutex_);
  double& known = draws_in_time_[block_key(recipe)];
  for (unsigned draws = first_trial_draws; wanted > std::max<double>(known, first_trial_draws); draws *= 4) {
    const HiddenPrinting hidden;
    KernelSampler trial(load_cuda_module(module_, volume(recipe.configuration.grid.block)),
                        cut_down(recipe, 1, draws));
    trial.start(seed);
    trial.advance();
    const double seconds = gpu_seconds([&] { trial.advance(); }, [&] { trial.finish(); });
    known = std::max(known, std::min(draws, wanted) * limit / seconds);
    if (known < std::min(4 * draws, wanted)) {
      throw LaunchTooLong("one block of {} would hold this GPU for about {} to make {}", kernel_.name,
                          rounded_seconds(wanted * limit / known), counted(wanted, "draw"));
    }
  }
}

// Threads run one after another would hide a race. Running the first blocks forwards and backwards
// finds the kernels that have one, so that only they pay for lockstep.
bool Program::depends_on_thread_order(KernelSampler::Recipe recipe, std::uint64_t seed) const {
  const BlockKey key = block_key(recipe);
  const std::scoped_lock lock(trials_mutex_);
  if (const auto known = has_race_.find(key); known != has_race_.end()) return known->second;

  recipe = cut_down(recipe, 2, 8);
  const Grid& grid = recipe.configuration.grid;
  const HiddenPrinting hidden;
  const auto run = [&](CpuSchedule schedule) {
    KernelSampler sampler(load_on_cpu(module_, schedule), recipe);
    sampler.start(seed);
    std::vector<std::uint32_t> words;
    for (int launch = 0; launch < 2; ++launch) {
      sampler.advance();
      const Samples samples = sampler.samples();
      words.insert(words.end(), samples.words,
                   samples.at(std::int64_t{volume(grid.blocks)} * volume(grid.block), 0));
    }
    return words;
  };
  const bool differs = run(CpuSchedule::forwards) != run(CpuSchedule::backwards);
  return has_race_[key] = differs;
}

}  // namespace rngscope
