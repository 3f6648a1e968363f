// Numbers that another program made, as a source of samples.
#pragma once

#include <memory>

#include "engine/data/data_file.hpp"
#include "engine/source.hpp"

namespace rngscope {

struct DataShape {
  std::uint64_t launches = 1;
  std::uint32_t draws = 1;
  std::uint32_t threads = 1;
};

DataShape data_shape(const Kernel& data, const RunSettings& settings);

// Throws a DataQuestion if the promise is neither given nor plain from the numbers.
std::unique_ptr<Source> open_data(const Kernel& data, const RunSettings& settings);

}  // namespace rngscope
