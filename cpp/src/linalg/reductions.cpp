#include "linalg/reductions.hpp"

#include <utility>

#include "linalg/blocked.hpp"

namespace rffcast {
namespace {

constexpr Index kPanel = 32;          // columns; a wider panel makes products faster, but leaves more to one thread
constexpr Index kLeastShare = 30000;  // entries of a matrix; reading fewer is quicker than handing them to a thread

/// op(A) x. A thread gets the same columns either way, so that they stay in its cache.
Column times(const ConstView& A, Op op, const Column& x) {
  const std::vector<Span> strips = share(A.cols(), 1 + kLeastShare / A.rows(), A.cols());
  Dense parts = op == Op::N ? Dense::Zero(A.rows(), length(strips)) : Dense::Zero(A.cols(), 1);
  parallel_for(length(strips), [&](Index s) {
    const auto [start, size] = strips[s];
    blas::gemv(1, A.middleCols(start, size), op, op == Op::N ? &x(start) : x.data(),
               op == Op::N ? &parts(0, s) : &parts(start, 0));
  });
  return parts.rowwise().sum();
}

/// The updates −l rᵀ of a panel's steps, held back so that the rest of the matrix gets them in one product.
/// A vector shorter than a side of the matrix stands for its last rows or columns.
class Updates {
 public:
  explicit Updates(const ConstView& A) : left_(A.rows(), 2 * kPanel), right_(A.cols(), 2 * kPanel) {}

  void add(const Column& l, const Column& r) {
    left_.col(count_).tail(l.size()) = l;
    right_.col(count_++).tail(r.size()) = r;
  }

  /// The updated column j of op(A), from the one in A.
  [[nodiscard]] Column column(Op op, Index j, Column stale) const {
    return subtract(op, right(op).row(j).head(count_).transpose(), std::move(stale));
  }

  /// The updated op(A) x, from the product with A.
  [[nodiscard]] Column product(Op op, const Column& x, Column stale) const {
    Column weights = Column::Zero(count_);
    blas::gemv(1, right(op).bottomLeftCorner(x.size(), count_), Op::T, x.data(), weights.data());
    return subtract(op, weights, std::move(stale));
  }

  /// Updates the last rows and columns of the matrix, and forgets the updates.
  void apply(View rest) {
    const auto L = left_.bottomLeftCorner(rest.rows(), count_), R = right_.bottomLeftCorner(rest.cols(), count_);
    parallel_for(split(rest.cols(), 192), [&](Span strip) {
      blas::gemm(-1, L, Op::N, R.middleRows(strip.start, strip.size), Op::T, 1,
                 rest.middleCols(strip.start, strip.size));
    });
    count_ = 0;
  }

 private:
  [[nodiscard]] const Dense& right(Op op) const { return op == Op::N ? right_ : left_; }

  [[nodiscard]] Column subtract(Op op, const Column& weights, Column y) const {
    blas::gemv(-1, (op == Op::N ? left_ : right_).bottomLeftCorner(y.size(), count_), Op::N, weights.data(), y.data());
    return y;
  }

  Dense left_, right_;
  Index count_ = 0;
};

/// The v of the reflector I − tau v vᵀ that takes x to (head, 0, …).
Column reflector(Column x, double& tau, double& head) {
  const int size = blas::narrow(x.size()), step = 1;
  blas::call(lapack().larfg, &size, x.data(), x.data() + 1, &step, &tau);
  head = std::exchange(x(0), 1);
  return x;
}

}  // namespace

BidiagonalForm::BidiagonalForm(Dense A) : diagonal(A.cols()), above(A.cols() - 1) {
  const Index m = A.rows(), n = A.cols();
  Column tau_left(n), tau_right(n - 1);
  Dense right = allocate(n, n - 1);
  Updates updates(A);
  for (const Span panel : split(n, kPanel)) {
    for (Index j = panel.start; j < panel.end(); ++j) {
      const Index rest = n - j - 1;
      const Column u = reflector(updates.column(Op::N, j, A.col(j).tail(m - j)), tau_left(j), diagonal(j));
      A.col(j).tail(m - j) = u;
      if (rest == 0) break;
      updates.add(u, tau_left(j) * updates.product(Op::T, u, times(A.bottomRightCorner(m - j, rest), Op::T, u)));
      const Column v = reflector(updates.column(Op::T, j, A.row(j).tail(rest).transpose()), tau_right(j), above(j));
      right.col(j).tail(rest) = v;
      updates.add(tau_right(j) * updates.product(Op::N, v, times(A.bottomRightCorner(m - j - 1, rest), Op::N, v)), v);
    }
    updates.apply(A.bottomRightCorner(m - panel.end(), n - panel.end()));
  }
  Q = Reflectors(std::move(A), tau_left, 0);
  P = Reflectors(std::move(right), tau_right, 1);
}

TriangularForm::TriangularForm(Dense A) {
  for (const Span panel : split(A.rows(), kPanel)) {
    auto rows = A.middleRows(panel.start, panel.size).rightCols(A.cols() - panel.start);
    Dense vectors = rows.transpose();
    Column tau(panel.size);
    const int m = blas::narrow(vectors.rows()), n = blas::narrow(panel.size);
    blas::with_workspace([&](double* work, const int* size, int* info) {
      blas::call(lapack().geqrf, &m, &n, vectors.data(), &m, tau.data(), work, size, info);
    });
    rows.leftCols(n) = vectors.topRows(n).transpose();
    factors.emplace_back(std::move(vectors), tau, 0).rotate(A.bottomRows(A.rows() - panel.end()));
  }
  L = allocate(A.rows(), A.rows());
  L = A.leftCols(A.rows()).triangularView<Eigen::Lower>();
}

}  // namespace rffcast
