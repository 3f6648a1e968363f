#include <algorithm>

#include "analysis/experiment.hpp"
#include "base/error.hpp"
#include "cli/commands.hpp"
#include "display/context.hpp"

#include "scene/scene_file.hpp"
#include "ui/figure_png.hpp"

namespace rngscope {

int run_render(const Invocation& invocation) {
  Subject subject = read_subject(invocation);
  Scene& scene = subject.scene;
  const Path file = invocation.value("output");
  const bool as_png = ending_of(file) == ".png";
  if (!as_png && ending_of(file) != ".csv")
    throw Error("render writes a .png or a .csv file, not {}", file.string());
  if (invocation.has("launches") && scene.launches == 0) throw Error("render needs --launches of 1 or more");
  scene.launches = std::max<std::uint64_t>(scene.launches, 1);
  require_safe_to_run(invocation, subject);

  OutputFile output(file);
  const Backend backend = choose_backend(invocation.backend());
  const auto source = open_source(subject.kernel, scene.run, backend);
  Experiment experiment(*source, scene);
  experiment.run_to_end();
  if (!experiment.caveat().empty()) fmt::print(stderr, "note: {}\n", experiment.caveat());
  const auto figure = std::make_shared<const Figure>(experiment.figure(0));
  if (as_png) {
    const HeadlessContext context;
    output.write(figure_png(figure, describe_run(subject.kernel, scene),
                            choose_display_path(backend, invocation.display()).path));
  } else {
    output.write(to_csv(*figure));
  }
  output.commit();
  invocation.print(figure->caption + "\n");
  return 0;
}

}  // namespace rngscope
