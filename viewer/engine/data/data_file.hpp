#pragma once

#include <map>

#include "engine/data/file_bytes.hpp"
#include "engine/data/number_array.hpp"
#include "engine/kernel.hpp"

namespace rngscope {

// Whether a file holds numbers, and not a kernel. Where its name does not say, its contents do.
bool holds_data(const Path& file);

// Stands in for a kernel. Its parameters say how the file is read, and depend on the file's format.
Kernel describe_data(const Path& file);

struct DataFile {
  std::shared_ptr<const FileBytes> bytes;
  NumberArray array;
};

// The numbers, read as the chosen parameters say. Text is slow to read, so the latest file is remembered.
std::shared_ptr<const DataFile> read_data_file(const Kernel& data,
                                               const std::map<std::string, std::string>& chosen);

std::string chosen_or_auto(const std::map<std::string, std::string>& chosen, const std::string& name);

}  // namespace rngscope
