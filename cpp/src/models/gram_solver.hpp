// (G + penalty)⁻¹ for several penalties. A solver can wrap another, to refine what that one gives.
#pragma once

#include <functional>
#include <memory>

#include "linalg/band.hpp"

namespace rffcast {

class GramSolver {
 public:
  virtual ~GramSolver() = default;

  /// rhs (G + penalty)⁻¹, stacked penalty by penalty.
  [[nodiscard]] virtual Dense solve(Dense rhs) const = 0;

  /// x (G + penalty)⁻¹ xᵀ for each row x and each penalty.
  [[nodiscard]] virtual Dense forms(Dense rows) const = 0;

  /// use(l, rows · W) for each penalty l, with W Wᵀ = (G + penalty)⁻¹.
  using Use = std::function<void(Index l, const Dense& whitened)>;
  virtual void whiten(Dense rows, const Use& use) const = 0;
};

/// One factorization of the lower triangle G for each penalty; null if one is not positive definite.
std::unique_ptr<GramSolver> cholesky_solver(Dense G, const Column& penalties, bool single);

/// One reduction for all penalties. `leverages` is how many rows will ask for their forms.
std::unique_ptr<GramSolver> reduction_solver(Band B, const Column& penalties, Index order, Index leverages);

/// For G = axes diag(values) axesᵀ, with no eigenvalue of G + penalty taken below `least`.
std::unique_ptr<GramSolver> eigen_solver(Dense axes, const Column& values, const Column& penalties, double least);

}  // namespace rffcast
