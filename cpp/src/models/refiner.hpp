// Conjugate gradients on the normal equations of all the rows, with a rough solver as the preconditioner.
#pragma once

#include <cstdint>

#include "models/gram_solver.hpp"
#include "models/sweep.hpp"

namespace rffcast {

/// (Φᵀ S Φ + penalty) β = Φᵀ S y, with Φ the features less their mean.
struct RidgeSystem {
  const Column& mean;
  const Dense& y;  ///< distinct rows × targets, of order one
  double penalty;
  const GramSolver& rough;
  double sums;  ///< of the sketch that `rough` and the first β come from; infinite if they come from all the rows
};

enum class Refined : std::uint8_t {
  converged,
  too_noisy,  ///< the rounding of the features would show in the predictions
  stalled,
};

/// Improves β (targets × D) until each target's predictions are within kRefinedTo of their root mean squared error from
/// the exact ones. `noise` is the typical error of one of the sweep's features.
///
/// With A the matrix and g the residual, the squared distance of the predictions is at most gᵀA⁻¹g, and so at most a
/// small multiple of ρ = gᵀ rough⁻¹ g, which each step computes anyway.
template <class S>
Refined refine(Sweep<S>& sweep, const RidgeSystem& system, double noise, Dense& beta);

/// On rows outside the data the error is mostly the model's own variance, a share df/n of the loss. The distance is
/// held against this many times that share, times df/D: the fewer the directions, the more often is the error small by
/// luck, and the less does a closer repair cost.
inline constexpr double kVarianceGain = 4;

/// Together they stay under the 1% that solver="auto" promises.
inline constexpr double kRefinedTo = 0.006, kNoiseShare = 0.002;

}  // namespace rffcast
