// From the moments at the fixed point to Theorems 2 and 3.
#pragma once

#include "theory/constants.hpp"
#include "theory/moments.hpp"

namespace rffcast {

/// Past this estimate of its relative error a point is NaN.
inline constexpr double kLargestNumericalError = 1e-3;

/// The results at one point, in the caller's units; all NaN until computed.
struct Outcome {
  double train = kNaN, test_bias2 = kNaN, test_variance = kNaN, loo_bias2 = kNaN, loo_variance = kNaN;
  double test_error_rate = kNaN, loo_error_rate = kNaN;  ///< of a classification; outcome() leaves them to ErrorRate
  Pair delta = Pair::Constant(kNaN), lam_delta = Pair::Constant(kNaN);
  double det_omega_inv = kNaN, effective_ridge = kNaN;
  double numerical_error = kInf;  ///< from rounding of the kernels, in any engine
  double separation_error = 0;    ///< what this engine adds to it
  bool converged = true;          ///< false if the fixed point was not found, and not for the reason of rounding
  double load = kNaN;             ///< max d_σ/N
};

/// Whether the outcome has values that may be reported.
inline bool sound(const Outcome& outcome) { return outcome.numerical_error <= kLargestNumericalError; }

Outcome outcome(const Moments& moments, GridPoint point, const Constants& constants);

/// c = H⁻¹q; a prediction's variance is c·θ.
Pair variance_weights(const Traces& traces, const Pair& q, GridPoint point, const Constants& constants);

/// c·θ, where a zero θ wins over an infinite c.
double variance(const Pair& c, const Pair& theta);

/// Below this, a mean squared error is judged by its absolute error.
inline double error_floor(const Constants& constants) { return 1e-8 * constants.y_power + 1e-300; }

/// The largest relative difference between two outcomes.
double difference(const Outcome& a, const Outcome& b, const Constants& constants);

/// An alpha, in the caller's units, from which up the numerical error stays under its limit.
double safe_alpha(const Constants& constants);

}  // namespace rffcast
