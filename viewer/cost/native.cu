#include <curand_mtgp32_host.h>
#include <curand_mtgp32dc_p_11213.h>

#include <fast_curand_init.cuh>

#include "base/error.hpp"
#include "cost/native.hpp"
#include "engine/buffer.hpp"
#include "engine/cuda/launch_slicer.hpp"
#include "engine/gpu.hpp"

namespace rngscope {
namespace {

constexpr unsigned block = 256;
constexpr unsigned long long seed = 1234;
constexpr double budget = 0.15;

__global__ void draw_mtgp32(curandStateMtgp32* states, unsigned* out, unsigned draws) {
  const unsigned threads = gridDim.x * blockDim.x;
  const unsigned id = blockIdx.x * blockDim.x + threadIdx.x;
  for (unsigned draw = 0; draw < draws; ++draw) out[draw * threads + id] = curand(&states[blockIdx.x]);
}

template <class State>
__global__ void plain_init(State* states, unsigned first) {
  const unsigned id = first + blockIdx.x * blockDim.x + threadIdx.x;
  curand_init(seed, id, 0, &states[id]);
}

Spread time_on_gpu(const std::function<void()>& launch) {
  return time_work(
      Backend::cuda, launch,
      [] {
        check(cudaGetLastError());
        synchronise(Backend::cuda);
      },
      budget);
}

template <class State>
Cost time_gpu_init(std::uint32_t count, bool fast) {
  require_memory(Backend::cuda, sizeof(State) * count);
  const Buffer<State> states(Backend::cuda, count);
  const auto init_blocks = [&](unsigned first_block, unsigned end_block) {
    const unsigned first = first_block * block;
    const unsigned blocks = end_block - first_block;
    if (fast)
      return check(
          fast_curand_init(states.data() + first, std::size_t{blocks} * block, seed, first, 0, gpu_stream()));
    plain_init<<<blocks, block, 0, gpu_stream()>>>(states.data(), first);
  };
  LaunchSlicer slicer;
  return {.setup = time_on_gpu([&] { slicer.launch(count / block, block, init_blocks); }),
          .state_bytes = sizeof(State)};
}

}  // namespace

Cost time_mtgp32() {
  constexpr unsigned blocks = CURAND_NUM_MTGP32_PARAMS;  // cuRAND ships parameters for no more.
  constexpr unsigned draws = 1024;
  const Buffer<curandStateMtgp32> states(Backend::cuda, blocks);
  const Buffer<mtgp32_kernel_params> parameters(Backend::cuda, 1);
  const Buffer<unsigned> out(Backend::cuda, std::size_t{blocks} * block * draws);
  synchronise(Backend::cuda);
  if (curandMakeMTGP32Constants(mtgp32dc_params_fast_11213, parameters.data()) != CURAND_STATUS_SUCCESS ||
      curandMakeMTGP32KernelState(states.data(), mtgp32dc_params_fast_11213, parameters.data(), blocks,
                                  seed) != CURAND_STATUS_SUCCESS) {
    throw Error("cuRAND could not set up MTGP32");
  }
  cudaFuncAttributes attributes{};
  check(cudaFuncGetAttributes(&attributes, draw_mtgp32));
  return {.launch = time_on_gpu(
              [&] { draw_mtgp32<<<blocks, block, 0, gpu_stream()>>>(states.data(), out.data(), draws); }),
          .samples = static_cast<double>(out.size()),
          .state_bytes = blocks * sizeof(curandStateMtgp32),
          .registers = attributes.numRegs};
}

Cost time_init(Backend backend, Generator generator, std::uint32_t count, bool fast) {
  if (backend == Backend::cuda) {
    return generator == Generator::xorwow ? time_gpu_init<curandStateXORWOW>(count, fast)
                                          : time_gpu_init<curandStateMRG32k3a>(count, fast);
  }
  // On the CPU the jumps are those that the back end takes when it is not being timed.
  const Program program(load_kernel("correct"), generator, backend);
  const auto sampler =
      program.open({.generator = generator, .threads = count, .draws = 1, .timed = !fast}, {});
  return {.setup = time_work(
              backend, [&] { sampler->start(seed); }, [] {}, budget),
          .state_bytes = program.signature().state_bytes};
}

}  // namespace rngscope
