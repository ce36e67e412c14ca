#include "models/fit.hpp"

#include "base/require.hpp"
#include "linalg/blocked.hpp"
#include "models/left_out.hpp"
#include "models/ridge.hpp"
#include "models/sketched_ridge.hpp"

namespace rffcast {
namespace {

/// Puts the centre into the phases, so that a prediction for a sparse row reads only its own columns.
void absorb_center(FeatureMap& map) {
  map.phases -= parallel_product(map.frequencies.transpose(), Op::T, map.center, Op::N);
  map.center.setZero();
}

}  // namespace

void require_fit_options(const FitOptions& options) {
  require(options.n_components >= 1, "n_components is ", options.n_components, ", but must be at least 1");
  require(options.alpha >= 0 && std::isfinite(options.alpha), "alpha is ", options.alpha,
          ", but must be finite and not negative");
}

Fitted fit_and_leave_out(const Rows& X, const MatrixView& y, const ModelOptions& model, const FitOptions& options,
                         const Indices& rows) {
  require_fit_options(options);
  const Index D = options.n_components;
  const Call call(options.progress, options.threads);
  const Samples samples(X, y, Rows(), Matrix(), model.sample_weight, model.fit_intercept, model.task);
  const Kernel kernel(samples, model);
  const bool dual = D >= samples.m;  // it reads the features twice
  require_room_to_train(
      samples, real(D), dual ? 2 : 1,
      3 * real(D) * real(samples.targets) + (dual ? std::min(real(D) * real(samples.distinct), Design::kMostKept) : 0));

  Model fitted{draw_features(kernel, D, options.seed, 0), {}, {}};
  if (X.sparse()) absorb_center(fitted.map);
  const Design design(samples, fitted.map, Design::Set::training, dual);
  const Column alpha = Column::Constant(1, options.alpha / samples.weight_unit);
  const bool exact = options.solver == Solver::exact;
  std::optional<RidgePath> path;
  if (!exact && !dual) path = solve_by_sketch(samples, fitted.map, design, penalties_of(alpha, D)(0));
  if (!path) {
    GramBuilder builder(
        samples, design, {D}, [](double done) { report(0.9 * done); },
        exact ? std::nullopt : std::optional(Leeway{alpha(0), false}));
    path = solve_ridge(samples, design, builder.next(), {alpha, false, kLeastRatioToFit});
  }
  fitted.coef = path->beta * std::sqrt(real(D) / 2);
  fitted.intercept = samples.y_offset - path->beta * (design.origin().col(0) + path->mean);
  Dense left_out;
  if (!rows.empty())
    left_out = left_out_predictions(samples, {samples.total, 1, samples.y_offset}, design, *path, rows);
  return {std::move(fitted), std::move(left_out)};
}

Model fit(const Rows& X, const MatrixView& y, const ModelOptions& model, const FitOptions& options) {
  return fit_and_leave_out(X, y, model, options, {}).model;
}

FeatureMap draw_for(const Rows& X, const ModelOptions& model, Index n_components, std::uint64_t seed) {
  require_fit_options({n_components, 0, seed, {}});
  const Call call;
  const Samples samples(X, Matrix::Zero(X.rows(), 1), Rows(), Matrix(), model.sample_weight, false);
  require_room_to_train(samples, real(n_components), 0, 0);
  return draw_features(Kernel(samples, model), n_components, seed, 0);
}

}  // namespace rffcast
