// The share of rows that a classifier gets wrong, on average over the draw of the features.
//
// A row's scores are taken to be Gaussian, with the forecast mean and the covariance Σ_σ θ_σ C_σ, where C is H⁻¹q with
// the matrices q_σ = aᵀA_σa. The rows share the shape of the mean of these covariances, and each has its own trace.
#pragma once

#include <vector>

#include "theory/blocks.hpp"
#include "theory/outcome.hpp"

namespace rffcast {

/// Of the test rows or of the left-out rows. A *case* is a test row or a part, numbered in the order of make_blocks().
class ErrorRate {
 public:
  /// None for a regression; otherwise that of the test rows if there are any, and that of the folds if not null.
  static std::vector<ErrorRate> all(const Samples& samples, const Folds* folds);

  /// The noise of the scores of three classes or more, at a mean variance of one.
  struct Noise {
    DenseOf<float> draws;    ///< pool × classes
    DenseOf<float> centers;  ///< pool × classes: the mean of a class's noise, given the other classes' …
    Eigen::ArrayXf widths;   ///< … and its standard deviation
    DenseOf<float> apart;    ///< classes × classes: the standard deviation of the difference of two scores
  };

  /// `q` holds the matrices q_σ, at any common scale.
  [[nodiscard]] Noise noise(const KernelPair<Dense>& q, const Moments& moments, GridPoint point,
                            const Constants& constants) const;

  /// What some of the cases add to the rate. `mean` is targets × cases, less y_offset, and `deviation` is √(c·θ).
  [[nodiscard]] double share(const Noise& noise, Span some, const float* mean, const float* deviation) const;

  Span cases;
  double Outcome::*field;

 private:
  struct Label {
    Index of_class;  // −1 is always wrong
    float share;
  };

  ErrorRate(const Samples& samples, const Folds* folds);
  [[nodiscard]] double share_of_two(Span some, const float* mean, const float* deviation) const;

  const Holdout Moments::*holdout_;
  Column offset_;
  std::vector<Label> labels_;  // case by case
  Indices start_{0};           // of each case in labels_
  DenseOf<float> misses_;      // cases × 2, for two classes: what predicting each costs
  DenseOf<float> pool_;        // points × classes, from N(0, I)
};

}  // namespace rffcast
