#include "models/svd_ridge.hpp"

#include <utility>

#include "base/require.hpp"
#include "linalg/blocked.hpp"
#include "linalg/svd.hpp"

namespace rffcast {
namespace {

constexpr double kDeterminedMargin = 1e3;  // singular values this far above the noise leave three digits

/// The R of a QR factorization of [Φ y], taken in strips of rows. It has the singular values of Φ.
Dense compress_rows(const Samples& samples, const Design& design, Index D, const Column& mean) {
  const Index width = D + samples.targets;
  Dense R = Dense::Zero(width, width), scratch;
  for (const Span rows : split(design.rows(), std::max<Index>(2 * width, 4096))) {
    const auto root = samples.root_S.segment(rows.start, rows.size);
    Dense stacked(width + rows.size, width);
    stacked.topRows(width) = R;
    stacked.bottomLeftCorner(rows.size, D) = design.tile(rows, {0, D}, scratch) - root * mean.transpose();
    stacked.bottomRightCorner(rows.size, samples.targets) =
        root.asDiagonal() * samples.y_merged.middleRows(rows.start, rows.size);
    R = triangular_factor(std::move(stacked));
  }
  return R;
}

}  // namespace

double singular_noise(const Samples& samples, Index D) { return 8 * kEps * std::sqrt(samples.total * real(D)); }

void solve_by_svd(const Samples& samples, const Design& design, const NormalEquations& equations, bool padded,
                  RidgePath& path) {
  const Index D = equations.D, targets = samples.targets, count = path.penalties.size();
  const Index zeros = padded ? samples.m - D : 0;
  const bool dual = equations.dual || padded;
  const double order = real(dual ? samples.m : D);
  const double needed = (dual ? 4 * real(D + zeros) + 6 * order : 12 * order) * order;
  const std::string job = text("a fit of ", D, " features that are close to dependent"), advice = "use a larger alpha";
  require_lapack_order(order, needed, job, advice, Svd::kLargestOrder);
  require_memory(needed, job, advice);
  Dense matrix, rhs;
  if (dual) {
    Dense scratch;
    matrix = samples.basis.project(design.tile({0, design.rows()}, {0, D}, scratch).transpose()).transpose();
    widen(matrix, D + zeros);
    rhs = samples.projected_y();
  } else {
    const Dense R = compress_rows(samples, design, D, path.mean);
    matrix = R.topLeftCorner(D, D);
    rhs = R.topRightCorner(D, targets).transpose();
  }
  const Svd svd(std::move(matrix));
  const Eigen::ArrayXd sigma = svd.sigma;
  const double noise = singular_noise(samples, D);
  if (padded) path.penalties = path.penalties.cwiseMax(square(noise));  // the residual is the penalty times a
  path.solver = eigen_solver(dual ? svd.U : Dense(svd.Vt.transpose()), sigma.square(), path.penalties, square(noise));
  if (dual) path.a = samples.basis.expand(path.solver->solve(rhs));

  // β comes from the singular vectors themselves: through the solver it would lose the digits that G loses.
  const Dense along = blas::product(rhs, Op::N, svd.U, Op::N);
  Dense beta(count * targets, sigma.size());
  for (Index l = 0; l < count; ++l) {
    const Eigen::ArrayXd shifted = sigma.square() + path.penalties(l);
    beta.middleRows(l * targets, targets) = along * (sigma > noise).select(sigma / shifted, 0).matrix().asDiagonal();
    path.determined[l] = (shifted.head(sigma.size() - zeros) > square(kDeterminedMargin * noise)).all();
  }
  path.beta = parallel_product(beta, Op::N, svd.Vt.leftCols(D), Op::N);
}

}  // namespace rffcast
