#include "engines/cholesky_engine.hpp"

#include <utility>

#include "linalg/blocked.hpp"

namespace rffcast {
namespace {

// Below these orders, exact second moments and double precision cost less than the steps that they save.
constexpr Index kLeastEstimated = 200, kLeastRough = 320;

/// x K xᵀ for each row x of X, from the lower triangle of K. `scratch` is overwritten.
Column quadratic_forms(const ConstView& X, const ConstView& K, Dense& scratch) {
  scratch = X;
  blas::trmm(scratch, K, Op::N);
  Column forms = Column::Zero(X.rows());
  for (Index j = 0; j < X.cols(); ++j) forms += X.col(j).cwiseProduct(2 * scratch.col(j) - K(j, j) * X.col(j));
  return forms;
}

}  // namespace

double CholeskyEngine::footprint(const Samples& samples) {
  const double m = real(samples.m), block = std::clamp(m / 4, 128.0, 512.0);
  return 2.2 * m * m + threads() * block * (2 * m + real(samples.X.cols() + samples.targets)) +
         real(samples.targets + 2) * (3 * m + real(samples.X_test.rows()));
}

CholeskyEngine::CholeskyEngine(const System& system, std::vector<Block> blocks, double rtol)
    : system_(system),
      blocks_(std::move(blocks)),
      tolerance_(rtol / 3),  // the training error goes with μ²
      test_mean_(system.samples.X_test.rows(), system.samples.targets),
      test_theta_(system.samples.X_test.rows(), 2) {}

const Factorization<double>& CholeskyEngine::precise() const {
  if (!precise_) throw std::logic_error("no point has been solved");
  return *precise_;
}

std::optional<Traces> CholeskyEngine::rough_traces(const Weights& weights) {
  precise_.reset();
  if (!rough_) rough_.emplace(system_);
  if (!rough_->factor(weights)) return std::nullopt;
  rough_->estimate_second_moments();
  constexpr double kFloatOverDouble = 0x1p29;
  if (!(kFloatOverDouble * resolvent_noise(rough_->traces, system_.constants) < 10)) return std::nullopt;
  return rough_->traces;
}

std::optional<Traces> CholeskyEngine::traces_at(State state, Effort& effort) {
  const Weights weights(state, 1 / (1 + state.mu));  // so that Q neither overflows nor vanishes at any μ
  ++factorizations_;
  if (system_.m < kLeastEstimated) effort = Effort::exact;
  if (system_.m < kLeastRough) effort = std::max(effort, Effort::precise);
  if (effort == Effort::rough) return rough_traces(weights);

  rough_.reset();
  if (!precise_) precise_.emplace(system_);
  if (!precise_->factor(weights)) return std::nullopt;
  exact_ = effort == Effort::exact;
  const bool near = estimated_at_ && std::abs(state.r - estimated_at_->r) < 3e-3 &&
                    std::abs(state.mu - estimated_at_->mu) <= 3e-3 * state.mu;
  if (exact_) {
    precise_->compute_second_moments();
  } else if (!near) {
    precise_->estimate_second_moments();
    estimated_at_ = state;
  }
  return precise_->traces;
}

Outcome CholeskyEngine::solve(Target target) {
  estimated_at_.reset();
  const Root root = find_root([this](State state, Effort& effort) { return traces_at(state, effort); }, target,
                              system_.constants, tolerance_, last_);
  if (!root.found()) return {};
  if (std::isfinite(target.N)) last_ = {target, root.state};
  Outcome result = outcome(moments(), target, system_.constants);
  if (root.error > tolerance_) result.numerical_error = std::max(result.numerical_error, 2 * root.error);
  return result;
}

Moments CholeskyEngine::moments() {
  if (precise_) {
    if (!exact_) precise_->compute_second_moments();
    precise_->release_inverse();
  }
  Moments moments;
  static_cast<Traces&>(moments) = precise().traces;

  // a and Z come from triangular solves: a product with the inverse would lose digits.
  Dense a = system_.y;
  whiten_rows(a);
  solve_right(a, precise().L(), Op::N);
  moments.a2 = a.squaredNorm() / real(a.rows());
  q_.resize(a.rows(), 2);

  const Index forms = system_.split ? 2 : 1;
  std::vector<Holdout> parts(blocks_.size());
  parallel_for(length(blocks_) + forms, [&](Index task) {
    const Index sigma = task - length(blocks_);
    if (sigma < 0) {
      parts[task] = judge(blocks_[task], a);
    } else {
      Dense scratch;
      q_.col(sigma) = moments.w[sigma] * quadratic_forms(a, sigma == kCos ? system_.K_cos() : system_.K_sin(), scratch);
    }
  });
  if (!system_.split) q_.col(kSin) = q_.col(kCos) /= 2;
  q_ = q_.cwiseMax(0.0);
  moments.q = q_.colwise().mean().transpose();
  for (Index b = 0; b < length(blocks_); ++b) {
    Holdout& sum = blocks_[b].kind == Block::Kind::left_out ? moments.loo : moments.test;
    sum.bias2 += parts[b].bias2;
    sum.theta += parts[b].theta;
    sum.Z2 += parts[b].Z2;
  }
  return moments;
}

Holdout CholeskyEngine::judge(const Block& block, const Dense& a) {
  const Weights& weights = precise().traces;
  const bool fresh = block.kind == Block::Kind::fresh;
  BlockKernels kernels = system_.kernels(block);
  Dense& Z = kernels.K.cos;
  kernels.combine(weights, Z);
  const Dense xa = blas::product(Z, Op::N, a, Op::T);
  solve_right(Z, precise().L(), Op::T);
  const Column form = row_dots(Z, Z);
  solve_right(Z, precise().L(), Op::N);
  const Column Z2 = row_dots(Z, Z);

  // Z A Zᵀ = x Q xᵀ − μ ‖Z‖² gives θ_cos + θ_sin, so only θ_sin takes a product.
  Column sum = (fresh ? -form : form) - weights.mu * Z2;
  if (fresh) sum += weights.w[kCos] * kernels.diagonal.cos;
  Column sin = sum / 2;
  if (system_.split) {
    sin.setZero();
    if (fresh) {
      sum += weights.w[kSin] * kernels.diagonal.sin;
      sin = kernels.diagonal.sin - 2 * row_dots(Z, kernels.K.sin);
    }
    sin = weights.w[kSin] * (sin + quadratic_forms(Z, system_.K_sin(), kernels.K.sin));
  }
  Dense theta(Z.rows(), 2);
  theta << (sum - sin).cwiseMax(0.0), sin.cwiseMax(0.0);

  const Score score = system_.score(block, weights.mu, form, xa);
  theta.array().colwise() *= score.gain2.array();
  if (block.kind != Block::Kind::left_out) {
    test_mean_(block.rows, Eigen::seqN(0, xa.cols())) = system_.predictions(block, weights.mu, xa);
    test_theta_(block.rows, Eigen::seqN(0, 2)) = theta * real(test_theta_.rows());
  }
  return {score.bias2, theta.colwise().sum().transpose(), score.gain2.dot(Z2)};
}

void CholeskyEngine::whiten_rows(Dense& X) const { whiten(X, precise().L()); }

Strain CholeskyEngine::strain(const Probes& probes, const Outcome& outcome) const {
  Dense stack = probes.stack(weights());
  whiten_rows(stack);
  return probes.strain(probes.respond(stack, weights(), precise().traces.d.sum()), outcome.load);
}

Pointwise CholeskyEngine::pointwise(Target target) const {
  Pointwise result{test_mean_.rowwise() + system_.samples.y_offset.transpose(), Matrix(test_mean_.rows(), q_.rows())};
  for (Index t = 0; t < q_.rows(); ++t) {
    const Pair c = variance_weights(precise().traces, q_.row(t).transpose(), target, system_.constants);
    for (Index i = 0; i < test_theta_.rows(); ++i) result.variance(i, t) = variance(c, test_theta_.row(i).transpose());
  }
  return result;
}

}  // namespace rffcast
