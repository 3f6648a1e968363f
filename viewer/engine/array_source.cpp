#include "engine/array_source.hpp"

#include <fmt/ranges.h>
#include <sys/stat.h>

#include <algorithm>
#include <array>
#include <bit>
#include <boost/interprocess/file_mapping.hpp>
#include <boost/interprocess/mapped_region.hpp>
#include <cmath>
#include <cstring>
#include <utility>

#include "base/error.hpp"
#include "base/mix.hpp"
#include "base/parallel.hpp"
#include "base/text.hpp"
#include "engine/npy.hpp"

namespace rngscope {
namespace {

namespace mapping = boost::interprocess;

const std::array<std::string, 3> axis_names{"launches", "draws", "threads"};

class ArrayFile {
 public:
  explicit ArrayFile(const Path& file) try {
    if (std::filesystem::file_size(file) == 0) throw Error("it is empty");
    file_ = {file.c_str(), mapping::read_only};
    first_seen_ = version();
    region_ = {file_, mapping::read_only};
    layout_ = read_npy_layout({static_cast<const char*>(region_.get_address()), region_.get_size()});
    if (layout_.shape.empty() || layout_.shape.size() > 3 || layout_.items == 0) {
      throw Error("its shape is ({}), and not (draws, threads) or (launches, draws, threads)",
                  fmt::join(layout_.shape, ", "));
    }
  } catch (const std::filesystem::filesystem_error& error) {
    throw Error("cannot read {}: {}", file.string(), error.code().message());
  } catch (const std::exception& error) {
    throw Error("cannot read {}: {}", file.string(), error.what());
  }

  const NpyLayout& layout() const { return layout_; }

  // numpy.save rewrites a file in place, and reading a mapping past the file's new end is fatal.
  bool changed() const { return version() != first_seen_; }

  // An item's bits, in this machine's byte order.
  std::uint64_t raw(std::uint64_t item) const {
    const char* const at =
        static_cast<const char*>(region_.get_address()) + layout_.data_offset + item * layout_.item_bytes;
    if (std::uint64_t wide = 0; layout_.item_bytes == sizeof wide) {
      std::memcpy(&wide, at, sizeof wide);
      return layout_.big_endian ? __builtin_bswap64(wide) : wide;
    }
    std::uint32_t narrow = 0;
    std::memcpy(&narrow, at, sizeof narrow);
    return layout_.big_endian ? __builtin_bswap32(narrow) : narrow;
  }

  double real(std::uint64_t item) const {
    return layout_.item_bytes == 8 ? std::bit_cast<double>(raw(item))
                                   : std::bit_cast<float>(static_cast<std::uint32_t>(raw(item)));
  }

  // The share of a scattering of items for which `test` holds.
  double share(const auto& test) const {
    const std::uint64_t tried = std::min<std::uint64_t>(layout_.items, 4096);
    double passed = 0;
    for (std::uint64_t at = 0; at < tried; ++at)
      passed += test(tried == layout_.items ? at : mix(at) % layout_.items) ? 1 : 0;
    return passed / static_cast<double>(tried);
  }

 private:
  using Version = std::array<std::int64_t, 3>;

  Version version() const {
    struct stat status{};
    fstat(file_.get_mapping_handle().handle, &status);
    return {status.st_size, status.st_mtim.tv_sec, status.st_mtim.tv_nsec};
  }

  mapping::file_mapping file_;
  Version first_seen_{};
  mapping::mapped_region region_;
  NpyLayout layout_;
};

// How the file's items become samples.
class ArrayReading {
 public:
  ArrayReading(const Kernel& array, const RunSettings& settings) : name_(array.name), file_(array.file) {
    const NpyLayout& layout = file_.layout();
    const std::vector<std::uint32_t> chosen = array.encode_parameters(settings.parameters);
    const std::vector<std::string_view> order = split(array.parameter("order")->choices[chosen[1]], ',');
    if (order.size() != layout.shape.size()) throw Error("{} has changed; open it again", name_);
    std::uint64_t stride = 1;
    for (std::size_t step = 0; step < order.size(); ++step) {
      const std::size_t position = layout.fortran_order ? step : order.size() - 1 - step;
      const std::size_t axis = find_name("axis", order[position], axis_names);
      lengths_[axis] = layout.shape[position];
      strides_[axis] = std::exchange(stride, stride * layout.shape[position]);
    }
    if (chosen[0] < promise_names.size()) promise_ = static_cast<Promise>(chosen[0]);
    const bool real = layout.kind == 'f';
    if (promise_ && real != is_real(*promise_)) {
      throw Error("{} holds {}, so its promise cannot be {}", name_, real ? "floats" : "whole numbers",
                  promise_names[chosen[0]]);
    }
    // A wide word gives two draws, unless it only carries a narrow one.
    wide_ = layout.item_bytes == 8 && !real && promise_ != Promise::integers &&
            file_.share([&](std::uint64_t item) { return (file_.raw(item) + (1ULL << 31)) >> 33 != 0; }) > 0;
    assumed_ = !promise_;
    if (assumed_) promise_ = real ? guess_for_floats() : guess_for_integers();
  }

  ArrayShape shape() const {
    const std::uint64_t draws = lengths_[1] * (wide_ ? 2 : 1);
    if (draws > max_draws || lengths_[2] > max_threads)
      throw Error("{} has more than {} draws or threads", name_, with_commas(max_draws));
    return {lengths_[0], static_cast<std::uint32_t>(draws), static_cast<std::uint32_t>(lengths_[2])};
  }

  void require_unchanged() const {
    if (file_.changed()) throw Error("{} has changed; open it again", name_);
  }

  Promise promise() const {
    if (promise_) return *promise_;
    throw Error("the promise of {} is ambiguous: {}", name_,
                file_.layout().kind == 'f' ? "its floats look neither uniform from 0 to 1 nor standard "
                                             "normal; say --promise uniform or --promise normal"
                                           : "its whole numbers do not fill their words; say --range N for "
                                             "values from 0 to N - 1, or --promise bits");
  }

  std::string caveat() const {
    std::string text = assumed_ ? fmt::format("The promise was taken to be {}; --promise sets it. ",
                                              promise_names[std::size_t(promise())])
                                : "";
    if (wide_) text += "Each 64-bit word is read as two draws, the low half first.";
    return std::string(trim(text));
  }

  std::uint32_t word(std::uint64_t launch, std::uint64_t draw, std::uint64_t thread) const {
    const std::uint64_t item =
        launch * strides_[0] + (wide_ ? draw / 2 : draw) * strides_[1] + thread * strides_[2];
    const std::uint64_t raw = file_.raw(item);
    const NpyLayout& layout = file_.layout();
    if (wide_) return static_cast<std::uint32_t>(raw >> 32 * (draw % 2));
    if (promise_ == Promise::integers) {
      const bool negative = layout.kind == 'i' && raw >> (8 * layout.item_bytes - 1) != 0;
      return negative || raw >> 32 != 0 ? ~0U : static_cast<std::uint32_t>(raw);
    }
    if (layout.item_bytes == 4 || layout.kind != 'f') return static_cast<std::uint32_t>(raw);
    // Rounding must not bring a double into range.
    const double value = file_.real(item);
    const auto narrow = static_cast<float>(value);
    const bool slipped_in = (value > 1 && narrow == 1) || (value < 0 && narrow == 0);
    return std::bit_cast<std::uint32_t>(narrow) + (slipped_in ? 1 : 0);
  }

 private:
  std::optional<Promise> guess_for_floats() const {
    const auto within = [&](double low, double high) {
      return file_.share(
          [&](std::uint64_t item) { return file_.real(item) >= low && file_.real(item) <= high; });
    };
    if (within(0, 1) > 0.99) return Promise::uniform;
    if (std::abs(within(-5, 0) - 0.5) < 0.2 && std::abs(within(-1, 1) - 0.68) < 0.15) return Promise::normal;
    return std::nullopt;
  }

  std::optional<Promise> guess_for_integers() const {
    // Small negative numbers have their top bits set too, so the middle must be reached as well.
    const auto reaches = [&](std::uint64_t top_three_bits) {
      return file_.share([&](std::uint64_t item) {
        return (file_.raw(item) >> (wide_ ? 61 : 29) & 7) == top_three_bits;
      }) > 0;
    };
    return reaches(7) && reaches(3) && reaches(4) ? std::optional(Promise::bits) : std::nullopt;
  }

  std::string name_;
  ArrayFile file_;
  std::array<std::uint64_t, 3> lengths_{1, 1, 1};
  std::array<std::uint64_t, 3> strides_{};
  std::optional<Promise> promise_;
  bool assumed_ = false;
  bool wide_ = false;
};

class ArraySampler final : public Sampler {
 public:
  ArraySampler(std::shared_ptr<const ArrayReading> reading, const RunSettings& settings)
      : reading_(std::move(reading)),
        threads_(settings.threads),
        draws_(settings.draws),
        words_(settings.launch_samples()) {}

  void start(std::uint64_t) override { next_launch_ = 0; }
  void fill(std::uint8_t) override {}
  void finish() override {}
  Samples samples() const override { return {words_.data(), threads_, draws_, 1, threads_, Backend::cpu}; }
  std::string caveat() const override { return reading_->caveat(); }

  void advance() override {
    const std::uint64_t launch = next_launch_++;
    if (launch >= reading_->shape().launches) throw Error("the array has only {}", counted(launch, "launch"));
    // In tiles, which stay in the cache whichever axis the file has innermost.
    const std::int64_t tile = 64;
    const std::int64_t across = (threads_ + tile - 1) / tile;
    in_parallel(across * ((draws_ + tile - 1) / tile), 16, [&](std::int64_t first, std::int64_t end) {
      for (std::int64_t at = first; at < end; ++at) {
        if ((at - first) % 16 == 0) reading_->require_unchanged();
        for (std::int64_t draw = at / across * tile;
             draw < std::min<std::int64_t>(draws_, (at / across + 1) * tile); ++draw) {
          for (std::int64_t thread = at % across * tile;
               thread < std::min<std::int64_t>(threads_, (at % across + 1) * tile); ++thread) {
            words_[draw * threads_ + thread] = reading_->word(launch, draw, thread);
          }
        }
      }
    });
  }

 private:
  std::shared_ptr<const ArrayReading> reading_;
  std::uint32_t threads_;
  std::uint32_t draws_;
  std::vector<std::uint32_t> words_;
  std::uint64_t next_launch_ = 0;
};

class ArraySource final : public Source {
 public:
  explicit ArraySource(std::shared_ptr<const ArrayReading> reading)
      : reading_(std::move(reading)), promise_(reading_->promise()) {}

  Backend backend() const override { return Backend::cpu; }
  Signature signature() const override { return {promise_, 0, 0}; }
  std::optional<std::uint64_t> stored_launches() const override { return reading_->shape().launches; }

  std::unique_ptr<Sampler> open(const RunSettings& settings, std::stop_token) const override {
    const ArrayShape shape = reading_->shape();
    if (settings.threads > shape.threads || settings.draws > shape.draws) {
      throw Error("the array has only {} of {}", counted(shape.threads, "thread"),
                  counted(shape.draws, "draw"));
    }
    return std::make_unique<ArraySampler>(reading_, settings);
  }

 private:
  std::shared_ptr<const ArrayReading> reading_;
  Promise promise_;
};

// Every way to name the file's axes, the usual one first.
std::vector<std::string> axis_orders(std::size_t axes) {
  if (axes == 1) return {"draws", "threads"};
  std::vector<std::string> orders;
  std::vector<std::string> names(axis_names.end() - static_cast<std::ptrdiff_t>(axes), axis_names.end());
  for (const std::vector<std::string> usual = names; orders.empty() || names != usual;
       std::ranges::next_permutation(names)) {
    orders.push_back(fmt::to_string(fmt::join(names, ",")));
  }
  return orders;
}

}  // namespace

Kernel describe_array(const Path& file) {
  const NpyLayout layout = ArrayFile(file).layout();
  const std::vector<std::string> orders = axis_orders(layout.shape.size());
  std::vector<std::string> promises(promise_names.begin(), promise_names.end());
  promises.emplace_back("auto");
  const char* const type = layout.kind == 'f' ? "float" : layout.kind == 'u' ? "uint" : "int";
  return {.name = file.filename(),
          .file = file,
          .text = fmt::format("// An array, with no source to show.\n//\n// shape  ({})\n// items  {}{}\n",
                              fmt::join(layout.shape, ", "), type, 8 * layout.item_bytes),
          .is_array = true,
          .title = file.filename(),
          .summary =
              "Numbers from another program. Set what they promise, and the order of the axes, below the "
              "pictures.",
          .parameters = {{.name = "promise", .initial = "auto", .choices = promises},
                         {.name = "order", .initial = orders.front(), .choices = orders}}};
}

ArrayShape array_shape(const Kernel& array, const RunSettings& settings) {
  return ArrayReading(array, settings).shape();
}

std::unique_ptr<Source> open_array(const Kernel& array, const RunSettings& settings) {
  return std::make_unique<ArraySource>(std::make_shared<const ArrayReading>(array, settings));
}

}  // namespace rngscope
