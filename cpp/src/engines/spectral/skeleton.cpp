#include "engines/spectral/skeleton.hpp"

#include <cmath>

namespace rffcast {

Skeleton::Skeleton(const Column& nodes, const Spectrum& spectrum, const Eigen::ArrayXd& tolerances) {
  constexpr Index kEigenvalues = 256;  // that stand for the whole range; several times the poles that any range takes
  using Array = Eigen::ArrayXd;
  const auto [least, greatest, rounding] = spectrum;
  constexpr double kLoosest = 1e-5;  // error rates need this much, whatever rtol
  const Array allowed = (tolerances > kEps).select(tolerances.min(kLoosest), kEps);
  const double tolerance = allowed.minCoeff();
  Indices shared, chosen;
  for (Index node = 0; node < nodes.size(); ++node)
    ((nodes(node) + least) * tolerance < rounding ? chosen : shared).push_back(node);
  const Index alone = length(chosen);

  const Array mu = nodes(shared), strictness = allowed(shared).inverse();
  Array rho = Array::Ones(mu.size()), inverse_rho = Array::Ones(kEigenvalues);
  std::vector<double> poles;
  if (!shared.empty()) {
    const double low = least + mu.minCoeff(), high = std::max(greatest + mu.minCoeff(), 2 * low);
    const Array along = (1 - Array::LinSpaced(kEigenvalues, 0, kPi).cos()) / 2;  // closer at the ends, like the poles
    const Array lambda = low * (std::log(high / low) * along).exp() - mu.minCoeff();
    for (Index i = 0, j = 0; (strictness * rho.abs()).maxCoeff(&i) * inverse_rho.abs().maxCoeff(&j) > 1;) {
      chosen.push_back(shared[i]);
      poles.push_back(lambda(j));
      rho *= (mu - mu(i)) / (mu + lambda(j));
      inverse_rho *= (lambda - lambda(j)) / (lambda + mu(i));
    }
  }

  shifts = nodes(chosen);
  weights.setZero(shifts.size(), nodes.size());
  for (Index p = alone; p < shifts.size(); ++p) {
    double slope = 1;  // of ρ at μ_p
    for (Index q = alone; q < shifts.size(); ++q) {
      slope *= (q == p ? 1 : shifts(p) - shifts(q)) / (shifts(p) + poles[q - alone]);
    }
    weights(p, shared) = (mu == shifts(p)).select(1, rho / (slope * (mu - shifts(p)))).transpose();
  }
  for (Index p = 0; p < alone; ++p) weights(p, chosen[p]) = 1;
}

}  // namespace rffcast
