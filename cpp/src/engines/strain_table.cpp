#include "engines/strain_table.hpp"

#include "base/parallel.hpp"

namespace rffcast {
namespace {

Strain blend(const Strain& a, const Strain& b, double share) {
  const auto mix = [&](double u, double v) { return u + share * (v - u); };
  return {mix(a.dispersion, b.dispersion), mix(a.bias, b.bias), mix(a.variance, b.variance)};
}

/// The index of the interval of rising `knots` that holds x, or of the nearest one.
template <class Knots>
Index interval(const Knots& knots, double x) {
  return std::upper_bound(knots.begin() + 1, knots.end() - 1, x) - knots.begin() - 1;
}

}  // namespace

StrainTable::StrainTable(const Probes& probes, const Tridiagonal& T, double r, const RidgeAxis& axis,
                         const std::function<double(double mu)>& d) {
  const Index steps = 2 * Index{axis.high() - axis.low()};
  mu_ = Column::Zero(steps + (axis.from_zero() ? 2 : 1));
  for (Index k = 0; k <= steps; ++k) mu_(mu_.size() - 1 - k) = std::pow(RidgeAxis::kRatio, axis.high() - real(k) / 2);
  strains_.resize(mu_.size());

  Dense stack = probes.stack(Weights({r, 0}));
  T.rotate(stack);
  const ShiftedTridiagonal shifted = T.shifted(mu_);
  for (const Span pair : split(mu_.size(), 2)) {  // two at a time, as each holds a copy of the stack
    parallel_for(pair.size, [&](Index which) {
      const Index k = pair.start + which;
      const Response response = probes.respond(shifted.whiten(stack, k), Weights({r, mu_(k)}), d(mu_(k)));
      std::transform(kLoads.begin(), kLoads.end(), strains_[k].begin(),
                     [&](double load) { return probes.strain(response, load); });
    });
  }
}

Strain StrainTable::at(double mu, double load) const {
  const Index k = interval(mu_, mu), l = interval(kLoads, load);
  const double along_mu = mu_(k) > 0 ? std::log(mu / mu_(k)) / std::log(mu_(k + 1) / mu_(k)) : mu / mu_(k + 1);
  const double along_load = std::min(1.0, (load - kLoads[l]) / (kLoads[l + 1] - kLoads[l]));
  return blend(blend(strains_[k][l], strains_[k][l + 1], along_load),
               blend(strains_[k + 1][l], strains_[k + 1][l + 1], along_load), std::clamp(along_mu, 0.0, 1.0));
}

}  // namespace rffcast
