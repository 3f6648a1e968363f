#pragma once

#include <map>
#include <string>

#include "engine/kernel.hpp"

namespace rngscope {

// The names that a kernel and its own headers use, outside comments and strings. A member counts with
// its owner too, as "threadIdx.y", and a name with no member after it as "threadIdx.*".
class KernelWords {
 public:
  explicit KernelWords(const Kernel& kernel);

  bool contains(const std::string& name) const { return lines_.contains(name); }

  // Where the kernel's own file first uses the name, or 0.
  int line_of(const std::string& name) const;

 private:
  void read(std::string_view text, bool own_file);

  std::map<std::string, int> lines_;
};

// The most dimensions of a grid whose indices the kernel reads, and the line that shows it.
struct GridUse {
  unsigned dimensions = 1;
  int line = 0;
  std::string name;  // "threadIdx.y"
};
GridUse grid_use(const KernelWords& words);

}  // namespace rngscope
