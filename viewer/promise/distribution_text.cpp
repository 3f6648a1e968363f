// Distributions as people type and read them.
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <boost/algorithm/string/case_conv.hpp>
#include <boost/algorithm/string/erase.hpp>
#include <boost/algorithm/string/replace.hpp>
#include <boost/algorithm/string/split.hpp>
#include <cmath>
#include <numeric>

#include "base/error.hpp"
#include "base/text.hpp"
#include "promise/promise.hpp"

namespace rngscope {
namespace {

constexpr double largest_count = 1e7;
constexpr double largest_real = 1e30;
constexpr std::size_t most_weights = 1 << 16;

struct Syntax {
  std::string name;
  std::vector<std::string> parameters;
  std::vector<double> defaults;  // Empty if they must be given.
  std::string_view example;
};

// In the order of Family.
const std::array<Syntax, 9> syntaxes{{
    {"bits", {}, {}, "bits"},
    {"integers", {"from", "to"}, {}, "integers(1, 6)"},
    {"poisson", {"mean"}, {}, "poisson(3)"},
    {"binomial", {"n", "p"}, {}, "binomial(10, 0.5)"},
    {"weights", {"from"}, {}, "weights(1, 2, 1, from=2)"},
    {"uniform", {"from", "to"}, {0, 1}, "uniform(-1, 1)"},
    {"normal", {"mean", "sd"}, {0, 1}, "normal(5, 2)"},
    {"exponential", {"rate", "mean"}, {1}, "exponential(rate=2)"},
    {"lognormal", {"mu", "sigma"}, {0, 1}, "lognormal(0, 0.5)"},
}};

const Syntax& syntax_of(Family family) { return syntaxes[std::size_t(family)]; }

Family family_named(std::string name) {
  boost::erase_all(name, "-");
  std::vector<std::string> names;
  std::ranges::transform(syntaxes, std::back_inserter(names), &Syntax::name);
  return static_cast<Family>(find_name("promise", name == "gaussian" ? "normal" : name, names));
}

// A number, or a fraction such as 1/6.
double parse_argument(std::string_view text, const Syntax& syntax) {
  const std::vector<std::string_view> parts = split(text, '/');
  const auto top = parse_decimal_point(parts.front());
  const auto bottom = parts.size() == 2 ? parse_decimal_point(parts.back()) : 1;
  if (!top || !bottom || *bottom == 0 || parts.size() > 2)
    throw Error("'{:.40}' is not a number; write this promise as {}", text, syntax.example);
  return *top / *bottom;
}

struct TypedValues {
  std::vector<double> in_order;
  std::vector<std::optional<double>> by_name;
};

TypedValues parse_arguments(std::string text, const Syntax& syntax) {
  boost::replace_all(text, "..", " ");
  boost::replace_all(text, " to ", " ");
  boost::replace_all(text, " =", "=");
  boost::replace_all(text, "= ", "=");
  std::vector<std::string> words;
  boost::split(words, text, [](char letter) {
    return std::string_view("()[],;: \t\n").find(letter) != std::string_view::npos;
  });
  TypedValues arguments{.by_name = std::vector<std::optional<double>>(syntax.parameters.size())};
  for (const std::string_view word : words) {
    if (const std::size_t equals = word.find('='); equals != std::string_view::npos) {
      arguments.by_name[find_name("parameter of " + syntax.name, word.substr(0, equals), syntax.parameters)] =
          parse_argument(word.substr(equals + 1), syntax);
    } else if (!word.empty()) {
      arguments.in_order.push_back(parse_argument(word, syntax));
    }
  }
  return arguments;
}

std::vector<double> weights_from(const TypedValues& arguments) {
  const std::vector<double>& weights = arguments.in_order;
  if (weights.size() > most_weights)
    throw Error("a promise holds at most {} weights", with_commas(most_weights));
  if (std::ranges::count_if(weights, [](double weight) { return weight > 0; }) < 2 ||
      std::ranges::min(weights) < 0)
    throw Error("weights cannot be negative, and at least two must be above 0, as in weights(1, 2, 1)");
  std::vector<double> parameters{arguments.by_name[0].value_or(0)};
  std::partial_sum(weights.begin(), weights.end(), std::back_inserter(parameters));
  return parameters;
}

std::vector<double> parameters_from(TypedValues arguments, Family family) {
  const Syntax& syntax = syntax_of(family);
  std::vector<std::optional<double>>& given = arguments.by_name;
  if (family == Family::exponential) {
    if (given[1]) arguments.in_order.push_back(1 / *given[1]);
    given.pop_back();
  }
  const auto wrong_count = [&] { return Error("write this promise as {}", syntax.example); };
  for (const double value : arguments.in_order) {
    const auto free = std::ranges::find_if(given, std::logical_not());
    if (free == given.end()) throw wrong_count();
    *free = value;
  }
  // One end of a uniform could be either.
  if (family == Family::uniform && arguments.in_order.size() == 1 && !given[1]) throw wrong_count();
  std::vector<double> parameters;
  for (const std::optional<double>& value : given) {
    if (!value && syntax.defaults.empty()) throw wrong_count();
    parameters.push_back(value ? *value : syntax.defaults[parameters.size()]);
  }
  return parameters;
}

void require_sound_parameters(const Distribution& distribution) {
  const std::vector<double>& p = distribution.parameters;
  const auto require = [&](bool holds, std::string_view what) {
    if (!holds) throw Error("{} needs {}", syntax_of(distribution.family).name, what);
  };
  const auto whole = [](double value) { return value == std::floor(value) && std::abs(value) < 0x1p53; };
  switch (distribution.family) {
    case Family::bits: return;
    case Family::integers:
      require(whole(p[0]) && whole(p[1]) && p[0] < p[1], "two whole numbers, the smaller one first");
      return require(p[1] - p[0] < 0x1p32 - 1, "fewer than 2^32 values; for all 32 bits, promise bits");
    case Family::poisson: return require(p[0] > 0 && p[0] <= largest_count, "a mean above 0 and up to 1e7");
    case Family::binomial:
      require(whole(p[0]) && p[0] >= 1 && p[0] <= largest_count, "a whole number of trials from 1 to 1e7");
      return require(p[1] > 0 && p[1] < 1, "a chance between 0 and 1");
    case Family::weights:
      return require(whole(p[0]) && std::isfinite(p.back()), "a whole number as its first value");
    case Family::uniform: require(p[0] < p[1], "its smaller end first"); break;
    case Family::exponential: require(p[0] > 0 && std::isfinite(p[0]), "a rate or a mean above 0"); break;
    default: require(p[1] > 0, "a standard deviation above 0");
  }
  const double low = distribution.lower_quantile(1e-15);
  const double high = distribution.upper_quantile(1e-15);
  require(-low < largest_real && high < largest_real && high - low > 1 / largest_real &&
              (distribution.family != Family::lognormal || low > 1 / largest_real),
          "values whose size a 32-bit float can hold");
  const double median = distribution.lower_quantile(0.5);
  require(distribution.below(median + Precision{}.binary_step(median)) - 0.5 < 1.0 / 1024,
          "a spread that 32-bit floats can show at its size; subtract the mean from the samples first");
}

std::vector<double> weights_of(const Distribution& distribution) {
  std::vector<double> weights;
  std::adjacent_difference(distribution.parameters.begin() + 1, distribution.parameters.end(),
                           std::back_inserter(weights));
  return weights;
}

}  // namespace

Distribution parse_distribution(std::string_view text, double range) {
  const std::string lower = boost::replace_all_copy(boost::to_lower_copy(std::string(trim(text))), "−", "-");
  const std::size_t name_end = std::min(lower.find_first_of("(: "), lower.size());
  Distribution distribution{family_named(lower.substr(0, name_end))};
  if (distribution.family == Family::integers && name_end == lower.size())
    return integers_between(0, range - 1);
  const TypedValues arguments = parse_arguments(lower.substr(name_end), syntax_of(distribution.family));
  distribution.parameters = distribution.family == Family::weights
                                ? weights_from(arguments)
                                : parameters_from(arguments, distribution.family);
  require_sound_parameters(distribution);
  return distribution;
}

std::string to_text(const Distribution& distribution) {
  const std::string& name = syntax_of(distribution.family).name;
  if (distribution.family == Family::weights)
    return fmt::format("{}({:.15g}, from={})", name, fmt::join(weights_of(distribution), ", "),
                       distribution.lowest());
  if (distribution.parameters.empty()) return name;
  return fmt::format("{}({:.15g})", name, fmt::join(distribution.parameters, ", "));
}

std::string describe(const Distribution& distribution) {
  const std::vector<double>& p = distribution.parameters;
  switch (distribution.family) {
    case Family::bits: return "32 fair bits";
    case Family::integers: return fmt::format("whole numbers from {:.0f} to {:.0f}", p[0], p[1]);
    case Family::poisson: return fmt::format("Poisson counts with mean {:g}", p[0]);
    case Family::binomial:
      return fmt::format("binomial counts of {}, each with chance {:g}",
                         counted(static_cast<std::uint64_t>(p[0]), "trial"), p[1]);
    case Family::weights:
      return fmt::format("whole numbers from {:.0f} to {:.0f} with the given weights", p[0],
                         distribution.highest());
    case Family::uniform: return fmt::format("uniform from {:.9g} to {:.9g}", p[0], p[1]);
    case Family::normal:
      return fmt::format("normal with mean {:.9g} and standard deviation {:g}", p[0], p[1]);
    case Family::exponential: return fmt::format("exponential with rate {:g} (mean {:g})", p[0], 1 / p[0]);
    default:
      return fmt::format("log-normal, whose logarithm has mean {:g} and standard deviation {:g}", p[0], p[1]);
  }
}

}  // namespace rngscope
