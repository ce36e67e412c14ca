// The models of one size at several penalties.
#pragma once

#include <memory>
#include <vector>

#include "models/gram_solver.hpp"

namespace rffcast {

/// Solutions are rows: penalty by penalty, and within a penalty target by target.
struct RidgePath {
  Column penalties;  ///< for the unscaled features: alpha D/2
  Column mean;       ///< of the design's rows
  Dense beta;        ///< solutions × D
  Dense a;           ///< dual only, solutions × distinct rows: the residuals over the penalty
  std::unique_ptr<GramSolver> solver;

  /// False where rounding decides the solution. It is then the least one that fits what float64 can tell apart.
  std::vector<bool> determined;

  double sketch_sums = kInf;  ///< if finite, the solver is that of a sketch with so many sums
};

}  // namespace rffcast
