#include "engines/cholesky/point_solver.hpp"

#include <utility>

#include "linalg/blocked.hpp"

namespace rffcast {
namespace {

// Below these orders, exact second moments and double precision cost less than the steps that they save.
constexpr Index kLeastEstimated = 200, kLeastRough = 320;
constexpr double kSameEstimate = 3e-3;  // a step in r and log μ that moves second moments by less than their noise

/// x K xᵀ for each row x of X, from the lower triangle of K. `scratch` is overwritten.
Column quadratic_forms(const ConstView& X, const ConstView& K, Dense& scratch) {
  scratch = X;
  blas::trmm(scratch, K, Op::N);
  Column forms = Column::Zero(X.rows());
  for (Index j = 0; j < X.cols(); ++j) forms += X.col(j).cwiseProduct(2 * scratch.col(j) - K(j, j) * X.col(j));
  return forms;
}

}  // namespace

double PointSolver::footprint(const Samples& samples) {
  const double m = real(samples.m), block = real(block_size(samples.m));
  return 2.2 * m * m + threads() * block * (2 * m + real(samples.X.cols() + samples.targets)) +
         real(samples.targets + 4) * (3 * m + real(samples.X_test.rows()));
}

PointSolver::PointSolver(const DenseKernels& kernels, std::vector<Block> blocks, double rtol)
    : kernels_(kernels),
      blocks_(std::move(blocks)),
      tolerance_(rtol / 3),  // the training error goes with μ²
      rows_(blocks_.size()) {}

const Factorization<double>& PointSolver::precise() const {
  if (!precise_) throw std::logic_error("no point has been solved");
  return *precise_;
}

std::optional<Traces> PointSolver::rough_traces(const Weights& weights) {
  precise_.reset();
  if (!rough_) rough_.emplace(kernels_);
  if (!rough_->factor(weights)) return std::nullopt;
  rough_->estimate_second_moments();
  constexpr double kFloatOverDouble = 0x1p29;
  if (!(kFloatOverDouble * resolvent_noise(rough_->traces, kernels_.constants) < 10)) return std::nullopt;
  return rough_->traces;
}

std::optional<Traces> PointSolver::traces_at(State state, Effort& effort) {
  const Weights weights(state, 1 / (1 + state.mu));  // so that Q neither overflows nor vanishes at any μ
  ++factorizations_;
  if (kernels_.m < kLeastEstimated) effort = Effort::exact;
  if (kernels_.m < kLeastRough) effort = std::max(effort, Effort::precise);
  if (effort == Effort::rough) return rough_traces(weights);

  rough_.reset();
  if (!precise_) precise_.emplace(kernels_);
  if (!precise_->factor(weights)) return std::nullopt;
  exact_ = effort == Effort::exact;
  const bool near = estimated_at_ && std::abs(state.r - estimated_at_->r) < kSameEstimate &&
                    std::abs(state.mu - estimated_at_->mu) <= kSameEstimate * state.mu;
  if (exact_) {
    precise_->compute_second_moments();
  } else if (!near) {
    precise_->estimate_second_moments();
    estimated_at_ = state;
  }
  return precise_->traces;
}

Outcome PointSolver::solve(GridPoint point) {
  estimated_at_.reset();
  const Root root = find_root([this](State state, Effort& effort) { return traces_at(state, effort); }, point,
                              kernels_.constants, tolerance_, last_);
  if (root.stop != Stop::converged) {
    Outcome lost;
    lost.converged = root.stop != Stop::diverged;
    return lost;
  }
  if (std::isfinite(point.N)) last_ = {point, root.state};
  moments_ = moments();
  Outcome result = outcome(moments_, point, kernels_.constants);
  if (root.error > tolerance_) result.numerical_error = std::max(result.numerical_error, 2 * root.error);
  return result;
}

Moments PointSolver::moments() {
  if (precise_) {
    if (!exact_) precise_->compute_second_moments();
    precise_->release_inverse();
  }
  Moments moments;
  static_cast<Traces&>(moments) = precise().traces;

  // a and Z come from triangular solves: a product with the inverse would lose digits.
  Dense& a = a_ = kernels_.y;
  whiten_rows(a);
  solve_right(a, precise().L(), Op::N);
  moments.a2 = a.squaredNorm() / real(a.rows());
  q_.resize(a.rows(), 2);

  const Index forms = kernels_.two_kernels ? 2 : 1;
  parallel_for(length(blocks_) + forms, [&](Index task) {
    const Index sigma = task - length(blocks_);
    if (sigma < 0) {
      rows_[task] = row_moments(blocks_[task], a);
    } else {
      Dense scratch;
      q_.col(sigma) =
          moments.w[sigma] * quadratic_forms(a, sigma == kCos ? kernels_.K_cos() : kernels_.K_sin(), scratch);
    }
  });
  if (!kernels_.two_kernels) q_.col(kSin) = q_.col(kCos) /= 2;
  q_ = q_.cwiseMax(0.0);
  moments.q = q_.colwise().mean().transpose();
  for (Index b = 0; b < length(blocks_); ++b) add_block(blocks_[b], rows_[b], moments);
  return moments;
}

RowMoments PointSolver::row_moments(const Block& block, const Dense& a) const {
  const Weights& weights = precise().traces;
  const bool fresh = block.kind == Block::Kind::fresh;
  BlockKernels block_kernels = kernels_.of(block);
  Dense& Z = block_kernels.K.cos;
  block_kernels.combine(weights, Z);
  const Dense xa = blas::product(Z, Op::N, a, Op::T);
  solve_right(Z, precise().L(), Op::T);
  const bool bundled = block.kind == Block::Kind::bundled;
  Cases cases(count_cases(block), a.rows());
  Score share = bundled ? score_bundles(kernels_.samples, block, weights.mu, xa, Z, true, cases) : Score{};
  const Column form = row_dots(Z, Z);
  if (!bundled) share = score(kernels_.samples, block, weights.mu, form, xa, cases);
  solve_right(Z, precise().L(), Op::N);
  Column Z2 = row_dots(Z, Z);

  // Z A Zᵀ = x Q xᵀ − μ ‖Z‖² gives θ_cos + θ_sin, so only θ_sin takes a product.
  Column sum = (fresh ? -form : form) - weights.mu * Z2;
  if (fresh) sum += weights.w[kCos] * block_kernels.diagonal.cos;
  Column sin = sum / 2;
  if (kernels_.two_kernels) {
    sin.setZero();
    if (fresh) {
      sum += weights.w[kSin] * block_kernels.diagonal.sin;
      sin = block_kernels.diagonal.sin - 2 * row_dots(Z, block_kernels.K.sin);
    }
    sin = weights.w[kSin] * (sin + quadratic_forms(Z, kernels_.K_sin(), block_kernels.K.sin));
  }
  Dense theta(Z.rows(), 2);
  theta << (sum - sin).cwiseMax(0.0), sin.cwiseMax(0.0);
  return {std::move(share), std::move(cases), std::move(theta), std::move(Z2)};
}

void PointSolver::whiten_rows(Dense& X) const { whiten(X, precise().L()); }

Fluctuation PointSolver::fluctuation(const Probes& probes, const Outcome& outcome) const {
  const auto whitened = [&](Dense rows) {
    whiten_rows(rows);
    return rows;
  };
  return probes.fluctuations(probes.respond(probes.stack(weights()), whitened, weights(), precise().traces.d.sum()),
                             {outcome.load})[0];
}

double PointSolver::error_rate(const ErrorRate& rate, GridPoint point) const {
  const auto form = [&](const ConstView& K, Index sigma) -> Dense {  // a A_σ aᵀ, from the lower triangle of K
    Dense half = a_;
    blas::trmm(half, K, Op::N);
    half = weights().w[sigma] * blas::product(half - a_ * (K.diagonal() / 2).asDiagonal(), Op::N, a_, Op::T);
    return half + half.transpose();
  };
  const Dense q_cos = form(kernels_.K_cos(), kCos);
  const ErrorRate::Noise noise = rate.noise({q_cos, kernels_.two_kernels ? form(kernels_.K_sin(), kSin) : q_cos},
                                            moments_, point, kernels_.constants);
  const Pair c = variance_weights(moments_, moments_.q, point, kernels_.constants);
  double sum = 0;
  Span some;
  for (const RowMoments& rows : rows_) {
    some = {some.end(), length(rows.cases.row)};
    if (some.start < rate.cases.start || some.end() > rate.cases.end()) continue;
    const DenseOf<float> mean = rows.cases.mean.cast<float>();
    const Eigen::ArrayXf deviation = Eigen::ArrayXf::NullaryExpr(
        some.size, [&](Index at) { return static_cast<float>(std::sqrt(variance(c, rows.theta_of(at)))); });
    sum += rate.share(noise, some, mean.data(), deviation.data());
  }
  return sum;
}

Pointwise PointSolver::pointwise(GridPoint point) const {
  const Samples& samples = kernels_.samples;
  Dense c(samples.targets, 2);
  for (Index t = 0; t < samples.targets; ++t) {
    c.row(t) = variance_weights(precise().traces, q_.row(t).transpose(), point, kernels_.constants).transpose();
  }
  Pointwise result;
  result.mean.resize(samples.X_test.rows(), samples.targets);
  result.variance.resizeLike(result.mean);
  for (Index b = 0; b < length(blocks_); ++b) {
    if (blocks_[b].folds == nullptr) predict_block(samples, blocks_[b], rows_[b], c, result);
  }
  return result;
}

}  // namespace rffcast
