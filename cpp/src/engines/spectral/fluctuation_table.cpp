#include "engines/spectral/fluctuation_table.hpp"

#include "base/parallel.hpp"
#include "linalg/stencil.hpp"

namespace rffcast {
namespace {

constexpr double kKnee =
    0.1;  // relative changes are interpolated as they are up to here, and by their logarithm beyond
constexpr double kTiny = 1e-300;

/// It spaces the loads of the table about evenly.
double stretch(double load) { return std::log((load + 0.015) / (1.08 - load)); }

SmoothFluctuation to_smooth(const Fluctuation& f) {
  const double error = f.error + kTiny;
  const Eigen::Array4d changes(f.e_delta / error, std::sqrt(f.delta2 / error), f.kappa[0], f.kappa[1]);
  SmoothFluctuation smooth;
  smooth << (changes / kKnee).asinh(), std::log(f.dispersion + kTiny), std::log(error);
  return smooth;
}

}  // namespace

Fluctuation from_smooth(const SmoothFluctuation& smooth) {
  const Eigen::Array4d changes = kKnee * smooth.head<4>().sinh();
  const double error = std::exp(smooth[5]);
  return {std::exp(smooth[4]), error, error * changes[0], error * square(changes[1]), changes.tail<2>()};
}

FluctuationTable::FluctuationTable(const Probes& probes, const Band& B, double r, const RidgeAxis& axis) {
  const Index steps = 2 * Index{axis.high() - axis.low()};
  Column ridges = Column::Zero(steps + (axis.from_zero() ? 2 : 1));
  for (Index k = 0; k <= steps; ++k)
    ridges(ridges.size() - 1 - k) = std::pow(RidgeAxis::kRatio, axis.high() - real(k) / 2);
  offset_ = std::pow(RidgeAxis::kRatio, axis.low()) / 3;
  log_ridge_ = (ridges.array() + offset_).log();
  values_.resize(ridges.size());

  Dense stack = probes.stack(Weights({r, 0}));
  B.rotate(stack);
  const ShiftedBand shifted = B.shifted(ridges);
  const Column d = B.degrees_of_freedom(ridges);
  parallel_for(ridges.size(), [&](Index k) {
    const auto whiten = [&](const ConstView& rows) { return shifted.whiten(rows, k); };
    const Response response = probes.respond(stack, whiten, Weights({r, ridges(k)}), d(k));
    const std::vector<Fluctuation> found = probes.fluctuations(response, {kLoads.begin(), kLoads.end()});
    std::transform(found.begin(), found.end(), values_[k].begin(), to_smooth);
  });
}

SmoothFluctuation FluctuationTable::at(double mu, double load) const {
  static const auto knots = [] {
    auto stretched = kLoads;
    std::transform(kLoads.begin(), kLoads.end(), stretched.begin(), stretch);
    return stretched;
  }();
  const Stencil<4> along_load(knots, stretch(std::min(load, 1.0)));
  return Stencil<4>(log_ridge_, std::log(mu + offset_)).apply([&](Index k) {
    return along_load.apply([&](Index l) { return values_[k][l]; });
  });
}

}  // namespace rffcast
