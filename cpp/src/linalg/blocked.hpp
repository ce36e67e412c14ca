// Dense kernels cut into blocks, so that our threads can share them and nearly all the work is GEMM.
#pragma once

#include "base/parallel.hpp"
#include "linalg/blas.hpp"

namespace rffcast {

/// The width of the panels of a square matrix of this order.
inline Index panel_width(Index order) { return std::clamp<Index>(order / 256 * 32, 64, 256); }

/// X = X op(L)⁻¹, on one thread. Halving L is as stable as trsm, and faster.
template <class S = double>
void solve_right(ViewOf<S> X, const ConstViewOf<S>& L, Op op) {
  const Index n = L.rows();
  if (n <= 32) {
    blas::trsm<S>(X, L, op);
    return;
  }
  const Index a = (n / 2 + 15) / 16 * 16, b = n - a;
  if (op == Op::T) {
    solve_right<S>(X.leftCols(a), L.topLeftCorner(a, a), op);
    blas::gemm<S>(-1, X.leftCols(a), Op::N, L.bottomLeftCorner(b, a), op, 1, X.rightCols(b));
    solve_right<S>(X.rightCols(b), L.bottomRightCorner(b, b), op);
  } else {
    solve_right<S>(X.rightCols(b), L.bottomRightCorner(b, b), op);
    blas::gemm<S>(-1, X.rightCols(b), Op::N, L.bottomLeftCorner(b, a), op, 1, X.leftCols(a));
    solve_right<S>(X.leftCols(a), L.topLeftCorner(a, a), op);
  }
}

/// X = X L⁻ᵀ on all threads. Then X Xᵀ is what X (L Lᵀ)⁻¹ Xᵀ was.
template <class S = double>
void whiten(ViewOf<S> X, const ConstViewOf<S>& L) {
  parallel_for(share(X.rows(), 64, 768),
               [&](Span rows) { solve_right<S>(X.middleRows(rows.start, rows.size), L, Op::T); });
}

/// One panel of columns of the lower triangle of C = alpha op(A) op(A)ᵀ + beta C.
template <class S = double>
void gram_panel(double alpha, const ConstViewOf<S>& A, Op op, double beta, ViewOf<S> C, Span panel) {
  const auto part = [&](Index start, Index size) {
    return op == Op::N ? A.block(start, 0, size, A.cols()) : A.block(0, start, A.rows(), size);
  };
  const Index below = C.rows() - panel.end();
  blas::syrk<S>(alpha, part(panel.start, panel.size), op, beta,
                C.block(panel.start, panel.start, panel.size, panel.size));
  if (below == 0) return;
  blas::gemm<S>(alpha, part(panel.end(), below), op, part(panel.start, panel.size), op == Op::N ? Op::T : Op::N, beta,
                C.block(panel.end(), panel.start, below, panel.size));
}

/// Wide panels are quicker, but each thread needs several to end with the others.
inline Index gram_panel_width(Index order) {
  return threads() == 1 ? order : std::clamp<Index>(order / (Index{96} * threads()) * 32, 64, 768);
}

/// The lower triangle of C = op(A) op(A)ᵀ + beta C.
inline void gram(const ConstView& A, Op op, double beta, View C) {
  parallel_for(split(C.rows(), gram_panel_width(C.rows())), [&](Span panel) { gram_panel(1, A, op, beta, C, panel); });
}

/// op(A) op(B) on all threads, which share its longer side.
inline Dense parallel_product(const ConstView& A, Op op_a, const ConstView& B, Op op_b) {
  const Index rows = op_a == Op::N ? A.rows() : A.cols(), cols = op_b == Op::N ? B.cols() : B.rows();
  const Index inner = op_a == Op::N ? A.cols() : A.rows();
  Dense C = allocate(rows, cols);
  const Index least = 1 + 1000000 / std::max<Index>(inner * std::min(rows, cols), 1);
  parallel_for(share(std::max(rows, cols), least, 2048), [&](Span span) {
    const Span r = rows >= cols ? span : Span{0, rows}, c = rows >= cols ? Span{0, cols} : span;
    blas::gemm(1, op_a == Op::N ? A.block(r.start, 0, r.size, inner) : A.block(0, r.start, inner, r.size), op_a,
               op_b == Op::N ? B.block(0, c.start, inner, c.size) : B.block(c.start, 0, c.size, inner), op_b, 0,
               C.block(r.start, c.start, r.size, c.size));
  });
  return C;
}

/// A = L Lᵀ in place; false if A is not positive definite.
template <class S = double>
bool cholesky(ViewOf<S> A) {
  const Index n = A.rows(), width = n <= 256 ? n : panel_width(n);
  bool definite = blas::potrf<S>(A.topLeftCorner(width, width));
  for (Index done = width; definite && done < n; done += width) {
    auto panel = A.block(done, done - width, n - done, width);
    auto rest = A.bottomRightCorner(n - done, n - done);
    whiten<S>(panel, A.block(done - width, done - width, width, width));
    parallel_for(split(n - done, width), [&](Span next) {
      gram_panel<S>(-1, panel, Op::N, 1, rest, next);
      if (next.start == 0) definite = blas::potrf<S>(rest.topLeftCorner(next.size, next.size));  // looks ahead
    });
  }
  return definite;
}

/// The sum of body(span) over the spans, in an order that does not depend on the threads.
inline Dense sum_over(const std::vector<Span>& spans, const std::function<Dense(Span)>& body) {
  std::vector<Dense> parts(spans.size());
  parallel_for(length(spans), [&](Index s) { parts[s] = body(spans[s]); });
  for (Index s = 1; s < length(parts); ++s) parts[0] += parts[s];
  return parts[0];
}

/// body(j) for each column of a triangle of this order, on all threads if it is large.
template <class Body>
void for_each_column(Index order, const Body& body) {
  parallel_for(split(order, order <= 256 ? 256 : 64), [&](Span panel) {
    for (Index j = panel.start; j < panel.end(); ++j) body(j);
  });
}

/// A copy of the lower triangle of A, times a factor.
template <class S = double>
DenseOf<S> lower_copy(const ConstView& A, double factor = 1) {
  const Index n = A.rows();
  DenseOf<S> copy = allocate<S>(n, n);
  for_each_column(n, [&](Index j) { copy.col(j).tail(n - j) = (factor * A.col(j).tail(n - j)).template cast<S>(); });
  return copy;
}

}  // namespace rffcast
