// The mean and the variance of each case's scores at one r, for error rates. They need some four digits only.
#pragma once

#include <memory>
#include <vector>

#include "engines/spectral/ridge_axis.hpp"
#include "theory/error_rate.hpp"

namespace rffcast {

/// Each matrix has Chebyshev coefficients in its columns, panel by panel.
struct ScoreTable {
  static constexpr Index kTerms = 7;  ///< of a panel, for each case

  ScoreTable(double r, const RidgeAxis& axis, Index cases, Index targets);

  static double footprint(double cases, double targets, double panels);

  /// From the values at one panel's nodes, for the cases from `first` on.
  void fill(Index panel, Index first, const ConstView& means, const ConstView& potentials);

  double r;
  RidgeAxis axis;
  DenseOf<float> mean;  ///< the targets of each case in turn
  Dense theta;          ///< θ_cos + θ_sin of each case, and in kTerms more columns its potential
  Dense q;              ///< with all the terms: the entries of aᵀAa, and under them those of their potential
};

/// A solved point whose outcome lacks its error rates.
struct Unrated {
  GridPoint point;
  State state;
  Moments moments;
  Outcome* outcome;
};

/// `tables` rise in r, and cover the points' μ.
void rate(const std::vector<std::shared_ptr<const ScoreTable>>& tables, const std::vector<ErrorRate>& rates,
          const Constants& constants, const std::vector<Unrated>& points);

}  // namespace rffcast
