// BLAS calls on Eigen views. Triangular and symmetric matrices are read from their lower triangle.
#pragma once

#include "base/blas_pool.hpp"
#include "base/dense.hpp"
#include "base/lapack.hpp"

namespace rffcast {

enum class Op : char { N = 'N', T = 'T' };

namespace blas {

inline int narrow(Index count) { return static_cast<int>(count); }

template <class Array>
int leading(const Array& A) {
  return narrow(std::max({A.outerStride(), A.rows(), Index{1}}));
}

template <class S>
const Routines<S>& routines() {
  return lapack();
}

/// Every routine is called through this.
template <class Routine, class... Arguments>
void call(Routine* routine, Arguments... arguments) {
  const BlasTurn turn;
  routine(arguments...);
}

/// y = alpha op(A) x + beta y, with the entries of x and y this far apart.
template <class S = double>
void gemv(double alpha, const ConstViewOf<S>& A, Op op, const S* x, S* y, double beta = 1, int x_step = 1,
          int y_step = 1) {
  const char flag = static_cast<char>(op);
  const int m = narrow(A.rows()), n = narrow(A.cols()), lda = leading(A);
  const auto a = static_cast<S>(alpha), b = static_cast<S>(beta);
  call(routines<S>().gemv, &flag, &m, &n, &a, A.data(), &lda, x, &x_step, &b, y, &y_step);
}

/// C = alpha op(A) op(B) + beta C
template <class S = double>
void gemm(double alpha, const ConstViewOf<S>& A, Op op_a, const ConstViewOf<S>& B, Op op_b, double beta, ViewOf<S> C) {
  if (C.size() == 0) return;
  if (A.size() > 0 && std::min(C.rows(), C.cols()) == 1) {  // gemm would copy the whole matrix to multiply one vector
    if (beta == 0) C.setZero();
    if (C.cols() == 1) return gemv<S>(alpha, A, op_a, B.data(), C.data(), beta, op_b == Op::N ? 1 : leading(B));
    return gemv<S>(alpha, B, op_b == Op::N ? Op::T : Op::N, A.data(), C.data(), beta, op_a == Op::N ? leading(A) : 1,
                   leading(C));
  }
  const char flag_a = static_cast<char>(op_a), flag_b = static_cast<char>(op_b);
  const int m = narrow(C.rows()), n = narrow(C.cols()), k = narrow(op_a == Op::N ? A.cols() : A.rows());
  const int lda = leading(A), ldb = leading(B), ldc = leading(C);
  const auto a = static_cast<S>(alpha), b = static_cast<S>(beta);
  call(routines<S>().gemm, &flag_a, &flag_b, &m, &n, &k, &a, A.data(), &lda, B.data(), &ldb, &b, C.data(), &ldc);
}

/// op(A) op(B)
template <class S = double>
DenseOf<S> product(const ConstViewOf<S>& A, Op op_a, const ConstViewOf<S>& B, Op op_b) {
  DenseOf<S> C = allocate<S>(op_a == Op::N ? A.rows() : A.cols(), op_b == Op::N ? B.cols() : B.rows());
  gemm<S>(1, A, op_a, B, op_b, 0, C);
  return C;
}

/// C = alpha op(A) op(A)ᵀ + beta C
template <class S = double>
void syrk(double alpha, const ConstViewOf<S>& A, Op op, double beta, ViewOf<S> C) {
  if (C.size() == 0) return;
  const char flag = static_cast<char>(op);
  const int n = narrow(C.rows()), k = narrow(op == Op::N ? A.cols() : A.rows()), lda = leading(A), ldc = leading(C);
  const auto a = static_cast<S>(alpha), b = static_cast<S>(beta);
  call(routines<S>().syrk, "L", &flag, &n, &k, &a, A.data(), &lda, &b, C.data(), &ldc);
}

template <class S>
void from_right(typename Routines<S>::Triangular* routine, ViewOf<S>& X, const ConstViewOf<S>& L, Op op) {
  if (X.size() == 0) return;
  const char flag = static_cast<char>(op);
  const int m = narrow(X.rows()), n = narrow(X.cols()), ldl = leading(L), ldx = leading(X);
  const S one = 1;
  call(routine, "R", "L", &flag, "N", &m, &n, &one, L.data(), &ldl, X.data(), &ldx);
}

/// X = X op(L)
template <class S = double>
void trmm(ViewOf<S> X, const ConstViewOf<S>& L, Op op) {
  from_right<S>(routines<S>().trmm, X, L, op);
}

/// X = X op(L)⁻¹
template <class S = double>
void trsm(ViewOf<S> X, const ConstViewOf<S>& L, Op op) {
  from_right<S>(routines<S>().trsm, X, L, op);
}

/// A = L Lᵀ in place; false if A is not positive definite.
template <class S = double>
bool potrf(ViewOf<S> A) {
  const int n = narrow(A.rows()), lda = leading(A);
  int info = 0;
  call(routines<S>().potrf, "L", &n, A.data(), &lda, &info);
  return info == 0;
}

/// Calls routine(work, lwork, info) twice: to ask for the size of the workspace, and to run. Returns info.
template <class Routine>
int with_workspace(const Routine& routine) {
  double wanted = 0;
  int size = -1, info = 0;
  routine(&wanted, &size, &info);
  if (info != 0 || !(wanted >= 0 && wanted <= std::numeric_limits<int>::max())) {
    throw TooLarge("a workspace is past 32-bit LAPACK's limit: use fewer rows or components");
  }
  size = std::max(1, static_cast<int>(wanted));
  Column work(size);
  routine(work.data(), &size, &info);
  return info;
}

}  // namespace blas
}  // namespace rffcast
