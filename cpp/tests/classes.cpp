// Error rates through the C++ interface, against the predictions of a fitted model.
#include <doctest/doctest.h>

#include <rffcast/rffcast.hpp>

namespace {

using namespace rffcast;

/// Labels may be any numbers.
Matrix labels_of(const Matrix& scores) {
  Matrix labels(scores.rows(), 1);
  for (Index i = 0; i < scores.rows(); ++i) {
    Index largest = 0;
    scores.row(i).maxCoeff(&largest);
    labels(i, 0) = 2.5 * static_cast<double>(largest) - 1;
  }
  return labels;
}

}  // namespace

TEST_CASE("error rates are those of fitted classifiers") {
  const Matrix X = Matrix::Random(300, 8), X_test = Matrix::Random(1000, 8);
  const Matrix y = labels_of(X.leftCols(3)), y_test = labels_of(X_test.leftCols(3));
  ModelOptions model{0.2, Features::cos_sin, true, {}};
  model.task = Task::classification;
  const Problem problem(X, y, X_test, y_test, model);
  const Sizes size = Sizes::n_components({100});
  const Penalties penalty = Penalties::alpha({0.1});

  FitOptions options;
  options.n_components = 100;
  options.alpha = 0.1;
  const Matrix predicted = labels_of(fit(X, y, model, options).predict(X_test));
  const Simulation real = problem.simulate(size, penalty);
  const double wrong = (predicted.array() != y_test.array()).cast<double>().mean(), mean = real.test_error_rate(0, 0);
  CHECK(real.trials[0].test_error_rate(0, 0) == doctest::Approx(wrong));
  CHECK(problem.forecast(size, penalty).test_error_rate(0, 0) / mean == doctest::Approx(1).epsilon(0.08));
  const Estimate estimate = problem.estimate(size, penalty);
  CHECK(estimate.error_rate_low(0, 0) < mean);
  CHECK(estimate.error_rate_high(0, 0) > mean);
  CHECK_THROWS_WITH(Problem(X, Matrix::Ones(300, 1), model), doctest::Contains("only one class"));
}

TEST_CASE("the best point has the least error rate, and the squared error breaks ties") {
  CHECK(best(Matrix{{1, 3, 2}}, {}, Matrix{{0.2, 0.1, 0.1}}).penalty == 2);
}
