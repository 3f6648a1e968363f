#pragma once

#include <memory>
#include <vector>

#include "analysis/figure.hpp"
#include "scene/scene.hpp"
#include "verdict/verdict.hpp"

namespace rngscope {

// A scene's pictures once it has run to its end.
std::vector<std::shared_ptr<const Figure>> final_figures(const Scene& scene, Backend backend);

// The default check of a scene's kernel, with no part cut short by the clock.
Verdict scene_verdict(const Scene& scene, Backend backend);

}  // namespace rngscope
