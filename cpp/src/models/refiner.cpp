#include "models/refiner.hpp"

#include "linalg/blocked.hpp"

namespace rffcast {
namespace {

constexpr Index kMostSteps = 50;    // three times as many as the roughest sketch needs
constexpr Index kRowsPerSum = 256;  // past them, a sum in single precision loses more than its terms have

/// One pass over the rows. With u = Φ vᵀ − y: targets × (D + 1), holding uᵀ S Φ and then uᵀ S u. `y` may be null.
template <class S>
Dense pass(Sweep<S>& sweep, const Column& mean, const Dense& v, const Dense* y) {
  const Index D = v.cols(), targets = v.rows();
  const DenseOf<S> V = v.transpose().template cast<S>();
  const Eigen::RowVectorXd shift = mean.transpose() * V.template cast<double>();
  return sum_over(sweep.spans(), [&](Span span) -> Dense {
    Dense sums = Dense::Zero(D, targets);
    DenseOf<S> recent = DenseOf<S>::Zero(D, targets), u;
    Eigen::RowVectorXd total = Eigen::RowVectorXd::Zero(targets), loss = total;
    Index summed = span.start;
    sweep.run(span, {0, sweep.evaluator.map.W.cols()}, [&](Span rows, const ConstViewOf<S>& tile) {
      u.resize(rows.size, targets);
      blas::gemm<S>(1, tile.topRows(D), Op::T, V, Op::N, 0, u);
      for (Index t = 0; t < targets; ++t) {
        for (Index i = 0, row = rows.start; i < rows.size; ++i, ++row) {
          const double error = u(i, t) - shift(t) - (y != nullptr ? (*y)(row, t) : 0);
          u(i, t) = static_cast<S>(sweep.samples.S(row) * error);
          total(t) += u(i, t);
          loss(t) += u(i, t) * error;
        }
      }
      blas::gemm<S>(1, tile.topRows(D), Op::N, u, Op::N, rows.start == summed ? 0 : 1, recent);
      if (rows.end() - summed < kRowsPerSum && rows.end() < span.end()) return;
      sums += recent.template cast<double>();
      summed = rows.end();
    });
    Dense result(targets, D + 1);
    result << (sums - mean * total).transpose(), loss.transpose();
    return result;
  });
}

Eigen::ArrayXd ratio(const Eigen::ArrayXd& a, const Eigen::ArrayXd& b) { return (b > 0).select(a / b, 0); }

/// Whether noise of this variance in each feature is harmless, for rows of total weight n.
bool quiet(double variance, double n, double penalty, const Eigen::ArrayXd& norm2, const Eigen::ArrayXd& loss, double D,
           const Eigen::ArrayXd& df) {
  // It enters the predictions through β. It also fits a little of the residual, which moves them on the rows, and
  // moves β, beside its standard error, in the many directions that only the penalty holds.
  return (variance * n * norm2 <= square(kNoiseShare) * loss).all() &&
         variance * D / (4 * penalty) <= square(kNoiseShare) &&
         (variance * n / penalty * D <= square(kRefinedTo) * df.square() / D || loss == 0).all();
}

}  // namespace

template <class S>
Refined refine(Sweep<S>& sweep, const RidgeSystem& system, double noise, Dense& beta) {
  const Index D = beta.cols();
  const Dense start = pass(sweep, system.mean, beta, &system.y);
  Dense g = -start.leftCols(D) - system.penalty * beta, direction = Dense::Zero(beta.rows(), D);
  Eigen::ArrayXd objective = start.col(D) + system.penalty * row_dots(beta, beta);
  Eigen::ArrayXd rho = Eigen::ArrayXd::Zero(beta.rows());
  // The rough matrix exceeds the true one by at most this, from the sketch or else from rounding.
  const double excess = std::max(square(1 + std::sqrt(real(D) / system.sums)), 1.5);
  Eigen::ArrayXd df = Eigen::ArrayXd::Constant(beta.rows(), real(D));
  for (Index step = 0; step < kMostSteps; ++step) {
    report(1 - 0.4 * std::pow(0.75, step));
    const Eigen::ArrayXd norm2 = row_dots(beta, beta), loss = objective - system.penalty * norm2;
    const Dense z = system.rough.solve(g);
    const Eigen::ArrayXd last_rho = std::exchange(rho, row_dots(g, z).array());
    // A sketch's own solution is off by a share df/sums of the loss.
    if (step == 0 && system.sums < kInf) df = (system.sums * ratio(rho, loss)).max(1.0).min(real(D));
    if (!quiet(square(noise), sweep.samples.total, system.penalty, norm2, loss, real(D), df)) return Refined::too_noisy;
    const Eigen::ArrayXd share = (kVarianceGain * df.square() / real(D * sweep.samples.distinct)).min(1.0);
    if ((excess * rho <= square(kRefinedTo) * share * loss).all()) return Refined::converged;

    direction = z + ratio(rho, last_rho).matrix().asDiagonal() * direction;
    const Eigen::ArrayXd size = direction.rowwise().lpNorm<Eigen::Infinity>();
    const Dense unit = ratio(Eigen::ArrayXd::Ones(size.size()), size).matrix().asDiagonal() * direction;  // for floats
    const Dense image = pass(sweep, system.mean, unit, nullptr).leftCols(D) + system.penalty * unit;
    const Eigen::ArrayXd along = row_dots(g, unit), length = ratio(along, row_dots(unit, image));
    beta += length.matrix().asDiagonal() * unit;
    g -= length.matrix().asDiagonal() * image;
    objective -= length * along;
  }
  return Refined::stalled;
}

template Refined refine(Sweep<float>&, const RidgeSystem&, double, Dense&);
template Refined refine(Sweep<double>&, const RidgeSystem&, double, Dense&);

}  // namespace rffcast
