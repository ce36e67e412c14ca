// Which engine is cheaper. Costs are in products of two m × m matrices, fitted to bench/test_targets.py.
#pragma once

#include <cmath>

#include "data/samples.hpp"

namespace rffcast {

struct Costs {
  double point;       ///< one point by the Cholesky engine
  double slice;       ///< one slice of the spectral engine
  double slices = 1;  ///< how many slices a small grid is likely to need

  Costs(const Samples& samples, bool loo, double rtol) {
    const double m = std::max(real(samples.m), 1.0), digits = -std::log10(rtol);
    const double tested = real(samples.X_test.rows()) / m, rows = tested + (loo ? 1 : 0);
    const double kernel = tested * (real(samples.X.cols()) + 200) / (m + 300);
    const double overhead = square(300 / m);  // of everything below third order
    slice = 1.9 + rows * (1.3 + 90 * real(samples.targets - 1) / m);
    if (samples.features == Features::random_phase) {
      point = 1 + 0.12 * digits + 1.15 * rows + kernel + overhead;
      slice += kernel + 1.8 * overhead;
      return;
    }
    point = 2 + 0.2 * digits + 1.7 * rows + kernel + overhead;
    slice += 0.85 * overhead;
    // The range of r grows with the logarithm of the bandwidth, once the mean ‖x‖² is below one.
    const auto some = samples.X.topRows(std::min<Index>(samples.n, 32));
    const double norm2 =
        square(samples.x_scale) * (some.rowwise() - samples.center.transpose()).squaredNorm() / real(some.rows());
    slices = std::max(4.0, digits * (1 - 0.25 * std::log(std::clamp(norm2, 1e-3, 1.0))));
  }
};

}  // namespace rffcast
