#pragma once

#include <cstddef>
#include <memory>

#include "base/descriptor.hpp"

namespace rngscope {

// A file in memory, with no name, that a child process can be given.
Descriptor memory_file(std::size_t bytes);
void resize_memory_file(const Descriptor& file, std::size_t bytes);

struct Unmap {
  std::size_t bytes = 0;
  void operator()(void* address) const noexcept;
};
template <class T>
using Mapping = std::unique_ptr<T, Unmap>;

void* map_bytes(int descriptor, std::size_t bytes);

// Pages cost nothing until they are touched.
template <class T>
Mapping<T> map_shared(int descriptor, std::size_t bytes = sizeof(T)) {
  return {static_cast<T*>(map_bytes(descriptor, bytes)), {bytes}};
}

}  // namespace rngscope
