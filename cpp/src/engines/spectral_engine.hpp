// Moments from a Surface, which grows by two slices at a time until it meets rtol: the engine for curves and planes.
#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "engines/surface.hpp"
#include "theory/fixed_point.hpp"
#include "theory/outcome.hpp"

namespace rffcast {

class SpectralEngine {
 public:
  /// Receives the result for one of the targets, on any thread.
  using Store = std::function<void(Index target, const Outcome& outcome, const Strain& strain)>;

  /// `surface` may hold slices from earlier calls, and receives the new ones.
  SpectralEngine(const System& system, Surface& surface, const std::vector<Target>& targets, double rtol, bool loo);

  /// The μ that these targets can need.
  static RidgeRange range(const std::vector<Target>& targets, const System& system, double rtol);

  /// Stores the points that it resolves and returns the rest. `survey` is a sample of the targets to choose slices
  /// by. It stops adding slices when fewer than `worth` points would gain.
  Indices solve(const Indices& survey, double worth, const Store& store);

  /// The points that the slices at hand do not resolve; stores the others.
  [[nodiscard]] Indices solve_without_slices(const Store& store) const;

 private:
  /// One pass over some targets.
  struct Pass {
    Indices unresolved;
    Index improvable = 0;                   ///< those that more slices might resolve
    double shortfall = 0;                   ///< Σ log(error/rtol) over them
    double lowest = kInf, highest = -kInf;  ///< of r
  };
  [[nodiscard]] Pass pass(const Indices& points, double rtol, const Store* store) const;
  void attempt(Index point, double rtol, const Store* store, std::optional<Neighbour>& last, Pass& pass) const;
  [[nodiscard]] Indices all() const;
  void add_slices(const std::vector<double>& r);
  [[nodiscard]] std::vector<double> next_slices(const Pass& pass) const;

  const System& system_;
  Surface& surface_;
  const std::vector<Target>& targets_;
  double rtol_;
  bool loo_;
  std::optional<SliceMaker> maker_;
  std::optional<Probes> probes_;
};

}  // namespace rffcast
