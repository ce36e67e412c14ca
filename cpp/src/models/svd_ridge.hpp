// Ridge regression by an SVD of the design itself, where its Gram matrix would lose too many digits.
#pragma once

#include "models/normal_equations.hpp"
#include "models/ridge_path.hpp"

namespace rffcast {

/// The features are of order one and rounded, so singular values below this are noise.
double singular_noise(const Samples& samples, Index D);

/// Fills a path that has its penalties and its mean. It does not read equations.G.
/// With `padded`, features of zeros make primal equations dual, which have 1 − leverage without a subtraction.
void solve_by_svd(const Samples& samples, const Design& design, const NormalEquations& equations, bool padded,
                  RidgePath& path);

}  // namespace rffcast
