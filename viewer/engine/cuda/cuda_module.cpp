#include <array>

#include "engine/buffer.hpp"
#include "engine/compiler.hpp"
#include "engine/cuda/launch_slicer.hpp"
#include "engine/gpu.hpp"
#include "engine/module.hpp"

namespace rngscope {
namespace {

// A block of this many threads can be launched however many registers each one takes.
constexpr unsigned always_launchable = 256;

// A larger block leaves each thread fewer registers, which the assembler must be told.
std::string with_block_limit(std::string ptx, unsigned block_size) {
  if (block_size <= always_launchable) return ptx;
  for (const char* entry : {".entry rngscope_setup(", ".entry rngscope_generate("})
    ptx.insert(ptx.find(')', ptx.find(entry)) + 1,
               fmt::format("\n.maxntid {}, 1, 1", block_size <= 512 ? 512 : 1024));
  return ptx;
}

class CudaModule final : public Module {
 public:
  CudaModule(const Path& file, unsigned block_size) : code_(with_block_limit(read_module(file), block_size)) {
    if (!gpu().reads_our_ptx) code_ = read_module(assembled_module(code_, gpu().architecture));
    cudaLibrary_t library = nullptr;
    check(cudaLibraryLoadData(&library, code_.c_str(), nullptr, nullptr, 0, nullptr, nullptr, 0));
    library_.reset(library);
    check(cudaLibraryGetKernel(&entry(Phase::setup).kernel, library, "rngscope_setup"));
    check(cudaLibraryGetKernel(&entry(Phase::generate).kernel, library, "rngscope_generate"));
    memory::to_host(Backend::cuda, &signature_, global("rngscope_signature"), sizeof signature_);
  }

  ~CudaModule() override { cudaStreamSynchronize(gpu_stream()); }

  Signature signature() const override { return signature_; }
  int registers() const override { return attributes(entries_[std::size_t(Phase::generate)]).numRegs; }

  KernelMemory configure(const RunConfiguration& configuration) override {
    configuration_ = configuration;
    states_ = {Backend::cuda, configuration.state_bytes};
    words_ = {Backend::cuda, configuration.word_bytes / sizeof(unsigned)};
    init_log_ = {Backend::cuda, configuration.init_log_bytes / sizeof(InitCalls)};
    // Host memory that the GPU writes directly, so looking for a fault costs no copy.
    void* fault = nullptr;
    check(cudaHostAlloc(&fault, sizeof(Fault), cudaHostAllocMapped));
    fault_.reset(new (fault) Fault{});

    const KernelMemory ranges{{states_.data(), configuration.state_bytes},
                              {words_.data(), configuration.word_bytes},
                              {fault, sizeof(Fault)},
                              {init_log_.data(), configuration.init_log_bytes}};
    const InitProbe probe{init_log_.data(), configuration.scramble_seeds};
    set_global("rngscope_memory", &ranges, sizeof ranges);
    set_global("rngscope_init_probe", &probe, sizeof probe);
    if (configuration.parameter_count != 0)
      set_global("parameters", configuration.parameters.data(),
                 configuration.parameter_count * sizeof(std::uint32_t));
    // The driver loads a kernel when it is first asked about it, which must not count as the kernel's own
    // time.
    for (const Entry& each : entries_) attributes(each);
    return ranges;
  }

  void launch(Phase phase, const Launch& launch, const std::stop_token& stop) override {
    const auto [blocks, block] = configuration_.grid;
    // Each slice launches the whole grid, so that the kernel sees its usual indices, and the blocks
    // outside the slice return at once.
    const auto launch_blocks = [&](unsigned first, unsigned end) {
      if (stop.stop_requested()) throw Cancelled();
      Arguments arguments{
          launch,         states_.data(), words_.data(), fault_.get(),        configuration_.lowest,
          launch.threads, first,          end,           configuration_.timed};
      std::array<void*, 1> pointers{&arguments};
      check(cudaLaunchKernel(entry(phase).kernel, dim3(blocks.x, blocks.y, blocks.z),
                             dim3(block.x, block.y, block.z), pointers.data(), 0, gpu_stream()));
    };
    entry(phase).slicer.launch(volume(blocks), launch_work(phase, volume(block), launch.draws),
                               launch_blocks);
  }

 private:
  struct Entry {
    cudaKernel_t kernel = nullptr;
    LaunchSlicer slicer;
  };

  Entry& entry(Phase phase) { return entries_[std::size_t(phase)]; }

  static cudaFuncAttributes attributes(const Entry& of) {
    cudaFuncAttributes found{};
    check(cudaFuncGetAttributes(&found, of.kernel));
    return found;
  }

  void* global(const char* name) const {
    void* address = nullptr;
    check(cudaLibraryGetGlobal(&address, nullptr, library_.get(), name));
    return address;
  }

  void set_global(const char* name, const void* value, std::size_t bytes) const {
    memory::from_host(Backend::cuda, global(name), value, bytes);
  }

  std::string code_;  // The runtime may read it again when a kernel is first launched.
  std::unique_ptr<CUlib_st, decltype(&cudaLibraryUnload)> library_{nullptr, cudaLibraryUnload};
  std::array<Entry, 2> entries_;  // For each Phase.
  Signature signature_{};
  RunConfiguration configuration_;
  Buffer<std::byte> states_;
  Buffer<unsigned> words_;
  Buffer<InitCalls> init_log_;
  std::unique_ptr<Fault, decltype(&cudaFreeHost)> fault_{nullptr, cudaFreeHost};
};

}  // namespace

std::unique_ptr<Module> load_cuda_module(const Path& ptx_file, unsigned block_size) {
  return std::make_unique<CudaModule>(ptx_file, block_size);
}

}  // namespace rngscope
