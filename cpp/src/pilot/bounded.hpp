// What each route of an estimate gives for one point.
#pragma once

#include <cmath>

#include "base/dense.hpp"

namespace rffcast {

struct Bounded {
  double value = kNaN, low = kNaN, high = kNaN;

  /// The margins are in the logarithm.
  static Bounded around(double value, double below, double above) {
    return {value, value * std::exp(-below), value * std::exp(above)};
  }

  /// For an error rate, which may be zero: the margins act on it with `least` added, a rate too small to be seen.
  static Bounded rate_around(double rate, double least, double below, double above) {
    const Bounded raised = around(rate + least, below, above);
    return {rate, std::max(raised.low - least, 0.0), std::min(raised.high - least, 1.0)};
  }
};

struct BoundedError {
  Bounded mse;
  double train;
  Bounded rate = {};  ///< of a classification
};

}  // namespace rffcast
