// The probes' Fluctuation at one r, on a coarse grid of μ and load.
#pragma once

#include <array>
#include <vector>

#include "check/probes.hpp"
#include "engines/spectral/ridge_axis.hpp"
#include "linalg/band.hpp"

namespace rffcast {

/// A Fluctuation in coordinates that are smooth in r, log μ and the load, and so can be interpolated.
using SmoothFluctuation = Eigen::Array<double, 6, 1>;
Fluctuation from_smooth(const SmoothFluctuation& smooth);

class FluctuationTable {
 public:
  /// B reduces A_cos + A_sin at this r.
  FluctuationTable(const Probes& probes, const Band& B, double r, const RidgeAxis& axis);

  [[nodiscard]] SmoothFluctuation at(double mu, double load) const;

 private:
  // Closer at both ends: near zero the largest probes saturate, and near one B⁻¹ grows.
  static constexpr std::array<double, 8> kLoads{0, 0.02, 0.07, 0.2, 0.45, 0.7, 0.9, 1};

  double offset_;     // gives μ = 0 a place one step below the next knot
  Column log_ridge_;  // log(μ + offset_), rising
  std::vector<std::array<SmoothFluctuation, kLoads.size()>> values_;
};

}  // namespace rffcast
