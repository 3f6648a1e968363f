#include <algorithm>
#include <atomic>
#include <chrono>
#include <condition_variable>
#include <mutex>
#include <thread>
#include <utility>

#include "analysis/experiment.hpp"
#include "base/parallel.hpp"
#include "engine/module.hpp"
#include "live/failure.hpp"
#include "live/live_check.hpp"
#include "live/runner.hpp"

namespace rngscope {
namespace {

using Clock = std::chrono::steady_clock;
using Seconds = std::chrono::duration<double>;

// Fresh static sixty times a second hides patterns and tires the eyes.
constexpr Seconds image_period(0.5);

bool read_alike(const RunSettings& a, const RunSettings& b) {
  return a.parameters == b.parameters && a.promise == b.promise && a.range == b.range;
}

bool same_program(const Request& a, const Request& b) {
  return a.kernel.text == b.kernel.text && a.kernel.file == b.kernel.file && a.backend == b.backend &&
         a.scene.run.generator == b.scene.run.generator && a.resets == b.resets &&
         (!a.kernel.is_data || read_alike(a.scene.run, b.scene.run));
}

// The check picks its own shapes, so changing the scene's does not start it again.
CheckOptions check_options(const Request& request) {
  CheckOptions options{.settings = request.scene.run, .with_preview = true};
  if (!request.kernel.is_data) options.settings.threads = options.settings.draws = 0;
  return options;
}

class LocalRunner final : public Runner {
 public:
  explicit LocalRunner(Listener listener) : listener_(std::move(listener)), thread_([this] { serve(); }) {}

  ~LocalRunner() override {
    {
      const std::scoped_lock lock(mutex_);
      closing_ = true;
      cancel_.request_stop();
    }
    wake_.notify_one();
    thread_.join();
  }

  void submit(const Request& request) override {
    {
      const std::scoped_lock lock(mutex_);
      pending_ = request;
      // Frames may finish, so that a refused setting leaves the tallies as they were.
      const bool replaces = !same_program(request, current_) || request.scene.run != current_.scene.run;
      if (replaces && long_work_) cancel_.request_stop();
    }
    wake_.notify_one();
  }

 private:
  void serve() {
    yield_to_the_window();
    for (std::optional<Request> request; next_job(request);) {
      try {
        if (request) apply(*request);
        if (experiment_ && (request || active())) run_slice(request.has_value());
        if (request) judge(*request);
        if (take_verdict()) listener_(results_);
      } catch (const Cancelled&) {
        experiment_.reset();
      } catch (const std::exception& error) {
        results_.busy.clear();
        results_.failure = describe_failure(error, current_.backend);
        if (results_.failure->lost_gpu) results_.figures.clear();  // They were in its memory.
        if (!results_.failure->diagnostics.empty()) {
          experiment_.reset();
          forget_verdict();
        }
        listener_(results_);
      }
    }
    experiment_.reset();
  }

  bool active() const { return experiment_ && current_.running && !results_.failure && !experiment_->done(); }

  // Sleeps until there is a request or a slice is due. False when it is time to close.
  bool next_job(std::optional<Request>& request) {
    std::unique_lock lock(mutex_);
    const bool slow = Clock::now() - slice_start_ > Seconds(0.2);
    long_work_ = false;
    const auto woken = [&] { return closing_ || pending_ || verdict_waits_; };
    if (!active()) {
      wake_.wait(lock, woken);
    } else if (current_.scene.speed != 0) {
      wake_.wait_until(
          lock, slice_start_ + std::max(frame(), Seconds(1.0 / static_cast<double>(current_.scene.speed))),
          woken);
    }
    if (closing_) return false;
    verdict_waits_ = false;
    if (cancel_.stop_requested()) {
      experiment_.reset();
      cancel_ = {};
    }
    request = std::exchange(pending_, std::nullopt);
    if (request) {
      steps_due_ =
          request->steps > current_.steps && current_.revision != 0 ? request->steps - current_.steps : 0;
      current_ = *request;
    }
    long_work_ = slow && !request;
    return true;
  }

  void announce(std::string activity) {
    results_.busy = std::move(activity);
    listener_(results_);
  }

  void apply(const Request& request) {
    results_.revision = request.revision;
    results_.failure.reset();
    results_.samples_per_second = 0;
    const bool reusable = program_ && same_program(request, compiled_for_);
    if (reusable && experiment_ && experiment_->adopt(request.scene)) return;

    if (!reusable || check_options(request).settings != judging_.settings) forget_verdict();
    announce(reusable ? "Setting up" : "Compiling");
    auto program = reusable ? program_ : open_source(request.kernel, request.scene.run, request.backend);
    Experiment::require_room(*program, request.scene, experiment_ ? experiment_->bytes() : 0);
    experiment_.reset();
    long_work_ = true;
    program_ = std::move(program);
    compiled_for_ = request;
    if (!reusable) announce("Setting up");
    batch_ = 1;
    experiment_ = std::make_unique<Experiment>(*program_, request.scene, cancel_.get_token());
  }

  void forget_verdict() {
    check_.stop();
    checking_ = false;
    results_.verdict.reset();
    results_.check_progress = 0;
    results_.verdict_failure.clear();
  }

  // Called after the first pictures, so that the check does not hold them up.
  void judge(const Request& request) {
    if (!request.judged) forget_verdict();
    if (!request.judged || !experiment_ || std::exchange(checking_, true)) return;
    judging_ = check_options(request);
    check_.start(program_, judging_);
  }

  bool take_verdict() {
    auto news = check_.take();
    if (!news) return false;
    if (news->verdict) results_.verdict = std::move(news->verdict);
    results_.check_progress = news->progress;
    results_.verdict_failure = std::move(news->failure);
    return true;
  }

  // The CPU leaves more time between frames, since it may have to draw them too.
  Seconds frame() const { return Seconds(current_.backend == Backend::cuda ? 1.0 / 60 : 1.0 / 30); }

  void run_slice(bool after_request) {
    const Clock::time_point start = Clock::now();
    const std::uint64_t before = experiment_->samples();
    const std::uint64_t speed = current_.scene.speed;
    const Seconds since_last = after_request ? Seconds(0) : start - slice_start_;
    slice_start_ = start;
    if (after_request) {
      // Fresh pictures never stay empty, even when paused.
      const std::uint64_t steps = before == 0 && !current_.running ? 1 : steps_due_;
      for (std::uint64_t step = 0; step < steps; ++step)
        experiment_->step(speed == 0 ? max_launch_samples : speed);
      if (experiment_->samples() == 0) experiment_->step(speed == 0 ? max_launch_samples : 1 + speed / 30);
      owed_ = 0;
    } else {
      owed_ = speed == 0 ? 1e18
                         : std::min(owed_ + since_last.count() * static_cast<double>(speed),
                                    static_cast<double>(speed) + 1);
      sample_until(start + frame());
    }
    experiment_->finish();
    publish(after_request);

    const double elapsed = (speed == 0 ? Seconds(Clock::now() - start) : since_last).count();
    if (after_request) return;
    const double rate = static_cast<double>(experiment_->samples() - before) / elapsed;
    double& shown = results_.samples_per_second;
    shown = shown == 0 ? rate : shown + (rate - shown) * std::min(1.0, 2 * elapsed);
  }

  // Launches go to a GPU in batches, sized so that waiting for one costs little and ends soon.
  void sample_until(std::chrono::time_point<Clock, Seconds> deadline) {
    while (owed_ >= 1 && !experiment_->done() && Clock::now() < deadline) {
      const Clock::time_point start = Clock::now();
      for (unsigned launch = 0; launch < batch_ && owed_ >= 1; ++launch) {
        const std::uint64_t before = experiment_->samples();
        experiment_->step(static_cast<std::uint64_t>(owed_));
        owed_ -= static_cast<double>(experiment_->samples() - before);
      }
      experiment_->finish();
      const Seconds took = Clock::now() - start;
      batch_ = took < frame() / 4     ? std::min(batch_ * 2, 256U)
               : took > frame() * 0.6 ? std::max(batch_ / 2, 1U)
                                      : batch_;
    }
  }

  void publish(bool all_pictures) {
    const Scene& scene = experiment_->scene();
    const bool images_due = all_pictures || experiment_->done() ||
                            (scene.speed != 0 && !experiment_->fills_images_quickly()) ||
                            Clock::now() - images_at_ > image_period;
    if (images_due) images_at_ = Clock::now();
    results_.figures.resize(scene.pictures.size());
    for (std::size_t at = 0; at < scene.pictures.size(); ++at) {
      if (scene.pictures[at].kind == PictureKind::image && !images_due) continue;
      results_.figures[at] = std::make_shared<const Figure>(experiment_->figure(at));
    }
    experiment_->finish();
    results_.busy.clear();
    results_.signature = program_->signature();
    results_.promised = program_->promise(scene.run).distribution;
    results_.samples = experiment_->samples();
    results_.launches = experiment_->launches();
    results_.done = experiment_->done();
    results_.caveat = experiment_->caveat();
    listener_(results_);
  }

  Listener listener_;

  std::mutex mutex_;
  std::condition_variable wake_;
  std::optional<Request> pending_;
  Request current_;  // Written under the mutex, by the runner's thread alone.
  std::atomic<bool> long_work_ = false;
  std::stop_source cancel_;
  bool verdict_waits_ = false;
  bool closing_ = false;

  std::shared_ptr<const Source> program_;
  Request compiled_for_;
  std::unique_ptr<Experiment> experiment_;
  Results results_;
  std::uint64_t steps_due_ = 0;
  double owed_ = 0;  // Samples that the chosen speed has earned.
  unsigned batch_ = 1;
  Clock::time_point slice_start_;
  Clock::time_point images_at_;
  CheckOptions judging_;
  bool checking_ = false;
  LiveCheck check_{[this] {
    const std::scoped_lock lock(mutex_);
    verdict_waits_ = true;
    wake_.notify_one();
  }};

  std::thread thread_;
};

}  // namespace

std::unique_ptr<Runner> make_local_runner(Runner::Listener listener) {
  return std::make_unique<LocalRunner>(std::move(listener));
}

}  // namespace rngscope
