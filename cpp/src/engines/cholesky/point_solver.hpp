// Moments from a Cholesky factorization at each step, for one point after another.
#pragma once

#include <optional>

#include "check/probes.hpp"
#include "engines/cholesky/factorization.hpp"
#include "theory/error_rate.hpp"
#include "theory/fixed_point.hpp"
#include "theory/losses.hpp"
#include "theory/outcome.hpp"

namespace rffcast {

class PointSolver {
 public:
  /// Each solve judges the model on these blocks.
  PointSolver(const DenseKernels& kernels, std::vector<Block> blocks, double rtol);

  /// Starts from the last point solved. The other methods describe this point, if its error is finite.
  Outcome solve(GridPoint point);

  [[nodiscard]] Fluctuation fluctuation(const Probes& probes, const Outcome& outcome) const;
  [[nodiscard]] double error_rate(const ErrorRate& rate, GridPoint point) const;
  [[nodiscard]] Pointwise pointwise(GridPoint point) const;

  /// X L⁻ᵀ, and the weights of L Lᵀ = A_cos + A_sin + μI.
  void whiten_rows(Dense& X) const;
  [[nodiscard]] const Weights& weights() const { return precise().traces; }

  [[nodiscard]] Index factorizations() const { return factorizations_; }

  /// The doubles that a solve holds at most, beside the DenseKernels.
  static double footprint(const Samples& samples);

 private:
  [[nodiscard]] const Factorization<double>& precise() const;
  std::optional<Traces> rough_traces(const Weights& weights);
  std::optional<Traces> traces_at(State state, Effort& effort);
  Moments moments();
  [[nodiscard]] RowMoments row_moments(const Block& block, const Dense& a) const;

  const DenseKernels& kernels_;
  std::vector<Block> blocks_;
  double tolerance_;
  std::optional<Factorization<float>> rough_;
  std::optional<Factorization<double>> precise_;
  std::optional<State> estimated_at_;  // where the precise factorization's second moments come from
  bool exact_ = false;                 // they are exact, and from its own state
  std::optional<Neighbour> last_;
  Index factorizations_ = 0;
  std::vector<RowMoments> rows_;  // of each block
  Moments moments_;
  Dense a_;  // targets × m
  Dense q_;  // targets × 2
};

}  // namespace rffcast
