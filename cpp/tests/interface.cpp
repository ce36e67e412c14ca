// The C++ interface against dense algebra in Eigen, on sizes that reach every blocked path.
#include <doctest/doctest.h>

#include <Eigen/Cholesky>
#include <cmath>
#include <limits>
#include <rffcast/rffcast.hpp>
#include <thread>
#include <vector>

namespace {

using namespace rffcast;
using Dense = Eigen::MatrixXd;

bool close(const Dense& found, const Dense& expected, double rtol) {
  return ((found - expected).array().abs() <= rtol * (expected.array().abs() + 1e-6)).all();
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

}  // namespace

TEST_CASE("the fixed point solves equation 9") {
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
  CHECK(close(f.delta_cos, scalar(Q.cwiseProduct(K_cos).sum() / n), 1e-5));
  CHECK(close(f.delta_sin, scalar(Q.cwiseProduct(K_sin).sum() / n), 1e-5));
  CHECK((Q - problem.resolvent(Sizes::N({N}), Penalties::lam({lam}))).norm() < 1e-5 * Q.norm());
  const Pointwise rows = problem.pointwise(Sizes::N({N}), Penalties::lam({lam}));
  CHECK(close(f.test_mse, scalar((rows.mean - data.y_test).cwiseAbs2().mean() + rows.variance.mean()), 1e-5));
}

namespace {

void compare_engines_and_models(Index n, Features features, bool intercept) {
  Data data(n, 7, 5);
  if (n > 2) data.X.row(2) = data.X.row(0);
  data.X_test.row(0) = data.X.row(0);
  const ModelOptions model{0.7, features, intercept, Vector(Vector::Random(n).array() + 1.5)};
  CAPTURE(n);
  const auto sizes = Sizes::n_components({9, 401});
  ForecastOptions options;
  options.loo = n > 1;
  options.method = Method::cholesky;
  const Forecast a = data.problem(model).forecast(sizes, Penalties::alpha({0.01, 1}), options);
  options.method = Method::spectral;
  const Forecast b = data.problem(model).forecast(sizes, Penalties::alpha({0.01, 1}), options);
  CHECK(close(a.test_mse, b.test_mse, 1e-5));
  CHECK(close(a.loo_mse, b.loo_mse, 1e-5));

  SimulateOptions trials;
  trials.trials = 3;
  trials.loo = options.loo;
  const Simulation s = data.problem(model).simulate(sizes, Penalties::alpha({0.01, 0.1, 1, 10, 1e-14}), trials);
  for (Index i = 0; i < 2; ++i) {
    const Model fitted = fit(data.X, data.y, model, {static_cast<Index>(sizes.values[i]), 0.1, 0, {}});
    const Matrix predicted = fitted.predict(data.X_test);
    CHECK(close(scalar(s.trials[0].test_mse(i, 1)), scalar((predicted - data.y_test).cwiseAbs2().mean()), 1e-8));
    const Dense by_hand =
        (fitted.map.transform(data.X_test) * fitted.coef.transpose()).rowwise() + fitted.intercept.transpose();
    CHECK(close(predicted, by_hand, 1e-7));
  }
}

}  // namespace

TEST_CASE("the engines agree, and a trial is a fit") {
  for (const Index n : {1, 2, 41, 345}) {
    for (const Features features :
         {Features::cos_sin, Features::random_phase, Features::relu, Features::sign, Features::erf}) {
      for (const bool intercept : {false, true}) compare_engines_and_models(n, features, intercept);
    }
  }
}

TEST_CASE("rows may be floats, sparse, or in columns") {
  Data data(60, 9, 1);
  const Table<float> floats = (data.X.array() > 0).select(data.X, 0).cast<float>();
  const Eigen::MatrixXd columns = floats.cast<double>();
  const Eigen::SparseMatrix<double> by_column = columns.sparseView();
  const Rows::Sparse by_row = by_column;
  CHECK(Rows(floats).dense_matrix<float>().data() == floats.data());
  CHECK(Rows(by_row).sparse_matrix().valuePtr() == by_row.valuePtr());

  const auto error = [&](const Rows& X) {
    return Problem(X, data.y).simulate(Sizes::N({8}), Penalties::lam({1})).loo_mse;
  };
  const Matrix expected = fit(columns, data.y).predict(columns);
  for (const Rows& X : {Rows(floats), Rows(by_column), Rows(by_row), Rows(columns.array() + 0)}) {
    CHECK(close(fit(X, data.y).predict(X), expected, 1e-10));
    CHECK(close(error(X), error(columns), 1e-10));
  }
}

TEST_CASE("a large fit is within 1% of the RMSE from the exact one") {
  const Data data(80000, 4, 2);
  FitOptions options{513, 0.1, 0, {}};
  const Matrix found = fit(data.X, data.y, {}, options).predict(data.X_test);
  options.solver = Solver::exact;
  const Matrix exact = fit(data.X, data.y, {}, options).predict(data.X_test);
  CHECK(found != exact);
  CHECK((found - exact).norm() <= 0.01 * (exact - data.y_test).norm());
}

TEST_CASE("another kernel shares the data") {
  const Data data(40, 5, 1);
  const Problem first = data.problem(), other = first.with_kernel(2, Features::random_phase);
  ModelOptions model;
  model.gamma = 2;
  model.features = Features::random_phase;
  CHECK(other.data().X.dense_matrix().data() == first.data().X.dense_matrix().data());
  const auto forecast = [](const Problem& problem) { return problem.forecast(Sizes::N({9}), Penalties::lam({1})); };
  CHECK(forecast(other).test_mse == forecast(data.problem(model)).test_mse);
}

TEST_CASE("gamma is a number, a vector or a matrix") {
  const Data data(30, 3, 1);
  const Eigen::Vector3d diagonal(0.5, 0, 2);
  const Dense expected =
      kernels(data.X * diagonal.cwiseSqrt().asDiagonal(), data.X * diagonal.cwiseSqrt().asDiagonal(), 1).first;
  CHECK(close(kernels(data.X, data.X, diagonal).first, expected, 1e-12));
  CHECK(close(kernels(data.X, data.X, Dense(diagonal.asDiagonal())).first, expected, 1e-12));
  CHECK(ModelOptions().gamma * 2 == 1);
}

TEST_CASE("each route of an estimate holds real models, with groups left out") {
  Data data(150, 4, 2);
  data.y += 2 * data.X.leftCols(2);
  data.X.row(1) = data.X.row(7);
  ModelOptions model;
  model.fit_intercept = true;
  for (Index row = 0; row < 150; ++row) model.groups.push_back(row < 100 ? row / 2 : row);
  const auto sizes = Sizes::n_components({40, 300});
  const auto alphas = Penalties::alpha({1e-5, 1});
  for (const Problem& problem : {Problem(data.X, data.y, model), Problem(data.X, data.y, data.X, data.y, model)}) {
    const Matrix real = problem.simulate(sizes, alphas).fresh_mse();
    for (const double budget : {0.05, 0.0}) {
      const Estimate estimate = problem.estimate(sizes, alphas, {0, 128, {}, budget, {}});
      CHECK((estimate.source(1, 1) == Source::extrapolated) == (budget == 0));
      CHECK(close(estimate.mse.col(1), real.col(1), 0.1));
      CHECK(estimate.mse_high(estimate.best().size, estimate.best().penalty) == estimate.mse_high.minCoeff());
    }
  }
}

TEST_CASE("bad input is named") {
  Data data(10, 3, 1);
  const auto one = Penalties::lam({1});
  const auto forecast = [&](const Sizes& sizes, const Penalties& penalties) {
    static_cast<void>(data.problem().forecast(sizes, penalties));
  };
  CHECK_THROWS_WITH_AS(forecast(Sizes::N({0}), one), doctest::Contains("N is 0"), std::invalid_argument);
  CHECK_THROWS_WITH_AS(forecast(Sizes::N({5}), Penalties::lam({-1})), doctest::Contains("lam is -1"),
                       std::invalid_argument);
  CHECK_THROWS_WITH_AS(kernels(data.X, data.X, 0), doctest::Contains("gamma is 0"), std::invalid_argument);
  CHECK_THROWS_WITH_AS(Problem(data.X, data.y_test), doctest::Contains("y has 300 rows"), std::invalid_argument);
  CHECK_THROWS_WITH_AS(fit(data.X, data.y, {}, {Index{1} << 50U, 1, 0, {}}), doctest::Contains("GB"), TooLarge);
  ModelOptions unknown;
  unknown.features = static_cast<Features>(99);
  CHECK_THROWS_WITH_AS(Problem(data.X, data.y, unknown), doctest::Contains("features is 99"), std::invalid_argument);
  data.X(1, 2) = std::numeric_limits<double>::quiet_NaN();
  CHECK_THROWS_WITH_AS(forecast(Sizes::N({5}), one), doctest::Contains("X has NaN in row 1, column 2"),
                       std::invalid_argument);
}

TEST_CASE("a cancelled problem can still be shared") {
  const Problem problem = Data(100, 10, 1).problem();
  SimulateOptions endless;
  endless.trials = 100000;
  endless.progress = [](double) { return false; };
  CHECK_THROWS_WITH_AS(static_cast<void>(problem.simulate(Sizes::N({200}), Penalties::lam({1}), endless)),
                       doctest::Contains("cancelled"), Cancelled);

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
    CHECK(close(result.test_mse, results[0].test_mse, 1e-5));
    CHECK(result.test_mse(result.best().size, result.best().penalty) == result.test_mse.minCoeff());
  }
}
