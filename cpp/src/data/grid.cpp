#include "data/grid.hpp"

#include <cmath>
#include <tuple>

#include "base/dense.hpp"
#include "base/require.hpp"

namespace rffcast {

Grid make_grid(const Sizes& sizes, const Penalties& penalties, Index n, double fields) {
  const char* size_name = sizes.are_components ? "n_components" : "N";
  const char* penalty_name = penalties.are_alpha ? "alpha" : "lam";
  const double per_frequency = sizes.are_components ? 2 : 1;
  const Index rows = length(sizes.values), cols = length(penalties.values);
  require(rows > 0, size_name, " is empty, but must hold at least one size");
  require(cols > 0, penalty_name, " is empty, but must hold at least one penalty");
  for (const double size : sizes.values) {
    require(size >= per_frequency, size_name, " is ", size, ", but must be at least ", per_frequency);
  }
  for (const double penalty : penalties.values) {
    require(penalty >= 0 && std::isfinite(penalty), penalty_name, " is ", penalty,
            ", but must be finite and not negative");
  }
  require_memory((4 + fields) * real(rows) * real(cols), text("a grid of ", rows, " by ", cols, " points"),
                 "forecast or simulate fewer points or trials");

  Grid grid{Matrix(rows, cols), Matrix(rows, cols), Matrix(rows, cols), Matrix(rows, cols)};
  for (Index i = 0; i < rows; ++i) {
    const double N = sizes.values[i] / per_frequency;
    for (Index j = 0; j < cols; ++j) {
      const double penalty = penalties.values[j];
      grid.N(i, j) = N;
      grid.n_components(i, j) = 2 * N;
      grid.alpha(i, j) = penalties.are_alpha ? penalty : penalty * (real(n) / N);
      grid.lam(i, j) = penalties.are_alpha && penalty > 0 ? penalty * (N / real(n)) : penalty;
    }
  }
  return grid;
}

Best best(const MatrixView& mse, const Table<bool>& reliable, const Matrix& error_rate) {
  const auto doubtful = [&](Index i, Index j) { return reliable.size() > 0 && !reliable(i, j); };
  const auto rate = [&](Index i, Index j) { return error_rate.size() > 0 ? error_rate(i, j) : 0; };
  const auto rank = [&](Index i, Index j) { return std::tuple(doubtful(i, j), rate(i, j), mse(i, j)); };
  Best found;
  for (Index i = 0; i < mse.rows(); ++i) {
    Index least = -1;
    for (Index j = 0; j < mse.cols(); ++j) {
      if (!std::isnan(mse(i, j) + rate(i, j)) && (least < 0 || rank(i, j) < rank(i, least))) least = j;
    }
    found.penalty_for_size.push_back(least);
    if (least >= 0 && (found.size < 0 || rank(i, least) < rank(found.size, found.penalty))) {
      found.size = i;
      found.penalty = least;
      found.reliable = !doubtful(i, least);
    }
  }
  return found;
}

}  // namespace rffcast
