#include "course/cost_meter.hpp"

#include <utility>

#include "base/digest.hpp"
#include "base/folders.hpp"
#include "base/text.hpp"
#include "engine/gpu.hpp"

namespace rngscope {
namespace {

std::vector<std::string> settings_flags(const Session& session) {
  const RunSettings& run = session.scene().run;
  std::vector<std::string> flags{"--backend",    flag_name(session.backend()),
                                 "--generator",  std::string(generator_names[std::size_t(run.generator)]),
                                 "--range",      std::to_string(run.range),
                                 "--dimensions", std::to_string(run.dimensions)};
  if (!run.promise.empty()) flags.insert(flags.end(), {"--promise", run.promise});
  for (const auto& [name, value] : run.parameters)
    flags.insert(flags.end(), {"--set", fmt::format("{}={}", name, value)});
  return flags;
}

}  // namespace

std::string CostMeter::key(const Session& session, const std::string& study) {
  std::string all = study + describe(session.backend());
  if (study != "sweep" && session.kernel().built_in) return all;
  for (const std::string& flag : settings_flags(session)) all += flag;
  return digest(all + session.kernel().text);
}

void CostMeter::start(const Session& session, const std::string& study) {
  cancel();
  current_ = &(readings_[key(session, study)] = {.started = true});
  const Kernel& kernel = session.kernel();
  std::vector<std::string> command = settings_flags(session);
  command.insert(command.begin(), {"bench", "--json", "--study", study});
  try {
    if (kernel.is_data) throw Error("a data file has no cost to measure; pick a kernel");
    std::string address = session.scene().kernel;
    if (session.document().edited()) {
      if (!own_headers(kernel).empty())
        throw Error("save the kernel first, so that its headers can be found");
      address =
          edited_copy_.emplace(cache_folder()).path() / (Path(kernel.name).stem().string() + " (edited).cu");
      write_file(address, kernel.text, false);
    }
    command.insert(command.end(), {"--", address});
  } catch (const Error& error) {
    current_->failure = error.what();
    return;
  }
  current_->measuring = true;
  command_ = std::make_unique<BackgroundCommand>(command, wake_window_);
}

void CostMeter::cancel() {
  if (!command_) return;
  disposal_.take(command_);
  current_->measuring = false;
}

bool CostMeter::update() {
  if (!command_) return false;
  const BackgroundCommand::Output output = command_->output();
  const std::size_t before = std::exchange(current_->rows, rows_from_json_lines(output.out)).size();
  if (!output.finished) return current_->rows.size() != before;
  if (current_->rows.empty() || current_->rows.back().progress < 1)
    current_->failure = split(trim(output.err), '\n').back();
  cancel();
  return true;
}

}  // namespace rngscope
