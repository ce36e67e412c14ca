// Householder reductions on our threads. LAPACK's own would make the BLAS's threads meet at every column, which on a
// busy machine takes many times as long as the work.
#pragma once

#include <vector>

#include "linalg/reflectors.hpp"

namespace rffcast {

/// A = Q [B; 0] Pᵀ with B upper bidiagonal, for A with no fewer rows than columns.
struct BidiagonalForm {
  explicit BidiagonalForm(Dense A);

  Column diagonal, above;  ///< above(j) is B(j, j + 1)
  Reflectors Q, P;
};

/// A = [L 0] Qᵀ with L lower triangular, for A with no more rows than columns.
struct TriangularForm {
  explicit TriangularForm(Dense A);

  Dense L;
  std::vector<Reflectors> factors;  ///< Q is their product
};

}  // namespace rffcast
