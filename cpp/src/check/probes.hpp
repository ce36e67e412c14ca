// Random frequencies that try the theory's assumption on the data: that φᵀQφ hardly varies with the frequency.
#pragma once

#include <functional>

#include "features/kernel.hpp"
#include "theory/blocks.hpp"

namespace rffcast {

/// How the model at one state answers to adding each probe. Probe j has columns j (cos) and count + j (sin).
struct Response {
  double d = 0;  ///< max d_σ
  Dense excess;  ///< probes × 3: the entries cos-cos, sin-sin and cos-sin of ΦᵀQΦ − diag d
  Dense u;       ///< targets × columns: Φᵀa
  Dense R;       ///< rows × columns: the part of the probe that the training rows do not predict
  Dense e;       ///< rows × targets: the mean prediction less the target
  Dense kick;    ///< rows × targets: leaving the row out changes u by kick · R
};

/// The first-order effect of the probes' fluctuations on the error, which the theory takes to be nil.
struct Fluctuation {
  double dispersion = 0;      ///< E ‖B − I‖²/2, over load²
  double error = 0;           ///< mean e², the scale of the next two
  double e_delta = 0;         ///< mean e Δ
  double delta2 = 0;          ///< mean Δ²
  Pair kappa = Pair::Zero();  ///< κ(U) − 1 and κ(V) − 1, two measures of the relative change of the variance
};

class Probes {
 public:
  /// Judges on a sample of the test rows or, if `folds` is not null, of the rows that it leaves out.
  /// `points` are the distinct rows, and `kernels_of` is the engine's.
  Probes(const Samples& samples, const Folds* folds, const Kernel& kernel, const Points& points,
         const std::function<BlockKernels(const Block&)>& kernels_of);

  /// The probes, the sampled rows and the targets, as rows of length m, for an engine to whiten.
  [[nodiscard]] Dense stack(const Weights& weights) const;

  /// `whiten` multiplies some rows of `stack` by one W with W Wᵀ = Q, and d is d_cos + d_sin.
  [[nodiscard]] Response respond(const ConstView& stack, const std::function<Dense(const ConstView&)>& whiten,
                                 const Weights& weights, double d) const;

  /// At each size N for which max d_σ/N is one of the loads.
  [[nodiscard]] std::vector<Fluctuation> fluctuations(const Response& response, const std::vector<double>& loads) const;

  /// The doubles that a check holds at most, for this many training rows and columns.
  static double footprint(double rows, double columns);

 private:
  /// Turns the response of the training rows into that of the models which leave them out.
  void leave_out(const ConstView& x, double mu, Response& response) const;

  const Samples& samples_;
  const Folds* folds_;
  bool two_kernels_;
  Column importance_;
  Dense features_;            // columns × m
  Indices rows_;              // test rows, or parts of the training rows
  std::vector<Span> groups_;  // of those parts
  Column row_share_;
  BlockKernels row_kernels_;
  Dense row_features_;  // rows × columns; for test rows only
  Dense sketch_;        // targets × at most 4: errors are sums over targets, which random signs keep in the mean
};

}  // namespace rffcast
