// Orthogonal factorizations, for matrices whose Gram matrix would lose too many digits.
#pragma once

#include "base/dense.hpp"

namespace rffcast {

/// The thin A = U diag(sigma) Vt.
struct Svd {
  explicit Svd(Dense A);

  Dense U, Vt;
  Column sigma;
};

/// R of A = Q R, for A with no fewer rows than columns.
Dense triangular_factor(Dense A);

}  // namespace rffcast
