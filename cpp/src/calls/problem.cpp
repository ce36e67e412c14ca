#include "rffcast/problem.hpp"

#include <utility>

#include "base/parallel.hpp"
#include "base/require.hpp"
#include "calls/estimator.hpp"
#include "models/simulate.hpp"

namespace rffcast {

struct Problem::State {
  State(std::shared_ptr<const Dataset> shared, const ModelOptions& model)
      : dataset(std::move(shared)),
        data{dataset->X, dataset->y, dataset->X_test, dataset->y_test, model},
        kernel(dataset->samples, model),
        forecaster(*dataset, kernel) {}

  const std::shared_ptr<const Dataset> dataset;
  const Data data;
  const Kernel kernel;
  Forecaster forecaster;
};

Problem::Problem(const Rows& X, const MatrixView& y, const ModelOptions& model, int threads) {
  const Call call({}, threads);
  state_ = std::make_shared<State>(std::make_shared<Dataset>(X, y, Rows(), Matrix(), model), model);
}

Problem::Problem(const Rows& X, const MatrixView& y, const Rows& X_test, const MatrixView& y_test,
                 const ModelOptions& model, int threads) {
  const Call call({}, threads);
  if (X_test.size() == 0) require_values(X_test, "X_test");
  state_ = std::make_shared<State>(std::make_shared<Dataset>(X, y, X_test, y_test, model), model);
}

Problem Problem::with_kernel(const Gamma& gamma, std::optional<Features> features) const {
  const Call call({}, 1);
  ModelOptions model = state_->data.model;
  model.gamma = gamma;
  model.features = features.value_or(model.features);
  Problem other = *this;
  other.state_ = std::make_shared<State>(state_->dataset, model);
  return other;
}

Forecast Problem::forecast(const Sizes& sizes, const Penalties& penalties, const ForecastOptions& options) const {
  const Call call(options.progress, options.threads);
  return state_->forecaster.forecast(sizes, penalties, options);
}

Simulation Problem::simulate(const Sizes& sizes, const Penalties& penalties, const SimulateOptions& options) const {
  const Call call(options.progress, options.threads);
  const Dataset& dataset = *state_->dataset;
  const bool fresh = options.group_copies && !dataset.samples.tested() && options.loo.value_or(true);
  const auto folds = fresh ? dataset.fresh_folds() : dataset.folds(options.loo);
  return rffcast::simulate(dataset.samples, state_->kernel, folds.get(), sizes, penalties, options);
}

Estimate Problem::estimate(const Sizes& sizes, const Penalties& penalties, const EstimateOptions& options) const {
  const Call call(options.progress, options.threads);
  return rffcast::estimate(*state_->dataset, state_->kernel, state_->forecaster, sizes, penalties, options);
}

Pointwise Problem::pointwise(const Sizes& size, const Penalties& penalty, const Progress& progress, int threads) const {
  const Call call(progress, threads);
  return state_->forecaster.pointwise(size, penalty);
}

Matrix Problem::resolvent(const Sizes& size, const Penalties& penalty, const Progress& progress, int threads) const {
  const Call call(progress, threads);
  return state_->forecaster.resolvent(size, penalty);
}

const Problem::Data& Problem::data() const { return state_->data; }

}  // namespace rffcast
