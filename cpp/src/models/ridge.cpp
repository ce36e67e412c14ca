#include "models/ridge.hpp"

#include <memory>
#include <utility>

#include "base/require.hpp"
#include "linalg/blocked.hpp"
#include "linalg/svd.hpp"
#include "linalg/tridiagonal.hpp"

namespace rffcast {
namespace {

/// Sets path.forms, and returns rhs (G + penalty)⁻¹ for each penalty.
Dense by_cholesky(NormalEquations& equations, RidgePath& path, bool wants_forms) {
  const Index count = path.penalties.size(), targets = equations.rhs.rows();
  auto factors = std::make_shared<std::vector<Dense>>();
  Dense solutions = equations.rhs.replicate(count, 1);
  for (Index l = 0; l < count; ++l) {
    Dense L = l + 1 == count ? std::move(equations.G) : lower_copy(equations.G);
    L.diagonal().array() += path.penalties(l);
    if (!cholesky(L)) throw std::runtime_error("a Gram matrix with a safe penalty is not positive definite");
    whiten(solutions.middleRows(l * targets, targets), L);
    solve_right(solutions.middleRows(l * targets, targets), L, Op::N);
    if (wants_forms) factors->push_back(std::move(L));
  }
  path.forms = [factors](Dense& rows) {
    Dense forms(rows.rows(), length(*factors));
    for (Index l = 0; l < forms.cols(); ++l) {
      Dense whitened = rows;
      whiten(whitened, (*factors)[l]);
      forms.col(l) = row_dots(whitened, whitened);
    }
    return forms;
  };
  return solutions;
}

Dense by_reduction(const std::shared_ptr<const Tridiagonal>& T, Dense rhs, RidgePath& path) {
  const auto shifted = std::make_shared<const ShiftedTridiagonal>(T->shifted(path.penalties));
  T->rotate(rhs);
  Dense solutions = shifted->solve(rhs, {0, shifted->count()});
  T->rotate_back(solutions);
  path.forms = [T, shifted](Dense& rows) {
    T->rotate(rows);
    return shifted->forms(rows);
  };
  return solutions;
}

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

/// The features are of order one and rounded, so singular values below this are noise.
double singular_noise(const Samples& samples, Index D) { return 8 * kEps * std::sqrt(samples.total * real(D)); }

void by_svd(const Samples& samples, const Design& design, const NormalEquations& equations, RidgePath& path) {
  const Index D = equations.D, targets = samples.targets, count = path.penalties.size();
  const double order = real(std::min(D, samples.m));
  require_memory((equations.dual ? 4 * real(D) + 6 * order : 12 * order) * order,
                 text("a fit of ", D, " features that are close to dependent"), "use a larger alpha");
  Dense matrix, rhs = equations.rhs;
  if (equations.dual) {
    Dense scratch;
    matrix = samples.basis.project(design.tile({0, design.rows()}, {0, D}, scratch).transpose()).transpose();
  } else {
    const Dense R = compress_rows(samples, design, D, path.mean);
    matrix = R.topLeftCorner(D, D);
    rhs = R.topRightCorner(D, targets).transpose();
  }
  const Svd svd(std::move(matrix));
  const Dense along = blas::product(rhs, Op::N, svd.U, Op::N);
  const Eigen::ArrayXd sigma = svd.sigma;
  const double noise = singular_noise(samples, D);

  Dense inverse(sigma.size(), count), a(count * targets, sigma.size()), beta(count * targets, sigma.size());
  for (Index l = 0; l < count; ++l) {
    inverse.col(l) = (sigma.square() + path.penalties(l)).max(square(noise)).inverse();
    a.middleRows(l * targets, targets) = along * inverse.col(l).asDiagonal();
    beta.middleRows(l * targets, targets) =
        a.middleRows(l * targets, targets) * (sigma > noise).select(sigma, 0).matrix().asDiagonal();
    path.determined[l] = (sigma.square() + path.penalties(l) > square(1e3 * noise)).all();
  }
  path.beta = parallel_product(beta, Op::N, svd.Vt, Op::N);
  if (equations.dual) path.a = samples.basis.expand(parallel_product(a, Op::N, svd.U, Op::T));
  path.forms = [axes = equations.dual ? svd.U : Dense(svd.Vt.transpose()), inverse](Dense& rows) {
    return blas::product(blas::product(rows, Op::N, axes, Op::N).cwiseAbs2(), Op::N, inverse, Op::N);
  };
}

}  // namespace

RidgePath solve_ridge(const Samples& samples, const Design& design, NormalEquations equations,
                      const RidgeRequest& request) {
  const Index D = equations.D, count = request.alphas.size();
  RidgePath path{
      (request.alphas * (real(D) / 2)).cwiseMin(1e280), equations.mean, {}, {}, {}, std::vector<bool>(count, true)};
  const double scale = equations.G.trace() + samples.total * equations.mean.squaredNorm();
  const double trusted = std::max(request.least_ratio * scale, square(1e4 * singular_noise(samples, D)));
  const double least = path.penalties.minCoeff();

  Dense solutions;
  if (least >= trusted && count <= (request.wants_forms ? 3 : 6)) {
    solutions = by_cholesky(equations, path, request.wants_forms);
  } else if (auto T = std::make_shared<const Tridiagonal>(std::move(equations.G)); T->definite(least - trusted)) {
    solutions = by_reduction(T, equations.rhs, path);
  } else {
    T.reset();
    by_svd(samples, design, equations, path);
    return path;
  }
  if (!equations.dual) {
    path.beta = std::move(solutions);
    return path;
  }
  path.a = samples.basis.expand(solutions);
  path.beta.resize(path.a.rows(), D);
  Dense scratch;
  for (const Span columns : Design::strips({0, D}, design.rows())) {
    path.beta.middleCols(columns.start, columns.size) =
        parallel_product(path.a, Op::N, design.tile({0, design.rows()}, columns, scratch), Op::N);
  }
  return path;
}

void require_room_to_train(const Samples& samples, double n_components, double copies, double more) {
  const double order = std::min(n_components, real(samples.distinct));
  const double needed = copies * order * order + 2048 * order + n_components * real(samples.X.cols() + 3) + more;
  const std::string job =
      text("training with n_components = ", n_components, " on ", samples.distinct, " distinct rows");
  const std::string advice = "use fewer components; forecast, unlike simulate, takes any number";
  require_memory(needed, job, advice);
  require_lapack_order(order, needed, job, advice);
}

}  // namespace rffcast
