#include "display/display_path.hpp"

#include <glad/glad.h>

#include <cuda_gl_interop.h>

#include <array>
#include <filesystem>

#include "base/error.hpp"
#include "display/context.hpp"
#include "display/layers.hpp"
#include "engine/gpu.hpp"

namespace rngscope {
namespace {

constexpr std::string_view wsl_gpu_device = "/dev/dxg";

// No capability flag can be trusted (WSL2, hybrid laptops, remote X), so this sends one real figure.
std::string interop_obstacle() {
  unsigned count = 0;
  std::array<int, 8> devices{};
  if (cudaGLGetDevices(&count, devices.data(), devices.size(), cudaGLDeviceListAll) != cudaSuccess ||
      count == 0 || devices[0] != 0) {
    cudaGetLastError();
    if (std::filesystem::exists(wsl_gpu_device))
      return "WSL2 does not share OpenGL objects with CUDA; nothing needs to be set";
    return fmt::format(
        "OpenGL runs on {}, not on the CUDA device; on a laptop with two GPUs, set "
        "__NV_PRIME_RENDER_OFFLOAD=1 __GLX_VENDOR_LIBRARY_NAME=nvidia",
        describe_gl());
  }
  try {
    Figure trial;
    trial.raster.width = trial.raster.height = 1;
    trial.raster.shades = {Backend::cuda, 1};
    trial.points = {Backend::cuda, 1};
    Layers layers;
    Uploader(DisplayPath::interop).upload({{{&trial, &layers}}});
    return {};
  } catch (const Error& error) {
    return fmt::format("the driver does not share OpenGL objects with CUDA ({})", error.what());
  }
}

}  // namespace

ChosenPath choose_display_path(Backend backend, DisplayChoice choice) {
  if (backend == Backend::cpu) {
    if (choice == DisplayChoice::automatic) return {};
    throw Error("--display needs the CUDA back end{}", find_gpu().gpu ? "" : ": " + find_gpu().obstacle);
  }
  if (choice == DisplayChoice::copy) return {DisplayPath::copy, "--display copy asked for it"};
  std::string obstacle = interop_obstacle();
  if (obstacle.empty()) return {DisplayPath::interop, {}};
  if (choice == DisplayChoice::interop) throw Error("interop does not work here: {}", obstacle);
  return {DisplayPath::copy, std::move(obstacle)};
}

std::string describe(DisplayPath path) {
  constexpr std::array names{"CUDA-OpenGL interop", "CUDA with a copy", "CPU"};
  return names[std::size_t(path)];
}

}  // namespace rngscope
