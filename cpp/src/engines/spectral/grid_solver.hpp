// The points of a job from a MomentInterpolant, which grows by one or two slices at a time until it meets rtol.
#pragma once

#include <optional>
#include <vector>

#include "engines/engine.hpp"
#include "engines/spectral/interpolant.hpp"
#include "theory/fixed_point.hpp"

namespace rffcast {

class GridSolver {
 public:
  /// `interpolant` may hold slices from earlier calls, and receives the new ones.
  GridSolver(const DenseKernels& kernels, MomentInterpolant& interpolant, const Job& job);

  /// The μ that a job can need.
  static RidgeRange range(const Job& job, const DenseKernels& kernels);

  /// Returns the points that stay unresolved. It adds slices for as long as more than `worth` points would gain.
  Indices solve(const Indices& points, double worth, const Sink& sink);

 private:
  /// One pass over some points.
  struct Pass {
    Indices unresolved;
    Index improvable = 0;                   ///< those that more slices might resolve
    double shortfall = 0;                   ///< Σ log(error/rtol) over them
    double worst = 0, worst_holdout = 0;    ///< error/rtol among them, and the holdouts' part of it
    double lowest = kInf, highest = -kInf;  ///< of r
  };
  struct Solved {
    Index index;
    State state;
    Moments moments;
    Solution solution;
  };
  [[nodiscard]] Pass pass(const Indices& points, const Sink* sink) const;
  [[nodiscard]] std::optional<Solved> attempt(Index index, std::optional<Neighbour>& last, Pass& pass) const;

  /// Adds the verdicts and the error rates, and hands the solutions over.
  void deliver(std::vector<Solved>& solved, const Sink& sink) const;
  [[nodiscard]] Indices survey(const Indices& points) const;
  void add_slices(std::vector<SliceOrder> orders);
  [[nodiscard]] std::vector<SliceOrder> next_slices(const Pass& pass) const;

  const DenseKernels& kernels_;
  MomentInterpolant& interpolant_;
  const Job& job_;
  double rtol_;
  std::vector<ErrorRate> rates_;
  std::optional<SliceMaker> maker_;
  std::optional<Probes> probes_;
};

}  // namespace rffcast
