#include "theory/kernels.hpp"

#include <cmath>
#include <utility>

#include "base/require.hpp"
#include "base/simd.hpp"
#include "linalg/blocked.hpp"
#include "rffcast/problem.hpp"

namespace rffcast {
namespace {

/// The exponent |g| − (‖x‖² + ‖x′‖²)/2 is off by eps times the norms. Past this it comes from x ∓ x′ instead.
constexpr double kLargeNorm2 = 32;

/// With g = xᵀx′, b = exp(exponent) and e = expm1(−2|g|): K_cos = b (1 + e/2) and K_sin = −sign(g) b e/2.
/// This neither overflows nor cancels.
RFFCAST_INLINE inline void split_entry(double g, double exponent, double& cos, double& sin) {
  const double b = simd::Exponential(exponent < 0 ? exponent : 0).exp();
  const double half = b * simd::Exponential(-2 * std::abs(g)).expm1() / 2;
  cos = b + half;
  sin = std::copysign(half, g);
}

/// Turns the inner products in column j of K.cos, from row `from` down, into kernel entries.
void finish_column(KernelPair<Dense>& K, const Points& A, const Points& B, Index from, Index j, double largest_norm2) {
  const bool split = K.sin.size() > 0;
  const Index count = A.norm2.size() - from;
  const double* norm2 = A.norm2.data() + from;
  const double own_norm2 = B.norm2(j);
  double* cos = &K.cos(from, j);
  double* exponent = split ? &K.sin(from, j) : cos;

  const bool large = largest_norm2 + own_norm2 > 2 * kLargeNorm2;
  if (large) {
    for (Index i = 0; i < count; ++i) {
      const double g = cos[i], mean = (norm2[i] + own_norm2) / 2;
      exponent[i] = (split ? std::abs(g) : g) - mean;
      if (mean > kLargeNorm2 && exponent[i] > -1e-12 * mean - 40 &&
          exponent[i] > -1e-12 * mean - std::log(mean / kLargeNorm2)) {
        exponent[i] = -(A.x.col(from + i) - (split && g < 0 ? -1.0 : 1.0) * B.x.col(j)).squaredNorm() / 2;
      }
    }
  }
  simd::run([=]() RFFCAST_INLINE {
    if (!large) {
      for (Index i = 0; i < count; ++i) exponent[i] = (split ? std::abs(cos[i]) : cos[i]) - (norm2[i] + own_norm2) / 2;
    }
    if (split) {
      for (Index i = 0; i < count; ++i) split_entry(cos[i], exponent[i], cos[i], exponent[i]);
    } else {
      for (Index i = 0; i < count; ++i) cos[i] = simd::Exponential(cos[i] < 0 ? cos[i] : 0).exp();
    }
  });
}

}  // namespace

Points::Points(Dense columns) : x(std::move(columns)), norm2(x.colwise().squaredNorm().transpose()) {}

KernelPair<Dense> symmetric_kernels(const Points& points, bool split_kernels) {
  const Index n = points.norm2.size();
  KernelPair<Dense> K{allocate(n, n), split_kernels ? allocate(n, n) : Dense()};
  const double largest = points.norm2.maxCoeff();
  parallel_for(split(n, panel_width(n)), [&](Span panel) {
    gram_panel(1, points.x, Op::T, 0, K.cos, panel);
    for (Index j = panel.start; j < panel.end(); ++j) finish_column(K, points, points, j, j, largest);
  });
  const KernelPair<Column> diagonals = kernel_diagonals(points, split_kernels);
  K.cos.diagonal() = diagonals.cos;
  if (split_kernels) K.sin.diagonal() = diagonals.sin;
  return K;
}

KernelPair<Dense> cross_kernels(const Points& A, const Points& B, bool split_kernels) {
  const Index rows = A.norm2.size(), cols = B.norm2.size();
  KernelPair<Dense> K{allocate(rows, cols), split_kernels ? allocate(rows, cols) : Dense()};
  const double largest = A.norm2.maxCoeff();
  parallel_for(share(cols, 1 + 30000 / rows, 1024), [&](Span panel) {
    blas::gemm(1, A.x, Op::T, B.x.middleCols(panel.start, panel.size), Op::N, 0,
               K.cos.middleCols(panel.start, panel.size));
    for (Index j = panel.start; j < panel.end(); ++j) finish_column(K, A, B, 0, j, largest);
  });
  return K;
}

KernelPair<Column> kernel_diagonals(const Points& points, bool split) {
  const Index n = points.norm2.size();
  KernelPair<Column> diagonals{Column::Ones(n), Column(split ? n : 0)};
  for (Index i = 0; i < diagonals.sin.size(); ++i) split_entry(points.norm2(i), 0, diagonals.cos(i), diagonals.sin(i));
  return diagonals;
}

double kernel_rounding(double norm2) {
  // Past kLargeNorm2 only the rounding of x itself still grows, with ‖x‖.
  return kEps * (1 + std::min(norm2, kLargeNorm2 + std::sqrt(norm2)));
}

std::pair<Matrix, Matrix> kernels(const MatrixView& X, const MatrixView& X2, double gamma) {
  require_gamma(gamma);
  const double scale = std::sqrt(2 * gamma);
  require_values(X, "X", scale);
  require_values(X2, "X2", scale);
  require_columns(X2, "X2", X.cols(), "X");
  require_memory(2 * real(X.rows()) * real(X2.rows()) + 2048 * real(X2.rows()) + real(X2.size()),
                 text("a pair of kernels of ", X.rows(), " by ", X2.rows()),
                 "pass the rows in blocks, or use simulate, which needs no kernel");
  const Call call;
  expect_work(2 * real(X.rows()) * real(X2.rows()) * real(X.cols() + 100));
  const Points columns(scale * X2.transpose());
  std::pair<Matrix, Matrix> result{Matrix(X.rows(), X2.rows()), Matrix(X.rows(), X2.rows())};
  prefer_huge_pages(result.first.data(), sizeof(double) * result.first.size());
  prefer_huge_pages(result.second.data(), sizeof(double) * result.second.size());
  parallel_for(share(X.rows(), 64, 256), [&](Span rows) {
    const KernelPair<Dense> K =
        cross_kernels(columns, Points(scale * X.middleRows(rows.start, rows.size).transpose()), true);
    result.first.middleRows(rows.start, rows.size) = K.cos.transpose();
    result.second.middleRows(rows.start, rows.size) = K.sin.transpose();
  });
  return result;
}

}  // namespace rffcast
