// Orthogonal factorizations, for matrices whose Gram matrix would lose too many digits.
#pragma once

#include "base/dense.hpp"

namespace rffcast {

/// The thin A = U diag(sigma) Vt.
struct Svd {
  /// Of the shorter side. LAPACK counts the 3 n² + 4 n doubles of its workspace in 32 bits.
  static constexpr int kLargestOrder = 26754;

  explicit Svd(Dense A);

  Dense U, Vt;
  Column sigma;

 private:
  void by_lapack(Dense A);
  void by_triangular_form(Dense A);
  void by_bidiagonal_form(Dense A);
};

/// A = [A 0]
inline void widen(Dense& A, Index columns) { A.conservativeResizeLike(Dense::Zero(A.rows(), columns)); }

/// R of A = Q R, for A with no fewer rows than columns.
Dense triangular_factor(Dense A);

}  // namespace rffcast
