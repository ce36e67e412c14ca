// Forecasts and simulations on one data set.
#pragma once

#include <memory>
#include <utility>

#include "rffcast/results.hpp"
#include "rffcast/rows.hpp"

namespace rffcast {

/// A copy of the data and the model. Threads may share it. Bad arguments throw std::invalid_argument.
class RFFCAST_API Problem {
 public:
  struct Data {
    const Rows& X;    ///< n × p
    const Matrix& y;  ///< n × targets
    const Rows& X_test;
    const Matrix& y_test;
    ModelOptions model;
  };

  Problem(const Rows& X, const MatrixView& y, const ModelOptions& model = {}, int threads = 0);
  Problem(const Rows& X, const MatrixView& y, const Rows& X_test, const MatrixView& y_test,
          const ModelOptions& model = {}, int threads = 0);

  /// The same data under another kernel. It shares the copy and its merged rows, so it costs next to nothing.
  [[nodiscard]] Problem with_kernel(const Gamma& gamma, std::optional<Features> features = {}) const;

  /// Theorems 1 to 3 at every size and penalty. A size may be infinite: that is kernel ridge regression.
  [[nodiscard]] Forecast forecast(const Sizes& sizes, const Penalties& penalties,
                                  const ForecastOptions& options = {}) const;

  /// The errors of really trained models at every size and penalty.
  [[nodiscard]] Simulation simulate(const Sizes& sizes, const Penalties& penalties,
                                    const SimulateOptions& options = {}) const;

  /// The error on fresh rows at every size and penalty, with bounds, by the cheapest route that can be trusted.
  /// It takes any number of rows. With no test set and no groups, copies of a row are left out together.
  [[nodiscard]] Estimate estimate(const Sizes& sizes, const Penalties& penalties,
                                  const EstimateOptions& options = {}) const;

  /// Theorem 3 for each test row, at one size and one penalty, with the check of a forecast.
  [[nodiscard]] Pointwise pointwise(const Sizes& size, const Penalties& penalty, const Progress& progress = {},
                                    int threads = 0) const;

  /// Q̄ of Theorem 1, n × n, at one size and one penalty.
  [[nodiscard]] Matrix resolvent(const Sizes& size, const Penalties& penalty, const Progress& progress = {},
                                 int threads = 0) const;

  [[nodiscard]] const Data& data() const;

 private:
  struct State;
  std::shared_ptr<State> state_;
};

/// K_cos and K_sin of equation (8) between the rows of X and of X2, without centring.
RFFCAST_API std::pair<Matrix, Matrix> kernels(const Rows& X, const Rows& X2, const Gamma& gamma = 0.5, int threads = 0);

/// scikit-learn's gamma="scale": 1 / (p · the variance of all entries of X), or 1 if they are all equal.
/// A row counts as often as its weight says.
RFFCAST_API double scale_gamma(const Rows& X, const std::optional<Vector>& sample_weight = {});

}  // namespace rffcast
