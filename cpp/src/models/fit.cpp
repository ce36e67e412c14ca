#include "base/parallel.hpp"
#include "base/require.hpp"
#include "models/ridge.hpp"

namespace rffcast {

Model fit(const MatrixView& X, const MatrixView& y, const ModelOptions& model, const FitOptions& options) {
  const Index D = options.n_components;
  require(D >= 1, "n_components is ", D, ", but must be at least 1");
  require(options.alpha >= 0 && std::isfinite(options.alpha), "alpha is ", options.alpha,
          ", but must be finite and not negative");
  const Call call(options.progress, options.threads);
  const Samples samples(X, y, Matrix(), Matrix(), model.sample_weight, model.fit_intercept, model.task);
  const Kernel kernel(samples, model);
  const bool dual = D >= samples.m;  // it reads the features twice
  require_room_to_train(
      samples, real(D), dual ? 2 : 1,
      3 * real(D) * real(samples.targets) + (dual ? std::min(real(D) * real(samples.distinct), Design::kMostKept) : 0));

  Model fitted{draw_features(kernel, D, options.seed, 0), {}, {}};
  const Design design(samples, fitted.map, Design::Set::training, dual);
  NormalEquations equations = GramBuilder(samples, design, {D}, [](double rows) { report(0.9 * rows); }).next();
  const RidgePath path =
      solve_ridge(samples, design, std::move(equations),
                  {Column::Constant(1, options.alpha / samples.weight_unit), false, kLeastRatioToFit});
  fitted.coef = path.beta * std::sqrt(real(D) / 2);
  fitted.intercept = samples.y_offset - path.beta * (design.origin().col(0) + path.mean);
  return fitted;
}

}  // namespace rffcast
