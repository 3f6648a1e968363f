#include <algorithm>
#include <cmath>
#include <limits>

#include "promise/promise.hpp"

namespace rngscope {

double Precision::binary_step(double x) const {
  const double size = std::max<double>(std::abs(x), std::numeric_limits<float>::min());
  return std::ldexp(1, std::ilogb(size) + 1 - significant_bits);
}

double Precision::decimal_step(double x) const {
  if (!decimal()) return 0;
  const double last_digit = x == 0 ? -decimals : std::floor(std::log10(std::abs(x))) + 1 - significant_digits;
  return std::pow(10, std::max<double>(last_digit, -decimals));
}

}  // namespace rngscope
