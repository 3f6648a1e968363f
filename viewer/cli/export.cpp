#include "cli/commands.hpp"
#include "engine/program.hpp"
#include "scene/export_program.hpp"

namespace rngscope {

int run_export(const Invocation& invocation) {
  const Subject subject = read_subject(invocation);
  const Path file = invocation.value("output");
  require_safe_to_run(invocation, subject);
  const Program program(subject.kernel, subject.scene.run.generator, choose_backend(invocation.backend()));
  write_file(file, export_program(subject.kernel, subject.scene, program.signature()));
  return 0;
}

}  // namespace rngscope
