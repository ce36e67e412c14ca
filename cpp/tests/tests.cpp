// The C++ interface against dense algebra in Eigen, on sizes that reach every blocked path. CI runs it under the
// sanitizers; the Python tests cover the mathematics more widely.
#include <Eigen/Cholesky>
#include <cmath>
#include <functional>
#include <iostream>
#include <limits>
#include <rffcast/rffcast.hpp>
#include <string>
#include <thread>
#include <vector>

namespace {

using namespace rffcast;
using Dense = Eigen::MatrixXd;

int passed = 0, failed = 0;

void expect(bool holds, const std::string& what) {
  ++(holds ? passed : failed);
  if (!holds) std::cout << "FAILED: " << what << '\n';
}

void expect_close(const Dense& found, const Dense& expected, double rtol, const std::string& what) {
  expect(((found - expected).array().abs() <= rtol * (expected.array().abs() + 1e-6)).all(), what);
}

template <class Exception>
void expect_throw(const std::function<void()>& call, const std::string& message) {
  try {
    call();
    expect(false, "no exception for " + message);
  } catch (const Exception& error) {
    expect(std::string(error.what()).find(message) != std::string::npos, error.what());
  }
}

Dense scalar(double value) { return Dense::Constant(1, 1, value); }

struct Data {
  Matrix X, y, X_test, y_test;

  Data(Index n, Index p, Index targets)
      : X(Matrix::Random(n, p) * std::sqrt(3 / static_cast<double>(p))),
        y(Matrix::Random(n, targets)),
        X_test(Matrix::Random(300, p) * std::sqrt(3 / static_cast<double>(p))),
        y_test(Matrix::Random(300, targets)) {}

  [[nodiscard]] Problem problem(const ModelOptions& model = {}) const { return {X, y, X_test, y_test, model}; }
};

void the_fixed_point_solves_equation_9() {
  const Data data(333, 20, 1);
  ModelOptions model;
  model.center = false;
  const double N = 100, lam = 0.01, n = 333;
  const Problem problem = data.problem(model);
  const Forecast f = problem.forecast(Sizes::N({N}), Penalties::lam({lam}));
  const auto [K_cos, K_sin] = kernels(data.X, data.X);
  const Dense identity = Dense::Identity(333, 333);
  const Dense M = N / n * (K_cos / (1 + f.delta_cos(0, 0)) + K_sin / (1 + f.delta_sin(0, 0))) + lam * identity;
  const Dense Q = M.llt().solve(identity);
  expect_close(f.delta_cos, scalar(Q.cwiseProduct(K_cos).sum() / n), 1e-5, "delta_cos");
  expect_close(f.delta_sin, scalar(Q.cwiseProduct(K_sin).sum() / n), 1e-5, "delta_sin");
  expect((Q - problem.resolvent(Sizes::N({N}), Penalties::lam({lam}))).norm() < 1e-5 * Q.norm(), "resolvent");
  const Pointwise rows = problem.pointwise(Sizes::N({N}), Penalties::lam({lam}));
  expect_close(f.test_mse, scalar((rows.mean - data.y_test).cwiseAbs2().mean() + rows.variance.mean()), 1e-5,
               "pointwise");
}

void engines_agree_and_a_trial_is_a_fit(Index n, Features features, bool intercept) {
  Data data(n, 7, 5);
  if (n > 2) data.X.row(2) = data.X.row(0);
  data.X_test.row(0) = data.X.row(0);
  const ModelOptions model{0.7, features, intercept, Vector(Vector::Random(n).array() + 1.5)};
  const std::string what = "n = " + std::to_string(n) + ": ";
  const auto sizes = Sizes::n_components({9, 401});
  ForecastOptions options;
  options.loo = n > 1;
  options.method = Method::cholesky;
  const Forecast a = data.problem(model).forecast(sizes, Penalties::alpha({0.01, 1}), options);
  options.method = Method::spectral;
  const Forecast b = data.problem(model).forecast(sizes, Penalties::alpha({0.01, 1}), options);
  expect_close(a.test_mse, b.test_mse, 1e-5, what + "test errors of the engines");
  expect_close(a.loo_mse, b.loo_mse, 1e-5, what + "leave-one-out errors of the engines");

  SimulateOptions trials;
  trials.trials = 3;
  trials.loo = options.loo;
  const Simulation s = data.problem(model).simulate(sizes, Penalties::alpha({0.01, 0.1, 1, 10, 1e-14}), trials);
  for (Index i = 0; i < 2; ++i) {
    const Model fitted = fit(data.X, data.y, model, {static_cast<Index>(sizes.values[i]), 0.1, 0, {}});
    const Matrix predicted = fitted.predict(data.X_test);
    expect_close(scalar(s.trials[0].test_mse(i, 1)), scalar((predicted - data.y_test).cwiseAbs2().mean()), 1e-8,
                 what + "trial 0");
    const Dense by_hand =
        (fitted.map.transform(data.X_test) * fitted.coef.transpose()).rowwise() + fitted.intercept.transpose();
    expect_close(predicted, by_hand, 1e-7, what + "predictions");
  }
}

void bad_input_is_named() {
  Data data(10, 3, 1);
  const auto one = Penalties::lam({1});
  const auto forecast = [&](const Sizes& sizes, const Penalties& penalties) {
    static_cast<void>(data.problem().forecast(sizes, penalties));
  };
  expect_throw<std::invalid_argument>([&] { forecast(Sizes::N({0}), one); }, "N is 0");
  expect_throw<std::invalid_argument>([&] { forecast(Sizes::N({5}), Penalties::lam({-1})); }, "lam is -1");
  expect_throw<std::invalid_argument>([&] { kernels(data.X, data.X, 0); }, "gamma is 0");
  expect_throw<std::invalid_argument>([&] { const Problem problem(data.X, data.y_test); }, "y has 300 rows");
  expect_throw<TooLarge>([&] { fit(data.X, data.y, {}, {Index{1} << 50U, 1, 0, {}}); }, "GB");
  data.X(1, 2) = std::numeric_limits<double>::quiet_NaN();
  expect_throw<std::invalid_argument>([&] { forecast(Sizes::N({5}), one); }, "X has NaN in row 1, column 2");
}

void a_cancelled_problem_can_still_be_shared() {
  const Problem problem = Data(100, 10, 1).problem();
  SimulateOptions endless;
  endless.trials = 100000;
  endless.progress = [](double) { return false; };
  expect_throw<Cancelled>([&] { static_cast<void>(problem.simulate(Sizes::N({200}), Penalties::lam({1}), endless)); },
                          "cancelled");

  std::vector<Forecast> results(3);
  std::vector<std::thread> threads;
  threads.reserve(results.size());
  for (Forecast& result : results) {
    threads.emplace_back([&] {
      result = problem.forecast(Sizes::N({10, 50, 200}), Penalties::lam({0.01, 0.1, 1, 10}));
    });
  }
  for (std::thread& thread : threads) thread.join();
  for (const Forecast& result : results) {
    expect_close(result.test_mse, results[0].test_mse, 1e-5, "threads");
    expect(result.test_mse(result.best().size, result.best().penalty) == result.test_mse.minCoeff(), "best");
  }
}

}  // namespace

int main() try {
  the_fixed_point_solves_equation_9();
  for (const Index n : {1, 2, 41, 345}) {
    for (const Features features : {Features::cos_sin, Features::random_phase}) {
      for (const bool intercept : {false, true}) engines_agree_and_a_trial_is_a_fit(n, features, intercept);
    }
  }
  bad_input_is_named();
  a_cancelled_problem_can_still_be_shared();
  std::cout << passed << " passed, " << failed << " failed\n";
  return failed == 0 ? 0 : 1;
} catch (const std::exception& error) {
  std::cout << error.what() << '\n';
  return 1;
}
