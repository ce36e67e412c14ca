#include "rffcast/problem.hpp"

#include "base/parallel.hpp"
#include "base/require.hpp"
#include "forecaster.hpp"
#include "models/simulate.hpp"

namespace rffcast {
namespace {

Matrix copy(const MatrixView& source) {
  require_memory(real(source.size()), text("a copy of ", source.rows(), " rows of ", source.cols(), " columns"),
                 "forecast and simulate keep one, so pass fewer rows or columns");
  Matrix matrix(source.rows(), source.cols());
  prefer_huge_pages(matrix.data(), sizeof(double) * matrix.size());
  matrix = source;
  return matrix;
}

}  // namespace

struct Problem::State {
  State(const MatrixView& X, const MatrixView& y, const MatrixView& X_test, const MatrixView& y_test,
        const ModelOptions& model)
      : data{copy(X), y, copy(X_test), y_test, model},
        samples(data.X, data.y, data.X_test, data.y_test, model),
        forecaster(samples) {}

  const Data data;
  const Samples samples;
  Forecaster forecaster;
};

Problem::Problem(const MatrixView& X, const MatrixView& y, const ModelOptions& model)
    : state_(std::make_shared<State>(X, y, Matrix(), Matrix(), model)) {}

Problem::Problem(const MatrixView& X, const MatrixView& y, const MatrixView& X_test, const MatrixView& y_test,
                 const ModelOptions& model) {
  if (X_test.size() == 0) require_values(X_test, "X_test");
  state_ = std::make_shared<State>(X, y, X_test, y_test, model);
}

Forecast Problem::forecast(const Sizes& sizes, const Penalties& penalties, const ForecastOptions& options) const {
  const Call call(options.progress);
  return state_->forecaster.forecast(sizes, penalties, options);
}

Simulation Problem::simulate(const Sizes& sizes, const Penalties& penalties, const SimulateOptions& options) const {
  const Call call(options.progress);
  return rffcast::simulate(state_->samples, sizes, penalties, options);
}

Pointwise Problem::pointwise(const Sizes& size, const Penalties& penalty, const Progress& progress) const {
  const Call call(progress);
  return state_->forecaster.pointwise(size, penalty);
}

Matrix Problem::resolvent(const Sizes& size, const Penalties& penalty, const Progress& progress) const {
  const Call call(progress);
  return state_->forecaster.resolvent(size, penalty);
}

const Problem::Data& Problem::data() const { return state_->data; }

}  // namespace rffcast
