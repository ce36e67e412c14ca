// Where single precision pays, and what it loses.
#pragma once

#include "data/samples.hpp"
#include "features/evaluator.hpp"

namespace rffcast {

/// Whether the Gram matrix takes long enough to be worth any rounding: about a product of two matrices of order 2048.
inline bool is_large(Index rows, Index D) {
  constexpr double kLeastFlops = 2e10;
  return real(rows) * real(D) * real(std::min(rows, D)) >= kLeastFlops;
}

/// The norm of the error of a Gram matrix from single_gram. It holds even if all features are alike.
inline double gram_noise(double trace, Index order) { return 1e-7 * trace / std::sqrt(real(order)); }

/// A Gram matrix needs no repair if, with its penalty, it has no eigenvalue below this many times its noise.
inline constexpr double kUnrefinedMargin = 300;

/// The root mean square error of the training rows' features in single precision; infinite if they would overflow.
double single_noise(const Samples& samples, const MapView& map);

}  // namespace rffcast
