// The probes' Strain at one r, on a coarse grid of μ and load: it only has to be right to a digit.
#pragma once

#include <array>
#include <vector>

#include "engines/ridge_axis.hpp"
#include "linalg/tridiagonal.hpp"
#include "theory/probes.hpp"

namespace rffcast {

class StrainTable {
 public:
  /// T reduces A_cos + A_sin at this r, and `d` gives tr(Q A) at any μ.
  StrainTable(const Probes& probes, const Tridiagonal& T, double r, const RidgeAxis& axis,
              const std::function<double(double mu)>& d);

  [[nodiscard]] Strain at(double mu, double load) const;

 private:
  static constexpr std::array<double, 6> kLoads{0, 0.3, 0.55, 0.75, 0.9, 1};

  Column mu_;  // rising
  std::vector<std::array<Strain, kLoads.size()>> strains_;
};

}  // namespace rffcast
