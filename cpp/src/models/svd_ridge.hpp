// Ridge regression by an SVD of the design itself, where its Gram matrix would lose too many digits.
#pragma once

#include "models/normal_equations.hpp"
#include "models/ridge_path.hpp"

namespace rffcast {

/// The features are of order one and rounded, so singular values below this are noise.
double singular_noise(const Samples& samples, Index D);

/// Whether the equations are primal, but with so few rows for each feature that 1 − leverage can cancel on any row.
inline bool leverages_near_one(const Samples& samples, Index D) { return D < samples.m && samples.m <= 2 * D; }

/// Fills a path that has its penalties and its mean. It does not read equations.G.
void solve_by_svd(const Samples& samples, const Design& design, const NormalEquations& equations, bool wants_forms,
                  RidgePath& path);

}  // namespace rffcast
