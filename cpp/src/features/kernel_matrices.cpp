#include "features/kernel_matrices.hpp"

#include "base/require.hpp"
#include "features/bandwidth.hpp"
#include "features/fourier.hpp"
#include "linalg/blocked.hpp"
#include "rffcast/problem.hpp"

namespace rffcast {

KernelPair<Dense> symmetric_kernels(const Family& family, const Points& points) {
  const Index n = points.norm2.size();
  KernelPair<Dense> K{allocate(n, n), family.two_kernels() ? allocate(n, n) : Dense()};
  parallel_for(split(n, panel_width(n)), [&](Span panel) {
    gram_panel(1, points.x, Op::T, 0, K.cos, panel);
    for (Index j = panel.start; j < panel.end(); ++j) family.finish_column(K, points, points, j, j);
  });
  const KernelPair<Column> diagonals = family.diagonals(points);
  K.cos.diagonal() = diagonals.cos;
  if (family.two_kernels()) K.sin.diagonal() = diagonals.sin;
  return K;
}

KernelPair<Dense> cross_kernels(const Family& family, const Points& A, const Points& B) {
  const Index rows = A.norm2.size(), cols = B.norm2.size();
  KernelPair<Dense> K{allocate(rows, cols), family.two_kernels() ? allocate(rows, cols) : Dense()};
  parallel_for(share(cols, 1 + 30000 / rows, 1024), [&](Span panel) {
    blas::gemm(1, A.x, Op::T, B.x.middleCols(panel.start, panel.size), Op::N, 0,
               K.cos.middleCols(panel.start, panel.size));
    for (Index j = panel.start; j < panel.end(); ++j) family.finish_column(K, A, B, 0, j);
  });
  return K;
}

std::pair<Matrix, Matrix> kernels(const Rows& X, const Rows& X2, const Gamma& gamma, int threads) {
  const Call call({}, threads);
  const Bandwidth bandwidth(gamma, X.cols());
  const double scale = bandwidth.largest_scale();
  require_values(X, "X", scale);
  require_values(X2, "X2", scale);
  require_columns(X2, "X2", X.cols(), "X");
  require_memory(2 * real(X.rows()) * real(X2.rows()) + 2048 * real(X2.rows()) + real(X2.size()) +
                     real(X.cols()) * std::min(real(X.rows()), 256.0 * rffcast::threads()),
                 text("a pair of kernels of ", X.rows(), " by ", X2.rows()),
                 "pass the rows in blocks, or use simulate, which needs no kernel");
  const Column origin = Column::Zero(X.cols());
  const auto points = [&](const Rows& of, Span rows) {
    return Points(bandwidth.map(centred_columns(of, consecutive(rows.size, rows.start), origin)));
  };
  const Points columns = points(X2, {0, X2.rows()});
  std::pair<Matrix, Matrix> result{Matrix(X.rows(), X2.rows()), Matrix(X.rows(), X2.rows())};
  prefer_huge_pages(result.first.data(), sizeof(double) * result.first.size());
  prefer_huge_pages(result.second.data(), sizeof(double) * result.second.size());
  parallel_for(share(X.rows(), 64, 256), [&](Span rows) {
    const KernelPair<Dense> K = cross_kernels(cos_sin_family(), columns, points(X, rows));
    result.first.middleRows(rows.start, rows.size) = K.cos.transpose();
    result.second.middleRows(rows.start, rows.size) = K.sin.transpose();
  });
  return result;
}

}  // namespace rffcast
