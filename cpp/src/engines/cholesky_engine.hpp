// Moments from a Cholesky factorization at each step: the engine for a few points.
#pragma once

#include <optional>

#include "engines/factorization.hpp"
#include "rffcast/results.hpp"
#include "theory/fixed_point.hpp"
#include "theory/outcome.hpp"
#include "theory/probes.hpp"

namespace rffcast {

class CholeskyEngine {
 public:
  /// Each solve judges the model on these blocks.
  CholeskyEngine(const System& system, std::vector<Block> blocks, double rtol);

  /// Starts from the last point solved. The other methods describe this point, if its error is finite.
  Outcome solve(Target target);

  [[nodiscard]] Strain strain(const Probes& probes, const Outcome& outcome) const;
  [[nodiscard]] Pointwise pointwise(Target target) const;

  /// X L⁻ᵀ, and the weights of L Lᵀ = A_cos + A_sin + μI.
  void whiten_rows(Dense& X) const;
  [[nodiscard]] const Weights& weights() const { return precise().traces; }

  [[nodiscard]] Index factorizations() const { return factorizations_; }

  /// The doubles that a solve holds at most, beside the System.
  static double footprint(const Samples& samples);

 private:
  [[nodiscard]] const Factorization<double>& precise() const;
  std::optional<Traces> rough_traces(const Weights& weights);
  std::optional<Traces> traces_at(State state, Effort& effort);
  Moments moments();
  Holdout judge(const Block& block, const Dense& a);

  const System& system_;
  std::vector<Block> blocks_;
  double tolerance_;
  std::optional<Factorization<float>> rough_;
  std::optional<Factorization<double>> precise_;
  std::optional<State> estimated_at_;  // where the precise factorization's second moments come from
  bool exact_ = false;                 // they are exact, and from its own state
  std::optional<Neighbour> last_;
  Index factorizations_ = 0;
  Dense test_mean_, test_theta_;  // test rows × targets, and × 2
  Dense q_;                       // targets × 2
};

}  // namespace rffcast
