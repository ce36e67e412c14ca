// Which engine is cheaper. Costs are in products of two m × m matrices; docs/performance.md has the measurements.
#pragma once

#include <cmath>

#include "data/samples.hpp"

namespace rffcast {

struct Costs {
  double point;   ///< one point by the Cholesky engine
  double slice;   ///< one slice of the spectral engine
  double slices;  ///< how many slices a small grid is likely to need

  Costs(const Samples& samples, bool loo, double rtol) {
    const double m = std::max(real(samples.m), 1.0), digits = -std::log10(rtol);
    const double tested = real(samples.X_test.rows()) / m, rows = tested + (loo ? 1 : 0);
    const double kernel = tested * (real(samples.X.cols()) + 200) / m;
    const double targets = rows * real(samples.targets) * 120 / m, tables = square(300 / m);
    if (samples.features == Features::cos_sin) {
      point = 2.0 + 0.2 * digits + 1.7 * rows + kernel;
      slice = 1.9 + 1.3 * rows + targets + tables;
      slices = std::max(4.0, 1 + digits);
    } else {
      point = 1.0 + 0.12 * digits + 1.15 * rows + kernel;
      slice = 1.9 + 1.3 * rows + targets + tables + kernel;
      slices = 1;
    }
  }
};

}  // namespace rffcast
