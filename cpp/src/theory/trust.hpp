// The rule that marks a point reliable. docs/accuracy.md has the study behind its limits.
#pragma once

#include "theory/outcome.hpp"
#include "theory/probes.hpp"

namespace rffcast {

struct Trust {
  double dispersion = kNaN, drift = kNaN;
  bool reliable = false;
};

inline Trust trust(const Strain& strain, const Outcome& outcome, Target target, const System& system) {
  if (std::isinf(target.N)) return {0, 0, true};  // kernel ridge regression is exact
  const bool tested = system.samples.X_test.rows() > 0;
  const double variance = tested ? outcome.test_variance : outcome.loo_variance;
  const double error = (tested ? outcome.test_bias2 : outcome.loo_bias2) + variance + error_floor(system.constants);
  Trust result;
  result.dispersion = strain.dispersion * square(outcome.load);
  result.drift = std::isinf(variance) ? kInf : (strain.bias + variance * strain.variance) / error;
  // Near the threshold the error of one model has heavy tails, which m det Ω⁻¹ measures.
  const double margin = system.constants.m * outcome.det_omega_inv;
  const double doubt = result.drift + 0.5 * result.dispersion + 0.6 / margin;
  result.reliable = result.drift <= 0.08 && doubt <= (tested ? 0.1 : 0.08);  // leaving a row out adds fluctuations
  return result;
}

}  // namespace rffcast
