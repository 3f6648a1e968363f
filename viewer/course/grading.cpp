#include "course/grading.hpp"

#include <array>

#include "base/error.hpp"
#include "base/folders.hpp"
#include "base/text.hpp"
#include "engine/program.hpp"
#include "verdict/check.hpp"

namespace rngscope {
namespace {

std::vector<std::uint32_t> first_launches(const Program& program, RunSettings settings, std::uint32_t threads,
                                          std::uint32_t block) {
  constexpr std::uint32_t samples = 12288;
  settings.threads = threads;
  settings.block = block;
  settings.automatic = true;
  settings.draws = samples / threads;
  const auto sampler = start_sampler(program, settings);
  std::vector<std::uint32_t> words(std::size_t{2} * samples);
  for (const std::uint32_t start : {0U, samples}) {
    sampler->advance();
    sampler->finish();
    read_samples(sampler->samples(), 0, samples, words.data() + start);
  }
  return words;
}

Grade judge(const Exercise& exercise, const Kernel& kernel, const CheckOptions& options, Backend backend) {
  const RunSettings& settings = options.settings;
  const Program program(kernel, settings.generator, backend);
  const Signature signature = program.signature();
  const Distribution wanted = parse_distribution(exercise.promise, settings.range);
  const OutputType output = output_for(wanted);
  if (usual_distribution(output, settings.range) == wanted ? signature.output != output
                                                           : !can_hold(signature.output, wanted)) {
    return {"promise", fmt::format("The kernel promises {}.", name_of(signature.output)),
            fmt::format("Keep `out` as {}: that is the task.", name_of(output))};
  }
  if (exercise.max_state_bytes && signature.state_bytes > *exercise.max_state_bytes) {
    return {
        "state",
        fmt::format("The kernel keeps {} of state for each thread.", counted(signature.state_bytes, "byte")),
        fmt::format("The task allows {}.", counted(*exercise.max_state_bytes, "byte"))};
  }
  if (const Verdict verdict = check_source(program, options); verdict.flawed()) {
    const Finding& first = verdict.findings.front();
    return {first.id, first.summary, first.fix};
  }
  if (exercise.any_shape &&
      first_launches(program, settings, 1024, 256) != first_launches(program, settings, 192, 64)) {
    return {"shape", "With 192 threads the samples differ from those with 1,024.",
            "Make each sample depend on its position, draw * launch.threads + id, and not on its thread."};
  }
  return {};
}

}  // namespace

Grade grade_kernel(const Exercise& exercise, Kernel kernel, Backend backend,
                   const std::function<void(double)>& on_progress) {
  kernel.graded = true;
  for (const Scene& scene : exercise.cases) {
    RunSettings settings = scene.run;
    std::erase_if(settings.parameters,
                  [&](const auto& chosen) { return kernel.parameter(chosen.first) == nullptr; });
    settings.promise = exercise.promise;
    const auto report = [&](double done) {
      on_progress((static_cast<double>(&scene - exercise.cases.data()) + done) /
                  static_cast<double>(exercise.cases.size()));
    };
    Grade grade = judge(exercise, kernel, {.settings = settings, .on_progress = report}, backend);
    if (grade.passed()) continue;
    if (exercise.promise == "integers")
      grade.seen += fmt::format(" The range was {}.", with_commas(settings.range));
    if (const auto message = exercise.messages.find(grade.failed_on); message != exercise.messages.end())
      grade.advice = message->second;
    return grade;
  }
  return {};
}

Path exercise_copy(const Lesson& lesson) {
  Path copy = data_folder() / "exercises" / lesson.id / "exercise.cu";
  if (std::filesystem::exists(copy)) return copy;
  const Kernel original = load_kernel(lesson.exercise_file());
  std::map<Path, std::string> files = own_headers(original);
  files[original.file] = original.text;
  for (const auto& [file, text] : files) {
    const Path relative = file.lexically_relative(original.file.parent_path());
    if (relative.empty() || *relative.begin() == "..") continue;
    std::filesystem::create_directories((copy.parent_path() / relative).parent_path());
    write_file(copy.parent_path() / relative, text);
  }
  return copy;
}

}  // namespace rngscope
