#include "analysis/products.hpp"
#include "base/parallel.hpp"
#include "base/vectorised.hpp"

namespace rngscope {
namespace {

void add_squares(const ProductJob& job) {
  in_parallel((job.height + square_side - 1) / square_side, 1, [&](std::int64_t first, std::int64_t end) {
    vectorised([=, own = job] {
      for (auto y = static_cast<int>(first * square_side); y < end * square_side; y += square_side) {
        for (int x = 0; x < own.width; x += square_side) {
          if (!own.needs_square(x, y)) continue;
          const Level* const a = own.first + std::ptrdiff_t{x} * own.pitch;
          const Level* const b = own.second + std::ptrdiff_t{y} * own.pitch;
          Square square;
          for (int at = 0; at < own.pitch; ++at) square.add(a + at, b + at, own.pitch);
#pragma GCC unroll 16
          for (int cell = 0; cell < square_side * square_side; ++cell) {
            own.add_pairs(x + cell % square_side, y + cell / square_side,
                          square.pairs[cell / square_side][cell % square_side]);
          }
        }
      }
    });
  });
}

}  // namespace

void add_products_on_cpu(const ProductJob& job) {
  if (job.axes == CorrelationAxes::threads) return add_squares(job);
  in_parallel(job.height, 1, [&](std::int64_t first, std::int64_t end) {
    vectorised([=, own = job] {
      for (auto y = static_cast<int>(first); y < end; ++y) {
        for (int x = 0; x < own.width; ++x) {
          const int cell = y * own.width + x;
          if (own.keeper(x, y) != cell) continue;
          int pairs = 0;
          int members = 0;
          own.multiply(own.overlap(x, y), 0, 1, pairs, members);
          own.sums[cell].of_pairs += pairs;
          own.sums[cell].of_members += members;
        }
      }
    });
  });
}

}  // namespace rngscope
