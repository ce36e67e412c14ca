// A few shifts whose resolvents span those of all the others.
//
// On a spectrum of positive λ, 1/(λ + μ) is a combination of the 1/(λ + μ_p), with weights that depend on μ alone and
// a relative error of ρ(μ)/ρ(−λ), where ρ(z) = Π (z − μ_p)/(z + λ_p). Each μ_p and λ_p goes where that is greatest.
#pragma once

#include "base/dense.hpp"

namespace rffcast {

struct Spectrum {
  double least, greatest;  ///< bounds on the eigenvalues
  double rounding;         ///< that a factorization adds to the entries
};

struct Skeleton {
  Skeleton() = default;

  /// With a relative tolerance for each node. A node whose rounding passes the least stands only for itself, so that it
  /// spoils no other.
  Skeleton(const Column& nodes, const Spectrum& spectrum, const Eigen::ArrayXd& tolerances);

  Column shifts;  ///< some of the nodes
  Dense weights;  ///< shifts × nodes
};

}  // namespace rffcast
