// The kernels of equation (8).
#pragma once

#include "base/dense.hpp"

namespace rffcast {

/// Points in the paper's units, as columns, with their squared norms.
struct Points {
  explicit Points(Dense columns);

  Dense x;
  Column norm2;
};

/// K_cos and K_sin. With a random phase the two are equal: `cos` then holds their sum and `sin` is empty.
template <class Array>
struct KernelPair {
  Array cos, sin;
};

/// The lower triangles of K(X, X).
KernelPair<Dense> symmetric_kernels(const Points& points, bool split);

/// K(A, B): points of A × points of B.
KernelPair<Dense> cross_kernels(const Points& A, const Points& B, bool split);

/// K(x, x) for each point.
KernelPair<Column> kernel_diagonals(const Points& points, bool split);

/// The absolute rounding error of the kernel entries of a point with this squared norm.
double kernel_rounding(double norm2);

}  // namespace rffcast
