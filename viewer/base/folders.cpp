#include "base/folders.hpp"

#include <algorithm>
#include <array>
#include <cstdlib>

namespace rngscope {
namespace {

Path xdg_folder(const char* variable, std::string_view under_home) {
  const Path chosen = environment_or(variable, "");
  return (chosen.is_absolute() ? chosen : Path(environment_or("HOME", "/tmp")) / under_home) / "rngscope";
}

}  // namespace

std::string environment_or(const char* variable, std::string_view otherwise) {
  const char* const value = std::getenv(variable);
  return std::string(value != nullptr && *value != '\0' ? value : otherwise);
}

Path own_executable() {
  static const Path executable = std::filesystem::read_symlink("/proc/self/exe");
  return executable;
}

Path resource_folder() {
  return environment_or("RNGSCOPE_RESOURCES",
                        (own_executable().parent_path().parent_path() / "share/rngscope").string());
}

bool is_shipped(const Path& file) {
  std::error_code missing;
  const Path real = std::filesystem::weakly_canonical(file, missing);
  return std::ranges::any_of(std::array{"kernels", "lessons", "assets"}, [&](const char* name) {
    const Path folder = std::filesystem::weakly_canonical(resource_folder() / name, missing);
    return std::ranges::mismatch(folder, real).in1 == folder.end();
  });
}

Path cache_folder() { return xdg_folder("XDG_CACHE_HOME", ".cache"); }
Path data_folder() { return xdg_folder("XDG_DATA_HOME", ".local/share"); }
Path state_folder() { return xdg_folder("XDG_STATE_HOME", ".local/state"); }

}  // namespace rngscope
