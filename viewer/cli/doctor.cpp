#include <fmt/format.h>

#include "base/folders.hpp"
#include "base/text.hpp"
#include "cli/commands.hpp"
#include "display/context.hpp"
#include "engine/program.hpp"
#include "engine/toolchain.hpp"

namespace rngscope {

int run_doctor(const Invocation& invocation) {
  const auto line = [&](std::string_view topic, std::string_view text) {
    invocation.print(fmt::format("{:15}{}\n", topic, text));
  };
  const auto attempt = [&](std::string_view topic, const auto& find_out) {
    try {
      find_out();
    } catch (const std::exception& error) {
      line(topic, fmt::format("none: {}", error.what()));
    }
  };
  const Backend backend = choose_backend(invocation.backend());
  const DisplayChoice display = invocation.display();
  const auto& [card, driver, obstacle] = find_gpu();
  line("GPU",
       card ? fmt::format("{}, compute capability {}.{}, {}", card->name, card->architecture / 10,
                          card->architecture % 10, rounded_bytes(static_cast<double>(card->memory_bytes)))
            : "none: " + obstacle);
  line("Driver", fmt::format("{}; built with CUDA {}.{}", driver.empty() ? "none" : "supports " + driver,
                             CUDART_VERSION / 1000, CUDART_VERSION % 1000 / 10));
  line("Kernels run on", describe(backend));

  attempt("Window", [&] {
    const Window window({640, 400}, false);
    line("Window", describe_gl());
    attempt("Display path", [&] {
      const ChosenPath chosen = choose_display_path(backend, display);
      line("Display path",
           describe(chosen.path) + (chosen.reason.empty() ? "" : ", because " + chosen.reason));
    });
  });
  attempt("Render", [&] {
    const HeadlessContext context;
    line("Render", describe_gl());
  });
  attempt("Compiler", [&] {
    const std::string trial = "__global__ void generate(Bits out, Launch launch) {}";
    const Program program(parse_kernel("trial.cu", {}, trial), {}, backend);
    line("Compiler", backend == Backend::cuda ? "NVRTC" : toolchain().compiler);
  });
  line("Resources", resource_folder().string());
  line("Saved state", state_folder().string());
  line("Cache", cache_folder().string());
  return 0;
}

}  // namespace rngscope
