// Local polynomial interpolation between rising knots.
#pragma once

#include <array>

#include "base/dense.hpp"

namespace rffcast {

/// Lagrange's weights at x for the Count knots around it, or for all knots if there are fewer.
template <int Count>
struct Stencil {
  template <class Knots>
  Stencil(const Knots& knots, double x) : size(std::min<Index>(Count, length(knots))) {
    const Index above = std::upper_bound(knots.begin(), knots.end(), x) - knots.begin();
    first = std::clamp<Index>(above - size / 2, 0, length(knots) - size);
    for (Index i = 0; i < size; ++i) {
      weights[i] = 1;
      for (Index j = 0; j < size; ++j) {
        if (j == i) continue;
        const double over = 1 / (knots[first + i] - knots[first + j]), factor = (x - knots[first + j]) * over;
        slopes[i] = slopes[i] * factor + weights[i] * over;
        weights[i] *= factor;
      }
    }
  }

  /// The value at x, from value(k) at knot k.
  template <class Value>
  [[nodiscard]] auto apply(const Value& value) const {
    std::decay_t<decltype(value(first))> sum = weights[0] * value(first);
    for (Index i = 1; i < size; ++i) sum += weights[i] * value(first + i);
    return sum;
  }

  Index size, first = 0;
  std::array<double, Count> weights{}, slopes{};  ///< the slopes are the weights of the derivative
};

}  // namespace rffcast
