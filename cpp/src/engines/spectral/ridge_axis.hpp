// Piecewise Chebyshev interpolation in the ridge μ.
//
// The moments are analytic in log μ within π of the real axis, so a panel that spans a factor of 16 converges like
// 4.7^−nodes whatever the data. Below the least eigenvalue one panel, linear in μ, reaches down to zero.
#pragma once

#include <optional>

#include "base/dense.hpp"

namespace rffcast {

class RidgeAxis {
 public:
  static constexpr Index kMostNodes = 24;
  static constexpr double kRatio = 16;
  using Basis = Eigen::Matrix<double, Eigen::Dynamic, 1, 0, kMostNodes>;

  /// Where a μ falls: the panel, and the position in it from −1 to 1.
  struct Place {
    Index panel;
    double x;
  };

  RidgeAxis() = default;

  /// Panels from kRatio^low to kRatio^high, after one from zero if `from_zero`, each of `order` nodes.
  RidgeAxis(int low, int high, bool from_zero, Index order)
      : low_(low), high_(high), from_zero_(from_zero), order_(order) {}

  /// The nodes that a panel needs for this relative error.
  static Index order_for(double error);

  /// log μ / log kRatio, which all axes share.
  static double position(double mu);

  /// The greatest k with kRatio^k ≤ mu.
  static int level(double mu);

  [[nodiscard]] Index panels() const { return high_ - low_ + (from_zero_ ? 1 : 0); }
  [[nodiscard]] bool from_zero() const { return from_zero_; }
  [[nodiscard]] int low() const { return low_; }
  [[nodiscard]] int high() const { return high_; }

  /// The μ of every node, panel by panel.
  [[nodiscard]] Column nodes() const;
  [[nodiscard]] Column nodes(Index panel) const;

  /// The derivatives in μ at the nodes, from the values there: functions × the nodes of the panels from `first` on.
  [[nodiscard]] Dense derivative(const ConstView& values, Index first = 0) const;

  /// From values (functions × nodes) to Chebyshev coefficients, at most `terms` for each panel.
  [[nodiscard]] Dense coefficients(const ConstView& values, Index terms = kMostNodes) const;

  /// Nothing if the axis does not reach μ. `position` is that of μ.
  [[nodiscard]] std::optional<Place> place(double mu, double position) const;
  [[nodiscard]] Basis basis(double x) const;

 private:
  int low_ = 0, high_ = 0;
  bool from_zero_ = false;
  Index order_ = 0;
};

}  // namespace rffcast
