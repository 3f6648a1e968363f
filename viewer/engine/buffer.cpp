#include "engine/buffer.hpp"

#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <fstream>

#include "base/error.hpp"
#include "base/folders.hpp"
#include "base/text.hpp"
#include "engine/gpu.hpp"

namespace rngscope {
namespace {

// Half, which leaves room for the kernel beside it and for the rest of the desktop.
std::size_t host_limit() {
  auto bytes = static_cast<std::size_t>(sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE));
  if (std::size_t container = 0; std::ifstream("/sys/fs/cgroup/memory.max") >> container) {
    bytes = std::min(bytes, container);
  }
  return bytes / 2;
}

// Touching fresh memory costs more than most passes over it, and huge pages cut that several times.
void prefer_huge_pages(void* address, std::size_t bytes) {
  constexpr std::size_t huge_page = std::size_t{2} << 20;
  if (std::align(huge_page, huge_page, address, bytes) != nullptr)
    madvise(address, bytes / huge_page * huge_page, MADV_HUGEPAGE);
}

std::size_t gpu_limit(std::size_t released) {
  std::size_t free = 0;
  std::size_t total = 0;
  check(cudaMemGetInfo(&free, &total));
  return (free + released) / 10 * 9;
}

}  // namespace

void require_memory(Backend backend, std::size_t bytes, std::size_t released) {
  std::size_t limit = backend == Backend::cuda ? gpu_limit(released) : host_limit();
  if (const auto cap = parse_count(environment_or("RNGSCOPE_MAX_MEMORY", ""))) limit = std::min(limit, *cap);
  if (bytes <= limit) return;
  throw Error("this needs {} of {} memory, over the limit of {}; use fewer threads or draws",
              rounded_bytes(static_cast<double>(bytes)), backend == Backend::cuda ? "GPU" : "host",
              rounded_bytes(static_cast<double>(limit)));
}

namespace memory {

void Release::operator()(void* address) const noexcept {
  switch (from) {
    case From::heap: std::free(address); break;
    case From::gpu: cudaFree(address); break;
    case From::gpu_pool: cudaFreeAsync(address, gpu_stream()); break;
  }
}

Block allocate_zeroed(Backend backend, std::size_t bytes) {
  if (bytes == 0) return {};
  if (backend == Backend::cpu) {
    Block block(std::calloc(bytes, 1));
    if (!block) throw Error("out of memory while asking for {}", rounded_bytes(static_cast<double>(bytes)));
    prefer_huge_pages(block.get(), bytes);
    return block;
  }
  // cudaFree waits for the whole GPU, so what each frame makes comes from the pool.
  const bool pooled = gpu().has_memory_pools && bytes <= (16 << 20);
  void* address = nullptr;
  check(pooled ? cudaMallocAsync(&address, bytes, gpu_stream()) : cudaMalloc(&address, bytes));
  Block block(address, {pooled ? Release::From::gpu_pool : Release::From::gpu});
  fill(backend, address, 0, bytes);
  return block;
}

void fill(Backend backend, void* address, std::uint8_t byte, std::size_t bytes) {
  if (bytes == 0) return;
  if (backend == Backend::cuda) {
    check(cudaMemsetAsync(address, byte, bytes, gpu_stream()));
  } else {
    std::memset(address, byte, bytes);
  }
}

void to_host(Backend backend, void* host, const void* source, std::size_t bytes) {
  from_host(backend, host, source, bytes);
  synchronise(backend);
}

void from_host(Backend backend, void* destination, const void* host, std::size_t bytes) {
  if (bytes == 0) return;
  if (backend == Backend::cuda) {
    // Unified addressing gives the direction. Pageable memory is read before the call returns.
    check(cudaMemcpyAsync(destination, host, bytes, cudaMemcpyDefault, gpu_stream()));
  } else {
    std::memcpy(destination, host, bytes);
  }
}

}  // namespace memory
}  // namespace rngscope
