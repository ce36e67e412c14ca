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

/// Up to a factor. β is targets × D.
Dense gradient_moments(const Samples& samples, const Kernel& kernel, const FeatureMap& map, const ConstView& beta,
                       Gradients wanted) {
  const Index p = samples.X.cols(), D = map.n_components, step = kernel.family.features_per_frequency();
  const double reach =
      kernel.family.smooth()
          ? kSlopeStep
          : kJumpStep * std::sqrt(samples.S.dot(kernel.points(samples.X, samples.first).norm2) / samples.total);
  FeatureMap ahead = map, behind = map;
  ahead.phases.array() += reach;
  behind.phases.array() -= reach;
  const Indices chosen = Stream(0).sample(samples.distinct, kGradientRows);
  return sum_over(split(length(chosen), 256), [&](Span span) {
    Indices rows(chosen.begin() + span.start, chosen.begin() + span.end());
    const Column root = samples.root_S(rows);
    for (Index& row : rows) row = samples.first[row];
    const Dense points = centred_columns(samples.X, rows, map.center);
    Dense slopes(span.size, D), other(span.size, D);
    evaluate(ahead, points, {0, D}, slopes);
    evaluate(behind, points, {0, D}, other);
    slopes = root.asDiagonal() * (slopes - other);

    Dense moments = Dense::Zero(p, wanted == Gradients::matrix ? p : 1);
    for (Index t = 0; t < beta.rows(); ++t) {
      Dense by_frequency = Dense::Zero(span.size, map.frequencies.rows());
      for (Index j = 0; j < D; ++j) by_frequency.col(j / step) += beta(t, j) * slopes.col(j);
      const Dense gradient = blas::product(by_frequency, Op::N, map.frequencies.transpose(), Op::T);
      if (wanted == Gradients::matrix) {
        blas::gemm(1, gradient, Op::T, gradient, Op::N, 1, moments);
      } else {
        moments += gradient.colwise().squaredNorm().transpose();
      }
    }
    return moments;
  });
}

/// On the outermost rows, moved further out from the centre.
Column excursions(const Samples& samples, const Kernel& kernel, const FeatureMap& map, const Design& design,
                  const RidgePath& path) {
  const Indices& rows = samples.first;
  const Column norm2 = kernel.points(samples.X, rows).norm2;
  Indices order = consecutive(length(rows));
  std::sort(order.begin(), order.end(), [&](Index a, Index b) { return norm2(a) > norm2(b); });
  order.resize(std::min(length(order), kOuterRows));
  for (Index& at : order) at = rows[at];
  Indices cycle(kStretches);
  for (Index k = 0; k < kStretches; ++k) cycle[k] = order[k % length(order)];
  const Column stretches =
      Eigen::ArrayXd::LinSpaced(kStretches, std::log(kLeastStretch), std::log(kLargestStretch)).exp();

  const Index count = path.penalties.size(), D = map.n_components;
  Dense features(kStretches, D);
  evaluate(map, centred_columns(samples.X, cycle, map.center) * stretches.asDiagonal(), {0, D}, features);
  features.rowwise() -= (design.origin().col(0) + path.mean).transpose();
  const Eigen::ArrayXXd predicted = blas::product(features, Op::N, path.beta, Op::T);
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
  result.excursion = excursions(samples, kernel, map, design, path);
  if (gradients == Gradients::none) return result;
  const Index best = least_at((alphas.array() <= kLargestGradientAlpha * samples.weight_unit).select(errors, kNaN));
  result.gradients =
      gradient_moments(samples, kernel, map, path.beta.middleRows(best * samples.targets, samples.targets), gradients);
  return result;
}

}  // namespace rffcast
