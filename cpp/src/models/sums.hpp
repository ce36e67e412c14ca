// The normal equations of rows that come in batches, or lie on several machines.
#pragma once

#include "features/evaluator.hpp"
#include "rffcast/options.hpp"

namespace rffcast {

/// Of unscaled features, in the caller's units of weight. They are centred on their own means, which keeps the digits
/// of features that hardly vary.
struct Sums {
  double total = 0;  ///< of the weights
  Column x_mean, mean, y_mean;
  Dense G;    ///< ΦᵀΦ, in the lower triangle
  Dense rhs;  ///< yᵀΦ
};

/// A large batch may take single precision, if its rounding is far below `alpha`.
Sums sum_rows(const MapView& map, const Rows& X, const MatrixView& y, const std::optional<Vector>& sample_weight,
              double alpha, const Progress& progress);

/// As if all their rows had been summed at once (Chan, Golub and LeVeque, 1979).
Sums merge(const Sums& a, const Sums& b);

/// Moving the centre turns each pair of a cosine and a sine. So the sums of whole pairs, `from`, give those of any map
/// of cosines with the same frequencies and phases.
Sums turn(const Sums& sums, const MapView& from, const MapView& to);

struct Solved {
  Matrix coef;
  Vector intercept;
  Dense left_out;  ///< as in Fitted
};

/// Some of the rows that were summed, whose left-out predictions are wanted. There may be none.
struct Witnesses {
  Rows X;
  MatrixView y;
  std::optional<Vector> sample_weight;
};

/// Where rounding of G decides the model, this is the least one that fits what G can tell apart.
Solved solve(const Sums& sums, const MapView& map, double alpha, bool intercept, const Witnesses& witnesses);

}  // namespace rffcast
