// Any gamma as a linear map of the rows into the paper's units, in which the kernel is exp(−‖x − x′‖²/2).
#pragma once

#include "data/rows.hpp"
#include "rffcast/options.hpp"

namespace rffcast {

/// L = mix · diag(scale), with LᵀL = 2Γ. A diagonal Γ gives the same L in whichever form it is given.
class Bandwidth {
 public:
  /// Checks gamma against the p columns of X.
  Bandwidth(const Gamma& gamma, Index p);

  /// L x for each column x.
  [[nodiscard]] Dense map(Dense columns) const;

  /// Lᵀ w for each column w, so that w·Lx becomes w·x.
  void map_frequencies(View columns) const;

  /// ‖L (x − center)‖² for these rows.
  [[nodiscard]] Column norms2(const Rows& X, const Indices& which, const Column& center) const;

  [[nodiscard]] double largest_scale() const { return scale_.lpNorm<Eigen::Infinity>(); }

 private:
  Column scale_;
  Dense mix_;  // symmetric; empty for the identity
};

}  // namespace rffcast
