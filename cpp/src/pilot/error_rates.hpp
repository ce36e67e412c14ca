// The error rate of a classifier from its mean squared error, by the relation that the pilot's own fits show.
//
// With b the error of the mean, x = log(mse/(mse + b)) rises to 0 as noise drowns the scores. The logarithm of the
// error rate is close to a line in x, which ends at the rate of chance. Each fit of the pilot has its own offset from
// that line, so that only the step from the nearest fits rests on the slope.
#pragma once

#include "pilot/bounded.hpp"
#include "pilot/fits.hpp"

namespace rffcast {

class ErrorRates {
 public:
  /// A fit of the pilot: x, the logarithm of its error rate, and the standard error of that.
  using Knot = Eigen::Array3d;

  ErrorRates(const Pilot& pilot, const Samples& samples);

  /// The fit of this level at alpha l. `mse` is what the extrapolation takes for its mean squared error.
  [[nodiscard]] Knot knot(const Level& level, Index l, double mse) const;

  /// From the mean of the nearest knots.
  [[nodiscard]] Bounded at(const Knot& near, const Bounded& mse) const;

 private:
  [[nodiscard]] double x(double mse) const { return -std::log1p(baseline_ / (mse + 1e-300)); }

  double baseline_;
  double least_;   // the rate of one judging row, which is added to each before its logarithm is taken
  double chance_;  // the rate of scores that are all noise
  double slope_;
};

}  // namespace rffcast
