// Ridge regression of one size for many penalties.
#pragma once

#include <functional>
#include <vector>

#include "models/normal_equations.hpp"

namespace rffcast {

/// Solutions are rows: penalty by penalty, and within a penalty target by target.
struct RidgePath {
  Column penalties;  ///< for the unscaled features: alpha D/2
  Column mean;       ///< of the design's rows
  Dense beta;        ///< solutions × D
  Dense a;           ///< dual only, solutions × distinct rows: the residuals over the penalty

  /// x (G + penalty)⁻¹ xᵀ for each row x and penalty. It may overwrite the rows.
  std::function<Dense(Dense& rows)> forms;

  /// False where rounding decides the solution. It is then the least one that fits what float64 can tell apart.
  std::vector<bool> determined;
};

struct RidgeRequest {
  Column alphas;  ///< in the units where the mean weight is one
  bool wants_forms;
  double least_ratio;  ///< the least eigenvalue of G + penalty, over tr G, at which G is trusted
};

/// By Cholesky for few penalties, by one tridiagonal reduction for many, and by an SVD of the design itself where
/// the Gram matrix would lose too many digits.
RidgePath solve_ridge(const Samples& samples, const Design& design, NormalEquations equations,
                      const RidgeRequest& request);

/// Throws TooLarge unless `copies` Gram matrices of this size fit, with the features and `more` doubles.
void require_room_to_train(const Samples& samples, double n_components, double copies, double more);

}  // namespace rffcast
