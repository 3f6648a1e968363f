#include <array>

#include "engine/buffer.hpp"
#include "engine/gpu.hpp"
#include "engine/module.hpp"

namespace rngscope {
namespace {

class CudaModule final : public Module {
 public:
  explicit CudaModule(const Path& file) {
    gpu();
    cudaLibrary_t library = nullptr;
    ptx_ = read_module(file);
    check(cudaLibraryLoadData(&library, ptx_.c_str(), nullptr, nullptr, 0, nullptr, nullptr, 0));
    library_.reset(library);
    check(cudaLibraryGetKernel(&setup_, library, "rngscope_setup"));
    check(cudaLibraryGetKernel(&generate_, library, "rngscope_generate"));
    memory::to_host(Backend::cuda, &signature_, global("rngscope_signature"), sizeof signature_);

    // Host memory that the GPU writes directly, so looking for a fault costs no copy.
    void* fault = nullptr;
    check(cudaHostAlloc(&fault, sizeof(Fault), cudaHostAllocMapped));
    fault_.reset(new (fault) Fault{});
  }

  ~CudaModule() override { cudaStreamSynchronize(gpu_stream()); }

  Signature signature() const override { return signature_; }
  Fault& fault() override { return *fault_; }

  int registers() const override {
    cudaFuncAttributes attributes{};
    check(cudaFuncGetAttributes(&attributes, generate_));
    return attributes.numRegs;
  }

  void set_parameters(std::span<const std::uint32_t> words) override {
    if (!words.empty())
      memory::from_host(Backend::cuda, global("parameters"), words.data(), words.size_bytes());
  }

  void set_memory(const KernelMemory& ranges) override {
    memory::from_host(Backend::cuda, global("rngscope_memory"), &ranges, sizeof ranges);
  }

  void launch(Phase phase, const Arguments& arguments, Grid grid, const std::stop_token& stop) override {
    if (stop.stop_requested()) throw Cancelled();
    Arguments copy = arguments;
    std::array<void*, 1> pointers{&copy};
    check(cudaLaunchKernel(phase == Phase::setup ? setup_ : generate_, grid.blocks, grid.block_size,
                           pointers.data(), 0, gpu_stream()));
  }

 private:
  void* global(const char* name) const {
    void* address = nullptr;
    check(cudaLibraryGetGlobal(&address, nullptr, library_.get(), name));
    return address;
  }

  std::string ptx_;  // The runtime may read it again when a kernel is first launched.
  std::unique_ptr<CUlib_st, decltype(&cudaLibraryUnload)> library_{nullptr, cudaLibraryUnload};
  std::unique_ptr<Fault, decltype(&cudaFreeHost)> fault_{nullptr, cudaFreeHost};
  cudaKernel_t setup_ = nullptr;
  cudaKernel_t generate_ = nullptr;
  Signature signature_{};
};

}  // namespace

std::unique_ptr<Module> load_cuda_module(const Path& file) { return std::make_unique<CudaModule>(file); }

}  // namespace rngscope
