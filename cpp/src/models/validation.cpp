#include "models/validation.hpp"

#include "base/random.hpp"
#include "linalg/blocked.hpp"
#include "models/ridge.hpp"
#include "models/scoring.hpp"

namespace rffcast {
namespace {

constexpr Index kGradientRows = 2048;  // they give each entry of the mean within a few percent
// Where little is learnt the best model is nearly the mean, whose gradients are noise. A freer one sees more.
constexpr double kLargestGradientAlpha = 1;
// Slopes are differences over this much of θ; for a jump, over this share of the spread of θ, which smooths it.
constexpr double kSlopeStep = 1e-4, kJumpStep = 0.3;
constexpr Index kOuterRows = 24;
// The outer rows take turns in this many moves, each to a multiple of its distance from the centre.
constexpr Index kStretches = 96;
constexpr double kLeastStretch = 1.15, kLargestStretch = 5;

/// Up to a factor. β is targets × D, and norm2 is that of each distinct row in the paper's units.
Dense gradient_moments(const Samples& samples, const Evaluator<double>& evaluator, const Column& norm2,
                       const ConstView& beta, Gradients wanted) {
  const MapView& map = evaluator.map;
  const Index count = map.W.cols(), step = map.family.features_per_frequency();
  const double reach = map.family.smooth() ? kSlopeStep : kJumpStep * std::sqrt(samples.S.dot(norm2) / samples.total);
  // ∇f = W b, with b the slope of f in each θ. With more columns than frequencies, it is cheaper to sum b bᵀ.
  const bool wide = map.W.rows() > count;
  const Indices chosen = Stream(0).sample(samples.distinct, kGradientRows);
  const Dense moments = sum_over(split(length(chosen), 256), [&](Span span) {
                          const Indices rows = slice(chosen, span);
                          Dense theta(count, span.size), slopes(step * count, span.size),
                              behind(step * count, span.size);
                          evaluator.angles(evaluator.batch(pick(samples.first, rows)), {0, count}, theta);
                          evaluator.activate((theta.array() + reach).matrix(), slopes);
                          evaluator.activate((theta.array() - reach).matrix(), behind);
                          slopes = ((slopes - behind) * samples.root_S(rows).asDiagonal()).transpose().eval();

                          Dense sum = Dense::Zero(std::min(map.W.rows(), count), std::min(map.W.rows(), count));
                          for (Index t = 0; t < beta.rows(); ++t) {
                            Dense b = Dense::Zero(span.size, count);
                            for (Index j = 0; j < map.n_components; ++j) b.col(j / step) += beta(t, j) * slopes.col(j);
                            blas::syrk(1, wide ? b : blas::product(b, Op::N, map.W, Op::T), Op::T, 1, sum);
                          }
                          return sum;
                        }).selfadjointView<Eigen::Lower>();
  if (!wide) return wanted == Gradients::matrix ? moments : Dense(moments.diagonal());
  if (wanted == Gradients::matrix) {
    return parallel_product(parallel_product(map.W, Op::N, moments, Op::N), Op::N, map.W, Op::T);
  }
  Column diagonal(map.W.rows());
  parallel_for(cache_spans(map.W.rows(), count), [&](Span span) {
    const auto W = map.W.middleRows(span.start, span.size);
    diagonal.segment(span.start, span.size) = row_dots(blas::product(W, Op::N, moments, Op::N), W);
  });
  return diagonal;
}

/// On the outermost rows, moved further out from the centre.
Column excursions(const Samples& samples, const Design& design, const Column& norm2, const RidgePath& path) {
  const Evaluator<double>& evaluator = design.evaluator();
  const MapView& map = evaluator.map;
  Indices order = consecutive(samples.distinct);
  std::sort(order.begin(), order.end(), [&](Index a, Index b) { return norm2(a) > norm2(b); });
  order.resize(std::min(length(order), kOuterRows));
  Dense outer(map.W.cols(), length(order)), theta(map.W.cols(), kStretches);
  evaluator.angles(evaluator.batch(pick(samples.first, order)), {0, map.W.cols()}, outer);
  const Column stretches =
      Eigen::ArrayXd::LinSpaced(kStretches, std::log(kLeastStretch), std::log(kLargestStretch)).exp();
  for (Index k = 0; k < kStretches; ++k)
    theta.col(k) = map.phases + stretches(k) * (outer.col(k % outer.cols()) - map.phases);

  const Index count = path.penalties.size(), D = map.n_components;
  Dense features(D + 1, kStretches);
  evaluator.activate(theta, features);
  features.topRows(D).colwise() -= design.origin().col(0) + path.mean;
  const Eigen::ArrayXXd predicted = blas::product(features.topRows(D), Op::T, path.beta, Op::T);
  const Eigen::ArrayXXd low = samples.y_merged.colwise().minCoeff().replicate(kStretches, count);
  const Eigen::ArrayXXd high = samples.y_merged.colwise().maxCoeff().replicate(kStretches, count);
  const Column squares = (predicted - predicted.max(low).min(high)).square().colwise().mean().transpose();
  return squares.reshaped(samples.targets, count).colwise().mean().transpose();
}

}  // namespace

Validation validate(const Samples& samples, const Folds& folds, const Kernel& kernel, Index D, const Column& alphas,
                    std::uint64_t seed, Index trial, Gradients gradients) {
  const FeatureMap map = draw_features(kernel, D, seed, trial);
  const Design design(samples, map, Design::Set::training, true);
  const RidgePath path = solve_ridge(samples, design, GramBuilder(samples, design, {D}, [](double) {}).next(),
                                     {alphas / samples.weight_unit, true, kLeastRatioToScore});
  Validation result;
  const Column errors = training_errors(samples, design, path, &folds, &result.losses).loo.mse;
  result.losses /= samples.total;
  result.losses.rowwise() += 0 * errors.transpose();  // NaN where the error is
  const Column norm2 = path.beta.rowwise().squaredNorm() * real(D) / 2;
  result.norm2 = norm2.reshaped(samples.targets, alphas.size()).colwise().mean().transpose();
  const Column distances = kernel.bandwidth.norms2(samples.X, samples.first, kernel.center);
  result.excursion = excursions(samples, design, distances, path);
  if (gradients == Gradients::none) return result;
  const Index best = least_at((alphas.array() <= kLargestGradientAlpha * samples.weight_unit).select(errors, kNaN));
  result.gradients = gradient_moments(samples, design.evaluator(), distances,
                                      path.beta.middleRows(best * samples.targets, samples.targets), gradients);
  return result;
}

}  // namespace rffcast
