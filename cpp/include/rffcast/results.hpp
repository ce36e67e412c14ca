// What the calls return. A field that does not apply is empty.
#pragma once

#include <utility>
#include <vector>

#include "rffcast/options.hpp"

namespace rffcast {

/// The points of a grid in both unit systems. Each field is sizes × penalties.
struct Grid {
  Matrix N, n_components, lam, alpha;
};

/// Errors on a grid; NaN where float64 cannot give them.
struct Errors {
  Matrix train_mse, test_mse, loo_mse;
  Matrix test_error_rate, loo_error_rate;  ///< of a classification: the share of the rows' weight in the wrong class

  /// The error on rows that the model has not seen: the test error, or else the leave-one-out error.
  [[nodiscard]] const Matrix& fresh_mse() const { return test_mse.size() > 0 ? test_mse : loo_mse; }
  [[nodiscard]] const Matrix& fresh_error_rate() const {
    return test_mse.size() > 0 ? test_error_rate : loo_error_rate;
  }
};

/// How a forecast was computed.
struct Info {
  Method engine = Method::cholesky;
  Index factorizations = 0;   ///< Cholesky factorizations and band reductions in this call
  Index cholesky_points = 0;  ///< points that the Cholesky engine solved
  Index threshold = 0;        ///< the n_components at which the model starts to interpolate
  double safe_alpha = 0;      ///< from this alpha up, rounding leaves no NaN
  Index unconverged = 0;      ///< points that are NaN because the fixed point was not found, and not from rounding
};

/// Where a grid's error is least. A NaN never wins; −1 means all are NaN.
struct Best {
  Index size = -1, penalty = -1;
  std::vector<Index> penalty_for_size;
  bool reliable = true;  ///< false if no point is marked reliable, so that this one is not either
};

/// Unless `reliable` is empty, its points win over all others. Unless `error_rate` is empty, `mse` only breaks its
/// ties.
RFFCAST_API Best best(const MatrixView& mse, const Table<bool>& reliable = {}, const Matrix& error_rate = {});

struct Forecast : Grid, Errors {
  Matrix test_bias2, test_variance;     ///< their sum is test_mse
  Matrix delta_cos, delta_sin;          ///< the fixed point (9)
  Matrix lam_delta_cos, lam_delta_sin;  ///< λδ, which stays finite at λ = 0: (16) and (18)
  Matrix det_omega_inv;                 ///< of (12); it vanishes at the double-descent peak
  Matrix effective_ridge;               ///< the ridge of the kernel regression that the mean model equals
  Matrix numerical_error;               ///< estimated relative error from rounding; above 1e-3 the point is NaN
  Matrix dispersion, drift;             ///< how far the data are from the theory's assumptions
  Table<bool> reliable;
  Info info;

  [[nodiscard]] Best best() const { return rffcast::best(fresh_mse(), reliable, fresh_error_rate()); }
};

/// Really trained models. The inherited errors are means over the trials.
struct Simulation : Grid, Errors {
  Errors standard_error;  ///< NaN for one trial
  std::vector<Errors> trials;
};

/// Means and standard errors of trials on one grid, which may come from separate calls.
RFFCAST_API Simulation summarize(Grid grid, std::vector<Errors> trials);

enum class Source : std::uint8_t {
  forecast,      ///< the theorems, where they passed their check
  simulated,     ///< real models on all the rows
  extrapolated,  ///< the scaling law of a pilot fit
};

/// The error on the test set, or else on rows left out, on average over the draw of the features.
struct Estimate : Grid {
  Matrix mse, mse_low, mse_high;                       ///< beyond the pilot's reach the bounds are 0 and ∞
  Matrix error_rate, error_rate_low, error_rate_high;  ///< of a classification; beyond reach the bounds are 0 and 1
  Matrix train_mse;
  Table<Source> source;

  /// By the upper bound, of the error rate if there is one. If no point has bounds, by the error itself, and
  /// Best::reliable is false.
  [[nodiscard]] Best best() const {
    const Table<bool> bounded = mse_high.array().isFinite();
    const auto upper = [&](const Matrix& high, const Matrix& value) {
      return value.size() > 0 ? Matrix(bounded.select(high, value)) : Matrix();
    };
    return rffcast::best(upper(mse_high, mse), bounded, upper(error_rate_high, error_rate));
  }
};

/// Mean and variance of each test prediction over the draw of the features. They are no error bar for y.
struct Pointwise {
  Matrix mean, variance;  ///< test rows × targets
  double drift = 0;       ///< the check's relative change of the mean variance, or of the test error if that is larger
  bool reliable = false;
};

}  // namespace rffcast
