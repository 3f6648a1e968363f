#include "course/scene_run.hpp"

#include "analysis/experiment.hpp"
#include "verdict/check.hpp"

namespace rngscope {

std::vector<std::shared_ptr<const Figure>> final_figures(const Scene& scene, Backend backend) {
  const auto source = open_source(load_kernel(scene.kernel), scene.run, backend);
  Experiment experiment(*source, scene);
  experiment.run_to_end();
  std::vector<std::shared_ptr<const Figure>> figures;
  figures.reserve(scene.pictures.size());
  for (std::size_t at = 0; at < scene.pictures.size(); ++at)
    figures.push_back(std::make_shared<const Figure>(experiment.figure(at)));
  return figures;
}

Verdict scene_verdict(const Scene& scene, Backend backend) {
  return check_source(*open_source(load_kernel(scene.kernel), scene.run, backend), {.settings = scene.run});
}

}  // namespace rngscope
