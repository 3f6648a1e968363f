#include <unistd.h>

#include <algorithm>
#include <array>
#include <future>
#include <utility>

#include "base/error.hpp"
#include "cli/commands.hpp"
#include "engine/data/npy.hpp"
#include "engine/program.hpp"

namespace rngscope {
namespace {

struct PipeClosed {};

ItemType item_type(const Distribution& promised) {
  return {.kind = promised.continuous() ? 'f' : promised.lowest() < 0 ? 'i' : 'u'};
}

// Fills one piece while the last is being written.
class Pipeline {
 public:
  explicit Pipeline(std::function<void(std::string_view)> write) : write_(std::move(write)) {}

  void add(const Samples& samples) {
    const std::uint64_t total = std::uint64_t{samples.threads} * samples.draws;
    for (std::uint64_t first = 0; first < total;) {
      const std::size_t count = std::min<std::uint64_t>(total - first, piece_words - filled_);
      filling_.resize(std::max(filling_.size(), filled_ + count));
      read_samples(samples, first, count, filling_.data() + filled_);
      first += count;
      filled_ += count;
      if (filled_ >= piece_words / 16) send();
    }
  }

  void finish() {
    send();
    writing_.get();
  }

 private:
  static constexpr std::size_t piece_words = std::size_t{1} << 22;

  void send() {
    if (writing_.valid()) writing_.get();
    std::swap(filling_, written_);
    const std::string_view bytes(reinterpret_cast<const char*>(written_.data()),
                                 std::exchange(filled_, 0) * sizeof(std::uint32_t));
    writing_ = std::async(std::launch::async, write_, bytes);
  }

  std::function<void(std::string_view)> write_;
  std::vector<std::uint32_t> filling_;
  std::vector<std::uint32_t> written_;
  std::size_t filled_ = 0;
  std::future<void> writing_;
};

}  // namespace

int run_dump(const Invocation& invocation) {
  const Subject subject = read_subject(invocation);
  const RunSettings& run = subject.scene.run;
  const std::uint64_t launches = invocation.has("launches")
                                     ? subject.scene.launches
                                     : std::max<std::uint64_t>(subject.scene.launches, 1);
  const Path path = invocation.value("output");
  if (!path.empty() && launches == 0)
    throw Error("--launches 0 never ends, so it cannot go to a file; pipe it instead");
  if (std::ranges::count(std::array{"", ".npy", ".bin", ".raw", ".dat"}, ending_of(path)) == 0)
    throw Error("dump writes a .npy array, or raw bytes to a .bin, .raw or .dat file, not {}", path.string());
  if (path.empty() && isatty(invocation.output) != 0)
    throw Error("dump writes raw bytes; pipe it, or add -o FILE.npy");
  require_safe_to_run(invocation, subject);

  std::optional<OutputFile> file;
  if (!path.empty()) file.emplace(path);
  const Program program(subject.kernel, run.generator, choose_backend(invocation.backend()));
  const auto sampler = start_sampler(program, run);
  if (!sampler->caveat().empty()) fmt::print(stderr, "note: {}\n", sampler->caveat());
  if (ending_of(path) == ".npy")
    file->write(npy_header(item_type(program.promise(run).distribution), launches, run.draws, run.threads));
  Pipeline pipeline([&](std::string_view bytes) {
    if (file) return file->write(bytes);
    if (!invocation.print(bytes)) throw PipeClosed();
  });
  try {
    for (std::uint64_t launch = 0; launches == 0 || launch < launches; ++launch) {
      sampler->advance();
      sampler->finish();
      pipeline.add(sampler->samples());
    }
    pipeline.finish();
  } catch (const PipeClosed&) {
    return 0;
  }
  if (file) file->commit();
  return 0;
}

}  // namespace rngscope
