#include "base/shared_memory.hpp"

#include <sys/mman.h>

namespace rngscope {
namespace {

[[noreturn]] void fail() {
  throw Error("cannot share memory with another process: {}", std::strerror(errno));
}

}  // namespace

Descriptor memory_file(std::size_t bytes) {
  Descriptor file(memfd_create("rngscope", MFD_CLOEXEC));
  resize_memory_file(file, bytes);
  return file;
}

void resize_memory_file(const Descriptor& file, std::size_t bytes) {
  if (ftruncate(file.number(), static_cast<off_t>(bytes)) != 0) fail();
}

void Unmap::operator()(void* address) const noexcept { munmap(address, bytes); }

void* map_bytes(int descriptor, std::size_t bytes) {
  void* const address = mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_SHARED, descriptor, 0);
  if (address == MAP_FAILED) fail();
  return address;
}

}  // namespace rngscope
