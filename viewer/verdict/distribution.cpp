#include "verdict/distribution.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <mutex>
#include <numeric>

#include "base/parallel.hpp"
#include "base/text.hpp"
#include "base/vectorised.hpp"
#include "verdict/tables.hpp"

namespace rngscope {
namespace {

Exhibit with_pictures(Exhibit exhibit, std::vector<PictureSpec> pictures) {
  exhibit.pictures = std::move(pictures);
  return exhibit;
}

Exhibit with_histograms(const Exhibit& exhibit) {
  return with_pictures(exhibit,
                       {{PictureKind::histogram, {}, {.bins = max_cells}},
                        {PictureKind::histogram, {}, {.show = HistogramShow::residuals, .bins = max_cells}}});
}

std::string values_between(const Binning& binning, double from, double to) {
  if (binning.promise == Promise::bits)
    return fmt::format("Words from {:#010x} to {:#010x}", static_cast<std::uint32_t>(from * 0x1p32),
                       static_cast<std::uint32_t>(to * 0x1p32 - 1));
  // A normal's end cells hold its whole tails.
  if (binning.promise == Promise::normal && from == -normal_edge)
    return fmt::format("Values below {:.6g}", to);
  if (binning.promise == Promise::normal && to == normal_edge)
    return fmt::format("Values above {:.6g}", from);
  if (!binning.whole_numbers()) return fmt::format("Values from {:.6g} to {:.6g}", from, to);
  // The ends are those of bins, which for a large range are far coarser than single values.
  if (binning.width > 1000)
    return fmt::format("Values from {} to {}", rounded_count(from + 0.5), rounded_count(to - 0.5));
  const std::string first = with_commas(std::llround(from + 0.5));
  return to - from < 1.5 ? "The value " + first
                         : fmt::format("Values from {} to {}", first, with_commas(std::llround(to - 0.5)));
}

std::string how_often(const Binning& binning, double from, double to, double count, double expected) {
  const std::string values = values_between(binning, from, to);
  const char* const verb = values.starts_with("The") ? "comes" : "come";
  const double ratio = count / expected;
  if (count == 0) return fmt::format("{} never {}.", values, verb);
  if (ratio > 1.995) return fmt::format("{} {} {:.3g} times as often as promised.", values, verb, ratio);
  return fmt::format("{} {} {:.2g}% {} often than promised.", values, verb,
                     std::min(std::abs(ratio - 1) * 100, 99.0), ratio > 1 ? "more" : "less");
}

// The run of neighbouring cells that lies furthest from chance.
std::pair<std::size_t, std::size_t> worst_stretch(std::span<const double> observed,
                                                  std::span<const double> expected, double total) {
  std::tuple<double, std::size_t, std::size_t> worst{0, 0, 1};
  for (std::size_t first = 0; first < observed.size(); ++first) {
    double count = 0;
    double due = 0;
    for (std::size_t end = first + 1; end <= observed.size() && (due += expected[end - 1]) < 0.6 * total;
         ++end) {
      count += observed[end - 1];
      const double sigmas = std::abs(binomial_sigmas(count, total, due / total));
      if (sigmas > std::get<0>(worst) * 1.0001) worst = {sigmas, first, end};
    }
  }
  return {std::get<1>(worst), std::get<2>(worst)};
}

double sum(std::span<const double> values) { return std::reduce(values.begin(), values.end()); }

// Float arithmetic may move any edge between two cells by a last place.
double rounding_allowance(const Binning& binning) {
  return binning.promise == Promise::uniform ? 0x1p-23 : 0;
}

double log10_p_of_fit(const Binning& binning, std::span<const double> observed,
                      std::span<const double> expected) {
  ChiSquare fit = goodness_of_fit(observed, expected);
  const double relative_error = rounding_allowance(binning) * static_cast<double>(observed.size());
  fit.statistic = std::max(fit.statistic - sum(observed) * relative_error * relative_error, 0.0);
  return fit.log10_p();
}

}  // namespace

DistributionTests::DistributionTests(const Binning& binning)
    : binning_(binning),
      cells_(binning.cells),
      fine_shift_(std::max(binning.bits() - 16, 0)),
      tails_(tails_of(binning)),
      in_tails_(tails_.size()) {
  fine_.resize(binning.promise == Promise::integers ? ((binning.range - 1) >> fine_shift_) + 1 : 1 << 16);
}

void DistributionTests::add(const CountedValues& counted) {
  std::ranges::transform(cells_, counted.cells, cells_.begin(), std::plus());
  std::ranges::transform(in_tails_, counted.tails, in_tails_.begin(), std::plus());
}

void DistributionTests::add(const Block& block) {
  latest_extremes_.clear();
  latest_samples_ = static_cast<double>(block.size());
  std::mutex merging;
  const auto size = static_cast<std::int64_t>(block.size());
  in_parallel(
      size, std::max<std::int64_t>(size / std::min(cpu_cores(), 8), 1 << 16),
      [&](std::int64_t first, std::int64_t end) {
        std::vector<std::uint32_t> fine(fine_.size() + 1);
        std::array<double, 32> ones{};
        std::vector<float> extremes;
        const std::uint32_t* const bits = block.bits();
        vectorised([&] { count_bits(end - first, [&](std::size_t at) { return bits[first + at]; }, ones); });
        for (std::int64_t at = first; at < end; ++at)
          ++fine[std::min<std::size_t>(bits[at] >> fine_shift_, fine_.size())];
        for (std::int64_t at = first; at < end && is_real(binning_.promise); ++at) {
          const auto value = std::bit_cast<float>(block.words.data()[at]);
          if ((value < std::bit_cast<float>(tails_[0].edge) ||
               value > std::bit_cast<float>(tails_[1].edge)) &&
              binning_.valid(block.words.data()[at]))
            extremes.push_back(value);
        }

        const std::scoped_lock lock(merging);
        for (std::size_t cell = 0; cell < fine_.size(); ++cell) fine_[cell] += fine[cell];
        for (std::size_t bit = 0; bit < ones.size(); ++bit) ones_[bit] += ones[bit];
        for (const float value : extremes) {
          if (value != 0 && value != 1 && latest_extremes_.size() < 1 << 16) ++latest_extremes_[value];
          zeros_ += value == 0 ? 1 : 0;
          exact_ones_ += value == 1 ? 1 : 0;
        }
      });
  samples_ += static_cast<double>(size);
}

void DistributionTests::test(const Exhibit& example, Ledger& ledger) const {
  test_histogram(example, ledger);
  test_bits(example, ledger);
  // On a coarse grid of values, fine cells and far tails are wrong for that reason alone.
  const bool coarse =
      ledger.clue(Symptom::coarse_values) != nullptr || ledger.clue(Symptom::lopsided_bit) != nullptr;
  if (!coarse || binning_.promise == Promise::integers) test_fine_cells(example, ledger);
  if (!coarse && is_real(binning_.promise)) look_for_pile_ups(example, ledger);
  if (!coarse && !tails_.empty()) test_tails(example, ledger);
  if (binning_.promise == Promise::uniform) {
    ledger.note("ends", fmt::format("Of {}, {} were exactly 0 and {} exactly 1. Uniform allows both, so take "
                                    "care with log(u), log(1 - u) and u * n.",
                                    counted(static_cast<std::uint64_t>(samples_), "sample"),
                                    rounded_count(zeros_), rounded_count(exact_ones_)));
  }
}

void DistributionTests::test_histogram(const Exhibit& example, Ledger& ledger) const {
  const std::vector<double>& raw = cells_;
  const double total = sum(raw);
  if (total == 0) return;
  std::vector<double> expected = binning_.probabilities();
  std::vector<double> observed = raw;
  double smallest = 0;
  for (std::uint32_t cell = 0; cell < binning_.cells; ++cell) {
    const double slack = binning_.rounding_slack(cell);
    // Only a cell that is far out can matter, and exact tails are slow to work out for billions.
    if (std::abs(binomial_sigmas(raw[cell], total, expected[cell])) > 4) {
      smallest = std::min(smallest, log10_binomial_either_side(raw[cell], total, expected[cell],
                                                               rounding_allowance(binning_)) +
                                        std::log10(binning_.cells));
    }
    expected[cell] *= total;
    observed[cell] -= std::clamp(raw[cell] - expected[cell], -total * slack, total * slack);
  }
  // A gentle slope shows sooner in a few wide bins.
  for (const std::size_t bins : {2, 4, 16}) {
    std::array joined{std::vector<double>(bins), std::vector<double>(bins)};
    for (std::size_t cell = 0; cell < observed.size(); ++cell) {
      joined[0][cell * bins / observed.size()] += observed[cell];
      joined[1][cell * bins / observed.size()] += expected[cell];
    }
    smallest = std::min(smallest, goodness_of_fit(joined[0], joined[1]).log10_p());
  }
  const auto whole = ledger.judge("histogram", log10_p_of_fit(binning_, observed, expected));
  if (const auto in_parts = ledger.judge("histogram, in parts", smallest, 4); whole || in_parts) {
    const auto [first, end] = worst_stretch(observed, expected, total);
    const auto part = [&](const std::vector<double>& counts) {
      return sum(std::span(counts).subspan(first, end - first));
    };
    ledger.report(Symptom::wrong_distribution,
                  {std::min(whole.value_or(0), in_parts.value_or(0)),
                   how_often(binning_, binning_.edge(static_cast<std::uint32_t>(first)),
                             binning_.edge(static_cast<std::uint32_t>(end)), part(raw), part(expected)),
                   with_histograms(example)});
  }

  // Counts are whole numbers, so with few cells a perfect fit is not so rare: allow each to be one out.
  ChiSquare fit = chi_square(raw, expected, 30);
  const double statistic = fit.statistic;
  for (const double due : expected) fit.statistic += 1 / std::max(due, 30.0);
  if (const auto judged = ledger.judge("histogram, too even", fit.log10_p_even())) {
    ledger.report(
        Symptom::too_flat,
        {judged,
         fmt::format("The histogram is flatter than chance allows: χ² is {:.3g}, where about {} is due.",
                     statistic, fit.degrees),
         with_histograms(example)});
  }
}

void DistributionTests::test_bits(Exhibit example, Ledger& ledger) const {
  // In a small range, and at the top of a float or a large range, lopsided bits are only the histogram again.
  const int bits = binning_.promise == Promise::bits     ? 32
                   : binning_.promise == Promise::normal ? 10
                                                         : std::max(binning_.bits() - 8, 0);
  std::pair<double, int> worst{0, 0};
  std::vector<int> stuck;
  for (int bit = 0; bit < bits; ++bit) {
    // Float arithmetic may round any sample by a last place, which flips bit b once in 2^b times at most.
    const double slack = binning_.promise == Promise::uniform  ? std::ldexp(0.45, -bit)
                         : binning_.promise == Promise::normal ? 0x1p-12
                                                               : 0;
    worst = std::min(
        worst, {log10_binomial_either_side(ones_[bit], samples_, binning_.chance_of_one(bit), slack), bit});
    if (ones_[bit] == 0 || ones_[bit] == samples_) stuck.push_back(bit);
  }
  const auto judged = ledger.judge("bits", worst.first, bits);
  if (!judged) return;
  const int bit = stuck.empty() ? worst.second : stuck.front();
  const std::string seen =
      stuck.size() > 1 ? fmt::format("{} of the bits never change, from bit {} up.", stuck.size(), bit)
      : stuck.empty()  ? fmt::format("Bit {} is set in {:.4g}% of the samples, where {:.4g}% is due.", bit,
                                     100 * ones_[bit] / samples_, 100 * binning_.chance_of_one(bit))
                       : fmt::format("Bit {} is {} set.", bit, ones_[bit] == 0 ? "never" : "always");
  ledger.report(
      Symptom::lopsided_bit,
      {judged, seen,
       with_pictures(std::move(example), {{PictureKind::bits}, {PictureKind::histogram, {.bit = bit}}})});
}

void DistributionTests::test_fine_cells(const Exhibit& example, Ledger& ledger) const {
  if (binning_.promise == Promise::normal) return;
  const bool integers = binning_.promise == Promise::integers;
  const double values = integers ? binning_.range : std::ldexp(1, binning_.bits());
  const double width = std::ldexp(1, static_cast<int>(fine_shift_));
  const double total = sum(fine_);
  std::vector<double> expected(fine_.size(), total * width / values);
  expected.back() = total * (values - width * static_cast<double>(fine_.size() - 1)) / values;
  const auto sigmas = [&](std::size_t cell) { return poisson_sigmas(fine_[cell], expected[cell]); };
  std::size_t worst = 0;
  for (std::size_t cell = 1; cell < fine_.size(); ++cell) {
    if (std::abs(fine_[cell] - expected[cell]) > std::abs(fine_[worst] - expected[worst]) &&
        std::abs(sigmas(cell)) > std::abs(sigmas(worst)))
      worst = cell;
  }
  const auto cells = static_cast<double>(fine_.size());
  const double alone = log10_binomial_either_side(fine_[worst], total, expected[worst] / std::max(total, 1.0),
                                                  rounding_allowance(binning_));
  const auto whole = ledger.judge("fine histogram", log10_p_of_fit(binning_, fine_, expected));
  const auto in_one = ledger.judge("fine histogram, in parts", alone, cells);
  if (!whole && !in_one) return;

  const auto edge = [&](std::size_t cell) {
    return integers ? std::min(static_cast<double>(cell) * width, values) - 0.5
                    : static_cast<double>(cell) / cells;
  };
  const double log10_p = std::min(whole.value_or(0), in_one.value_or(0));
  const auto missing = std::ranges::count(fine_, 0.0);
  const std::size_t first_missing = std::ranges::find(fine_, 0.0) - fine_.begin();
  if (missing != 0 && ledger.beyond_chance(-expected[first_missing] / std::log(10), cells)) {
    const std::string others =
        missing == 1 ? "" : fmt::format(" Nor do {} others.", with_commas(missing - 1));
    ledger.report(Symptom::missing_values,
                  {log10_p, how_often(binning_, edge(first_missing), edge(first_missing + 1), 0, 1) + others,
                   with_histograms(example)});
  } else {
    ledger.report(Symptom::wrong_distribution,
                  {log10_p, how_often(binning_, edge(worst), edge(worst + 1), fine_[worst], expected[worst]),
                   with_histograms(example)});
  }
}

// Clamping piles a whole tail onto one value.
void DistributionTests::look_for_pile_ups(const Exhibit& example, Ledger& ledger) const {
  std::pair<double, float> commonest{0, 0};
  for (const auto& [value, count] : latest_extremes_) commonest = std::max(commonest, {count, value});
  const double chance = promised_match_chance(binning_);
  if (const auto judged = ledger.judge(
          "pile-ups", log10_binomial_at_least(commonest.first, latest_samples_, chance), 1 / chance)) {
    ledger.report(Symptom::wrong_tails,
                  {judged,
                   fmt::format("The single value {} comes {} times in {}.", commonest.second,
                               rounded_count(commonest.first),
                               counted(static_cast<std::uint64_t>(latest_samples_), "sample")),
                   with_histograms(example)});
  }
}

void DistributionTests::test_tails(const Exhibit& example, Ledger& ledger) const {
  const double total = sum(cells_);
  std::pair<double, std::size_t> worst{0, 0};
  for (std::size_t at = 0; at < tails_.size(); ++at)
    worst = std::min(
        worst, {log10_binomial_either_side(in_tails_[at], total, tails_[at].chance, tails_[at].slack), at});
  if (const auto judged = ledger.judge("tails", worst.first, static_cast<double>(tails_.size()))) {
    const Tail& tail = tails_[worst.second];
    const std::string edge =
        is_real(binning_.promise) ? fmt::format("{:.7g}", binning_.value(tail.edge)) : with_commas(tail.edge);
    ledger.report(Symptom::wrong_tails,
                  {judged,
                   fmt::format("Of {}, {} lie {} {}, where about {} should.",
                               counted(static_cast<std::uint64_t>(total), "sample"),
                               rounded_count(in_tails_[worst.second]), tail.upper ? "above" : "below", edge,
                               total * tail.chance < 100 ? fmt::format("{:.2g}", total * tail.chance)
                                                         : rounded_count(total * tail.chance)),
                   with_histograms(example)});
  }
}

}  // namespace rngscope
