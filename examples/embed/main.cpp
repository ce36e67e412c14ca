// Prints a double-descent curve: the forecast beside really trained models.
#include <cstdio>
#include <exception>
#include <rffcast/rffcast.hpp>

int main() try {
  const int n = 200, p = 100;
  const rffcast::Matrix X = rffcast::Matrix::Random(2L * n, p);  // a row for each sample
  const rffcast::Vector y = X.leftCols(5).rowwise().sum();

  rffcast::ModelOptions model;
  model.gamma = rffcast::scale_gamma(X) / 2;
  const rffcast::Problem problem(X.topRows(n), y.head(n), X.bottomRows(n), y.tail(n), model);

  const auto sizes = rffcast::Sizes::n_components({25, 50, 100, 200, 400, 800, 1600});
  const auto penalty = rffcast::Penalties::alpha({0.01});
  const rffcast::Forecast forecast = problem.forecast(sizes, penalty);
  const rffcast::Simulation trained = problem.simulate(sizes, penalty);

  std::puts("n_components  forecast  trained");
  for (rffcast::Index i = 0; i < forecast.test_mse.rows(); ++i) {
    std::printf("%12.0f  %8.3f  %7.3f\n", forecast.n_components(i, 0), forecast.test_mse(i, 0), trained.test_mse(i, 0));
  }
} catch (const std::exception& error) {
  std::printf("%s\n", error.what());
  return 1;
}
