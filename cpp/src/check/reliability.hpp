// The rule that marks a point reliable. docs/accuracy.md has the study behind its limits.
#pragma once

#include "check/probes.hpp"
#include "theory/outcome.hpp"

namespace rffcast {

/// For the variances of single rows. It moves a band of two standard deviations by a tenth.
inline constexpr double kLargestVarianceDrift = 0.2;

struct Verdict {
  double dispersion = kNaN, drift = kNaN;
  double variance_drift = kNaN;  ///< the drift relative to the variance alone
  bool reliable = false;
};

/// The check judges the test error if there is one. Then this is null.
inline const Folds* judged_folds(const Samples& samples, const Folds* folds) {
  return samples.tested() ? nullptr : folds;
}

inline Verdict judge(const Fluctuation& fluctuation, const Outcome& outcome, GridPoint point,
                     const Constants& constants, const Folds* folds) {
  constexpr double kLargestDrift = 0.08, kDispersionWeight = 0.5, kPeakWeight = 0.6;
  constexpr double kLargestTestDoubt = 0.1, kLargestLooDoubt = 0.08;  // leaving a row out adds fluctuations
  if (std::isinf(point.N)) return {0, 0, 0, true};                    // kernel ridge regression is exact
  const bool tested = folds == nullptr;
  const double variance = tested ? outcome.test_variance : outcome.loo_variance;
  const double error = (tested ? outcome.test_bias2 : outcome.loo_bias2) + variance + error_floor(constants);
  Verdict verdict;
  verdict.dispersion = fluctuation.dispersion * square(outcome.load);
  const double bias = 2 * std::abs(fluctuation.e_delta) + fluctuation.delta2;
  verdict.drift = std::isinf(variance) ? kInf : (bias + variance * fluctuation.kappa.abs().maxCoeff()) / error;
  verdict.variance_drift = variance > 0 ? fluctuation.delta2 / variance + fluctuation.kappa.abs().maxCoeff() : 0;
  // Near the threshold the error of one model has heavy tails, which m det Ω⁻¹ measures. It also measures
  // how far the fixed point moves for each row that is left out.
  const double margin = constants.m * outcome.det_omega_inv / (tested ? 1 : folds->sizes.typical);
  double doubt = verdict.drift + kDispersionWeight * verdict.dispersion + kPeakWeight / margin;
  // A small error rate is a Gaussian tail, whose relative change is that of the variance times about its logarithm.
  constexpr double kLeastRate = 1e-3, kLogsPerGain = 1.6;
  if (const double rate = tested ? outcome.test_error_rate : outcome.loo_error_rate; !std::isnan(rate)) {
    doubt *= std::max(1.0, -std::log(std::max(rate, kLeastRate)) / kLogsPerGain);
  }
  verdict.reliable = verdict.drift <= kLargestDrift && doubt <= (tested ? kLargestTestDoubt : kLargestLooDoubt);
  return verdict;
}

}  // namespace rffcast
