// A few shifts whose resolvents span those of all the others.
//
// On a spectrum of positive λ, 1/(λ + μ) is a combination of the 1/(λ + μ_p), with weights that depend on μ alone and
// a relative error of ρ(μ)/ρ(−λ), where ρ(z) = Π (z − μ_p)/(z + λ_p). Each μ_p and λ_p goes where that is greatest.
#pragma once

#include "base/dense.hpp"

namespace rffcast {

struct Skeleton {
  /// For eigenvalues from `least` to `greatest`. A node nearer than `apart` to −least stands only for itself, as
  /// its rounding would spoil the others.
  Skeleton(const Column& nodes, double least, double greatest, double apart, double tolerance);

  Column shifts;  ///< some of the nodes
  Dense weights;  ///< shifts × nodes
};

}  // namespace rffcast
