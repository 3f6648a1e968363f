#include "engine/gpu.hpp"

#include <unistd.h>

#include <algorithm>
#include <cstdlib>

#include "base/error.hpp"
#include "base/folders.hpp"
#include "base/parallel.hpp"
#include "base/text.hpp"

namespace rngscope {
namespace {

constexpr int oldest_architecture = CUDART_VERSION >= 13000 ? 75 : 50;
constexpr int oldest_driver = CUDART_VERSION >= 13000 ? 580 : 525;

// The pool hands out the small buffers that each frame makes; without this it returns them to the
// system at every synchronisation.
void keep_pooled_memory() {
  cudaMemPool_t pool = nullptr;
  std::uint64_t kept_bytes = 128 << 20;
  check(cudaDeviceGetDefaultMemPool(&pool, 0));
  check(cudaMemPoolSetAttribute(pool, cudaMemPoolAttrReleaseThreshold, &kept_bytes));
}

Gpu open_gpu() {
  cudaDeviceProp properties{};
  check(cudaGetDeviceProperties(&properties, 0));
  Gpu found{.name = properties.name,
            .architecture = properties.major * 10 + properties.minor,
            .multiprocessors = properties.multiProcessorCount,
            .shared_bytes = properties.sharedMemPerBlockOptin,
            .memory_bytes = properties.totalGlobalMem,
            .has_memory_pools = properties.memoryPoolsSupported != 0};
  int driver = 0;
  check(cudaDriverGetVersion(&driver));
  found.reads_our_ptx = driver >= CUDART_VERSION && environment_or("RNGSCOPE_PTXAS", "").empty();
  if (found.architecture < oldest_architecture) {
    throw Error("the {} is too old for CUDA {}; ./run builds with an older CUDA for it", found.name,
                CUDART_VERSION / 1000);
  }
  if (const auto cap = parse_count(environment_or("RNGSCOPE_MAX_SHARED", ""))) {
    found.shared_bytes = std::clamp<std::size_t>(*cap, 16384, found.shared_bytes);
  }
  if (const cudaError_t status = cudaSetDevice(0); status != cudaSuccess) {
    throw Error("the {} cannot be used ({}); close other programs that hold it", found.name,
                cudaGetErrorString(status));
  }
  if (found.has_memory_pools) keep_pooled_memory();
  return found;
}

GpuSearch search() {
  std::error_code optional;
  std::filesystem::create_directories(cache_folder() / "driver", optional);

  GpuSearch result;
  int version = 0;
  int count = 0;
  cudaDriverGetVersion(&version);
  if (version != 0) result.driver = fmt::format("CUDA {}.{}", version / 1000, version % 1000 / 10);
  const cudaError_t status = cudaGetDeviceCount(&count);
  if (version == 0) {
    result.obstacle = "no NVIDIA driver is installed; with an NVIDIA card, install its driver";
  } else if (status == cudaErrorInsufficientDriver) {
    result.obstacle = fmt::format("the NVIDIA driver supports only {}; update it to {} or later",
                                  result.driver, oldest_driver);
  } else if (status != cudaSuccess) {
    result.obstacle = fmt::format("{}; see nvidia-smi and CUDA_VISIBLE_DEVICES", cudaGetErrorString(status));
  } else {
    try {
      result.gpu = open_gpu();
    } catch (const Error& error) {
      result.obstacle = error.what();
    }
  }
  return result;
}

class GpuEvent {
 public:
  GpuEvent() {
    check(cudaEventCreate(&event_));
    check(cudaEventRecord(event_, gpu_stream()));
  }
  GpuEvent(const GpuEvent&) = delete;
  GpuEvent& operator=(const GpuEvent&) = delete;
  ~GpuEvent() { cudaEventDestroy(event_); }

  double seconds_after(const GpuEvent& earlier) const {
    float milliseconds = 0;
    check(cudaEventSynchronize(event_));
    check(cudaEventElapsedTime(&milliseconds, earlier.event_, event_));
    return milliseconds / 1000.0;
  }

 private:
  cudaEvent_t event_ = nullptr;
};

}  // namespace

void prepare_gpu_environment() {
  setenv("CUDA_CACHE_PATH", (cache_folder() / "driver").c_str(), 0);
  // Sampling uses few streams, and each connection adds to the time that CUDA takes to start.
  setenv("CUDA_DEVICE_MAX_CONNECTIONS", "4", 0);
}

const GpuSearch& find_gpu() {
  static const GpuSearch result = search();
  return result;
}

const Gpu& gpu() {
  const GpuSearch& result = find_gpu();
  if (!result.gpu) throw Error("CUDA is not available: {}", result.obstacle);
  return *result.gpu;
}

void warm_up_driver() {
  if (!find_gpu().gpu) return;

  // A name of its own keeps it out of the driver's cache.
  const std::string name = fmt::format("warm_up_{}", getpid());
  const std::string ptx =
      fmt::format(".version 7.0\n.target sm_75\n.address_size 64\n.visible .entry {}() {{ ret; }}\n", name);
  cudaLibrary_t library = nullptr;
  cudaKernel_t kernel = nullptr;
  cudaFuncAttributes attributes{};
  if (cudaLibraryLoadData(&library, ptx.c_str(), nullptr, nullptr, 0, nullptr, nullptr, 0) != cudaSuccess)
    return;
  if (cudaLibraryGetKernel(&kernel, library, name.c_str()) == cudaSuccess)
    cudaFuncGetAttributes(&attributes, kernel);
  cudaLibraryUnload(library);
}

void release_gpu_stacks() {
  if (cudaDeviceSetLimit(cudaLimitStackSize, 0) != cudaSuccess) cudaGetLastError();
}

Backend choose_backend(BackendChoice choice) {
  if (choice == BackendChoice::cpu) return Backend::cpu;
  if (choice == BackendChoice::cuda) gpu();
  return find_gpu().gpu ? Backend::cuda : Backend::cpu;
}

std::string describe(Backend backend) {
  return backend == Backend::cuda ? gpu().name : "CPU, " + counted(cpu_cores(), "core");
}

cudaStream_t& gpu_stream() {
  thread_local cudaStream_t stream = cudaStreamPerThread;
  return stream;
}

void check(cudaError_t status, std::source_location where) {
  if (status == cudaSuccess) return;
  cudaGetLastError();
  switch (status) {
    case cudaErrorIllegalAddress:
    case cudaErrorMisalignedAddress:
    case cudaErrorInvalidAddressSpace:
    case cudaErrorIllegalInstruction:
    case cudaErrorHardwareStackError:
    case cudaErrorInvalidPc:
      throw Error(
          "the kernel crashed on the GPU: it used a wild pointer or too much stack; "
          "the CPU back end can name the line");
    case cudaErrorLaunchTimeout:
      throw Error(
          "the system stopped a launch that held the display's GPU for too long; use fewer draws, or "
          "--backend cpu");
    case cudaErrorMemoryAllocation:
      throw Error("the GPU is out of memory; close other programs, or use fewer threads or draws");
    default:
      throw Error("CUDA failed: {} ({}:{}); --backend cpu avoids the GPU", cudaGetErrorString(status),
                  Path(where.file_name()).filename().string(), where.line());
  }
}

double gpu_seconds(const std::function<void()>& queue_work, const std::function<void()>& wait) {
  const GpuEvent before;
  queue_work();
  const GpuEvent after;
  wait();
  return after.seconds_after(before);
}

void synchronise(Backend backend) {
  if (backend == Backend::cuda) check(cudaStreamSynchronize(gpu_stream()));
}

}  // namespace rngscope
