// The scaling law, corrected by the pilot's real errors, with bounds. docs/accuracy.md has the study behind them.
#pragma once

#include "pilot/error_rates.hpp"

namespace rffcast {

class Extrapolation {
 public:
  /// To `growth` times the pilot's rows, which are `samples`.
  Extrapolation(Pilot pilot, const Samples& samples, double growth);

  /// A ridge is alpha over the total weight of the rows.
  [[nodiscard]] std::vector<BoundedError> at(double D, const Column& ridges) const;

 private:
  /// `least` is the law's least error at this size over larger ridges.
  [[nodiscard]] BoundedError at(double D, double ridge, double least) const;

  Pilot pilot_;
  ScalingLaw law_;
  double growth_;
  Column log_alphas_;
  std::vector<double> log_sizes_;             // rising
  std::vector<Eigen::Array3Xd> corrections_;  // for each of those sizes: Corrections × alphas
  std::optional<ErrorRates> rates_;
  std::vector<Eigen::Array3Xd> knots_;  // of the rates, in the same order
};

}  // namespace rffcast
