#include "engine/source.hpp"

#include "engine/buffer.hpp"
#include "engine/data/data_source.hpp"
#include "engine/program.hpp"

namespace rngscope {

std::unique_ptr<Source> open_source(const Kernel& kernel, const RunSettings& settings, Backend backend) {
  if (kernel.is_data) return open_data(kernel, settings);
  return std::make_unique<Program>(kernel, settings.generator, backend);
}

std::unique_ptr<Sampler> open_sampler(const Source& source, const RunSettings& settings,
                                      std::stop_token stop) {
  require_launchable(settings);
  require_memory(source.backend(), source.bytes_needed(settings));
  return source.open(settings, std::move(stop));
}

std::unique_ptr<Sampler> start_sampler(const Source& source, const RunSettings& settings,
                                       std::stop_token stop) {
  auto sampler = open_sampler(source, settings, std::move(stop));
  sampler->start(settings.seed);
  return sampler;
}

}  // namespace rngscope
