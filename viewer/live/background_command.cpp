#include "live/background_command.hpp"

#include <array>
#include <reproc++/reproc.hpp>

#include "base/folders.hpp"
#include "base/parallel.hpp"

namespace rngscope {

BackgroundCommand::BackgroundCommand(std::vector<std::string> arguments, std::function<void()> wake_window)
    : wake_window_(std::move(wake_window)),
      thread_(
          [this, arguments = std::move(arguments)](const std::stop_token& stop) { run(arguments, stop); }) {}

BackgroundCommand::Output BackgroundCommand::output() const {
  const std::scoped_lock lock(mutex_);
  return output_;
}

void BackgroundCommand::run(std::vector<std::string> command, const std::stop_token& stop) {
  yield_to_the_window();  // The command inherits it.
  command.insert(command.begin(), own_executable());
  reproc::options options;
  options.redirect.in.type = reproc::redirect::discard;
  options.redirect.err.type = reproc::redirect::pipe;
  options.stop.first = {reproc::stop::kill, reproc::infinite};
  reproc::process process;
  const std::error_code failed = process.start(command, options);
  {
    // NOLINTNEXTLINE(bugprone-unused-return-value): a process that is not running needs no killing.
    const std::stop_callback end_it(stop, [&] { process.kill(); });
    while (!failed && !stop.stop_requested()) {
      const auto [events, closed] = process.poll(reproc::event::out | reproc::event::err);
      if (closed) break;
      const bool from_out = (events & reproc::event::out) != 0;
      std::array<std::uint8_t, 4096> bytes{};
      const auto [count, ended] =
          process.read(from_out ? reproc::stream::out : reproc::stream::err, bytes.data(), bytes.size());
      if (ended) continue;
      const std::scoped_lock lock(mutex_);
      (from_out ? output_.out : output_.err)
          .append(bytes.begin(), bytes.begin() + static_cast<std::ptrdiff_t>(count));
      wake_window_();
    }
  }
  const std::scoped_lock lock(mutex_);
  if (failed) output_.err = failed.message();
  output_.finished = true;
  wake_window_();
}

}  // namespace rngscope
