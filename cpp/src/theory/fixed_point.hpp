// The fixed point (9). With x_σ = 1/(1 + δ_σ) = alpha w_σ/μ it reads d_σ/N + x_σ = 1 for both σ.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>

#include "theory/moments.hpp"

namespace rffcast {

/// How much care the next traces need. It only rises during a solve.
enum class Effort : std::uint8_t {
  rough,    ///< far from the root: a few digits will do
  precise,  ///< d and t0 to full precision
  exact,    ///< t and T too, because steps from their estimates have stalled
};

/// An engine's traces at a state, or nothing where it cannot give them. It raises `effort` to what it delivered.
using Oracle = std::function<std::optional<Traces>(State state, Effort& effort)>;

struct Root {
  State state;          ///< where the oracle was last asked, if found
  double error = kInf;  ///< the size of the step that remains, in r and log μ; infinite if there is no root in reach

  [[nodiscard]] bool found() const { return error < kInf; }
};

/// x_σ
Pair retained(const Weights& weights, Target target, const Constants& constants);

/// The relative error that rounding of the kernel leaves in Q.
double resolvent_noise(const Traces& traces, const Constants& constants);

/// The size of the Newton step from these traces.
double distance_to_root(const Traces& traces, Target target, const Constants& constants);

/// A solved point to start from.
struct Neighbour {
  Target target;
  State state;
};

/// Safeguarded Newton steps until the step is below `tolerance`, or is lost in rounding.
Root find_root(const Oracle& oracle, Target target, const Constants& constants, double tolerance,
               const std::optional<Neighbour>& neighbour);

}  // namespace rffcast
