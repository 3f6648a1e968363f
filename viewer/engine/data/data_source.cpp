#include "engine/data/data_source.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <utility>

#include "base/parallel.hpp"
#include "base/text.hpp"
#include "engine/data/inference.hpp"

namespace rngscope {
namespace {

const std::array<std::string, 3> axis_names{"launches", "draws", "threads"};

// Where each sample lies in the file's array.
class DataLayout {
 public:
  DataLayout(const Kernel& data, const RunSettings& settings)
      : name_(data.name),
        file_(read_data_file(data, settings.parameters)),
        order_(chosen_or_auto(settings.parameters, "order")) {
    data.encode_parameters(settings.parameters);
    const std::vector<std::uint64_t>& shape = array().shape;
    order_assumed_ = order_ == "auto" && array().order.empty();
    constexpr std::array usual_orders{"draws", "draws,threads", "launches,draws,threads"};
    if (order_ == "auto") order_ = order_assumed_ ? usual_orders[shape.size() - 1] : array().order;
    const std::vector<std::string_view> order = split(order_, ',');
    if (order.size() != shape.size())
      throw Error("{} has the shape ({}), which the order {} does not fit", name_, fmt::join(shape, ", "),
                  order_);
    std::uint64_t stride = 1;
    for (std::size_t step = 0; step < order.size(); ++step) {
      const std::size_t position = array().fortran_order ? step : order.size() - 1 - step;
      const std::size_t axis = find_name("axis", order[position], axis_names);
      lengths_[axis] = shape[position];
      strides_[axis] = std::exchange(stride, stride * shape[position]);
    }
    // A wide word gives two draws, unless it only carries a narrow one.
    wide_ = holds_wide_words(array()) &&
            (settings.promise.empty()
                 ? spans_wide_words(array())
                 : parse_distribution(settings.promise, settings.range).family == Family::bits);
  }

  const NumberArray& array() const { return file_->array; }
  bool wide() const { return wide_; }

  DataShape shape() const {
    const std::uint64_t draws = lengths_[1] * (wide_ ? 2 : 1);
    if (draws > max_draws || lengths_[2] > max_threads)
      throw Error("{} has more than {} draws or threads", name_, with_commas(max_draws));
    return {lengths_[0], static_cast<std::uint32_t>(draws), static_cast<std::uint32_t>(lengths_[2])};
  }

  std::uint64_t item(std::uint64_t launch, std::uint64_t draw, std::uint64_t thread) const {
    return launch * strides_[0] + (wide_ ? draw / 2 : draw) * strides_[1] + thread * strides_[2];
  }

  void require_unchanged() const {
    if (file_->bytes->changed()) throw Error("{} has changed; open it again", name_);
  }

  DataAssumptions assumptions() const {
    DataAssumptions assumed{.notes = array().notes, .order = order_};
    if (wide_) assumed.notes.emplace_back("Each 64-bit word is read as two draws, the low half first.");
    if (!order_assumed_) return assumed;
    if (array().shape.size() == 1) {
      assumed.notes.emplace_back(
          "The numbers were taken to be one thread's draws; --shape DRAWS,THREADS splits them among "
          "threads.");
      return assumed;
    }
    assumed.notes.push_back(fmt::format("The shape ({}) was taken to be ({}); use --order to change that.",
                                        fmt::join(array().shape, ", "), fmt::join(split(order_, ','), ", ")));
    assumed.other_order = array().shape.size() == 2 ? "threads,draws" : "launches,threads,draws";
    return assumed;
  }

 private:
  static bool spans_wide_words(const NumberArray& array) {
    return std::ranges::any_of(array.spread_items(4096), [&](std::uint64_t item) {
      return std::abs(array.real(item) - array.real(0)) >= 0x1p32;
    });
  }

  std::string name_;
  std::shared_ptr<const DataFile> file_;
  std::string order_;
  bool order_assumed_ = false;
  std::array<std::uint64_t, 3> lengths_{1, 1, 1};
  std::array<std::uint64_t, 3> strides_{};
  bool wide_ = false;
};

std::string precision_note(const Precision& precision) {
  constexpr std::string_view allowed =
      "so some repeat, and finer faults cannot be seen. The check allows for that.";
  if (precision.significant_bits < float_significant_bits)
    return fmt::format("The numbers are half-precision floats of {} significant bits, {}",
                       precision.significant_bits, allowed);
  if (!precision.decimal()) return {};
  constexpr std::array names{"no", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine"};
  const bool fixed = precision.significant_digits == Precision::any_digits;
  const int count = fixed ? precision.decimals : precision.significant_digits;
  if (count < 0 || count >= std::ssize(names)) return {};
  return fmt::format("The numbers are rounded to {} {}{}, {}", names[count],
                     fixed ? "decimal" : "significant digit", count == 1 ? "" : "s", allowed);
}

bool holds_mostly_fractions(const NumberArray& array) {
  const std::vector<std::uint64_t> items = array.spread_items(64);
  const auto is_fraction = [&](std::uint64_t item) {
    return array.real(item) != std::floor(array.real(item));
  };
  return 2 * std::ranges::count_if(items, is_fraction) > std::ssize(items);
}

// The file's items as the 32-bit words of a kernel with the same promise.
class DataSamples {
 public:
  DataSamples(const Kernel& data, const RunSettings& settings)
      : layout_(data, settings), inferred_(settings.promise.empty()) {
    const NumberArray& array = layout_.array();
    InferredDistribution found;
    try {
      found = inferred_ ? infer_distribution(array)
                        : InferredDistribution{parse_distribution(settings.promise, settings.range)};
    } catch (const DataQuestion& question) {
      throw DataQuestion("the promise of {} is ambiguous: {}", data.name, question.what());
    }
    fitted_ = found.fitted;
    promise_.distribution = found.distribution;
    if (found.distribution.continuous()) {
      if (array.type.kind != 'f')
        throw Error("{} holds whole numbers, so they cannot be {}", data.name, describe(found.distribution));
      promise_.precision = infer_precision(array);
    } else if (holds_mostly_fractions(array)) {
      throw Error("{} holds fractions, so they cannot be {}", data.name, describe(found.distribution));
    } else if (found.distribution.family == Family::bits && array.type.bytes < 4) {
      throw Error(
          "{} holds {} items, which have fewer than 32 bits; leave out --promise, or give their range",
          data.name, array.type.name());
    }
    lowest_ = found.distribution.continuous() ? 0 : static_cast<std::int64_t>(found.distribution.lowest());
    unit_interval_ = found.distribution == unit_uniform();
  }

  const DataLayout& layout() const { return layout_; }
  const Promise& promise() const { return promise_; }

  std::string promise_note() const {
    if (!inferred_) return {};
    return fmt::format("The numbers were taken to be {}{}; use --promise to change that.",
                       describe(promise_.distribution), fitted_ ? ", which fits them best" : "");
  }

  DataAssumptions assumptions() const {
    DataAssumptions assumed = layout_.assumptions();
    assumed.promise_inferred = inferred_;
    assumed.promise_fitted = fitted_;
    if (const std::string note = precision_note(promise_.precision); !note.empty())
      assumed.notes.push_back(note);
    return assumed;
  }

  std::uint32_t word(std::uint64_t launch, std::uint64_t draw, std::uint64_t thread) const {
    const NumberArray& array = layout_.array();
    const std::uint64_t item = layout_.item(launch, draw, thread);
    if (promise_.distribution.continuous()) return narrowed(array.real(item));
    if (layout_.wide()) return static_cast<std::uint32_t>(array.raw(item) >> 32 * (draw % 2));
    const auto out_of_range = static_cast<std::uint32_t>(lowest_ - 1);
    std::uint64_t whole = array.raw(item);
    if (array.type.kind == 'f') {
      const double value = array.real(item);
      if (value != std::floor(value) || std::abs(value) > 0x1p62) return out_of_range;
      whole = static_cast<std::int64_t>(value);
    }
    // Cutting a number to 32 bits must not bring it into range. One just below it can keep its value.
    const std::uint64_t index = whole - lowest_;
    const bool keeps_its_meaning =
        index >> 32 == 0 || (index + (1ULL << 30) < 1ULL << 30 && !fills_most_of_a_word());
    return keeps_its_meaning || promise_.distribution.family == Family::bits
               ? static_cast<std::uint32_t>(whole)
               : out_of_range;
  }

 private:
  bool fills_most_of_a_word() const {
    return promise_.distribution.flat() &&
           promise_.distribution.highest() - promise_.distribution.lowest() >= 0x1p31;
  }

  // Rounding must not bring a double into range.
  std::uint32_t narrowed(double value) const {
    const auto narrow = static_cast<float>(value);
    const bool slipped_in = (unit_interval_ && value > 1 && narrow == 1) || (value < 0 && narrow == 0);
    return std::bit_cast<std::uint32_t>(narrow) + (slipped_in ? 1 : 0);
  }

  DataLayout layout_;
  bool inferred_;
  bool fitted_ = false;
  Promise promise_;
  std::int64_t lowest_ = 0;
  bool unit_interval_ = false;
};

class DataSampler final : public Sampler {
 public:
  DataSampler(std::shared_ptr<const DataSamples> data, const RunSettings& settings)
      : data_(std::move(data)),
        threads_(settings.threads),
        draws_(settings.draws),
        words_(settings.launch_samples()) {}

  void start(std::uint64_t) override { next_launch_ = 0; }
  void skip_to(std::uint64_t launch) override { next_launch_ = launch; }
  void fill(std::uint8_t) override {}
  void finish() override {}
  std::string caveat() const override { return data_->promise_note(); }
  Samples samples() const override { return {words_.data(), threads_, draws_, 1, threads_, Backend::cpu}; }

  void advance() override {
    const std::uint64_t launch = next_launch_++;
    if (launch >= data_->layout().shape().launches)
      throw Error("the file has only {}", counted(launch, "launch"));
    // In tiles, which stay in the cache whichever axis the file has innermost.
    const std::int64_t tile = 64;
    const std::int64_t rows = tile * tile / std::min<std::int64_t>(threads_, tile);
    const std::int64_t across = (threads_ + tile - 1) / tile;
    in_parallel(across * ((draws_ + rows - 1) / rows), 16, [&](std::int64_t first, std::int64_t end) {
      for (std::int64_t at = first; at < end; ++at) {
        if ((at - first) % 16 == 0) data_->layout().require_unchanged();
        for (std::int64_t draw = at / across * rows;
             draw < std::min<std::int64_t>(draws_, (at / across + 1) * rows); ++draw) {
          for (std::int64_t thread = at % across * tile;
               thread < std::min<std::int64_t>(threads_, (at % across + 1) * tile); ++thread) {
            words_[draw * threads_ + thread] = data_->word(launch, draw, thread);
          }
        }
      }
    });
  }

 private:
  std::shared_ptr<const DataSamples> data_;
  std::uint32_t threads_;
  std::uint32_t draws_;
  std::vector<std::uint32_t> words_;
  std::uint64_t next_launch_ = 0;
};

class DataSource final : public Source {
 public:
  DataSource(Kernel data, const RunSettings& settings)
      : kernel_(std::move(data)), data_(std::make_shared<const DataSamples>(kernel_, settings)) {}

  Backend backend() const override { return Backend::cpu; }
  Signature signature() const override { return {.output = output_for(data_->promise().distribution)}; }
  const Kernel& kernel() const override { return kernel_; }
  Promise promise(const RunSettings&) const override { return data_->promise(); }
  DataAssumptions assumptions() const override { return data_->assumptions(); }
  std::optional<std::uint64_t> stored_launches() const override { return data_->layout().shape().launches; }

  std::unique_ptr<Sampler> open(const RunSettings& settings, std::stop_token) const override {
    const DataShape shape = data_->layout().shape();
    if (settings.threads > shape.threads || settings.draws > shape.draws) {
      throw Error("the file has only {} of {}; --shape divides its numbers in another way",
                  counted(shape.threads, "thread"), counted(shape.draws, "draw"));
    }
    return std::make_unique<DataSampler>(data_, settings);
  }

 private:
  Kernel kernel_;
  std::shared_ptr<const DataSamples> data_;
};

}  // namespace

DataShape data_shape(const Kernel& data, const RunSettings& settings) {
  return DataLayout(data, settings).shape();
}

std::unique_ptr<Source> open_data(const Kernel& data, const RunSettings& settings) {
  return std::make_unique<DataSource>(data, settings);
}

}  // namespace rngscope
