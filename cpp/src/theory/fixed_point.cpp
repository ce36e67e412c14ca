#include "theory/fixed_point.hpp"

namespace rffcast {
namespace {

/// (2N − m)/N
double excess(Target target, const Constants& constants) {
  return std::isinf(target.N) ? 2 : (2 * target.N - constants.m) / target.N;
}

struct Step {
  double r, log_mu;
  double residual;  // the norm of the equations before the step

  [[nodiscard]] double size() const { return std::max(std::abs(r), std::abs(log_mu)); }
};

/// Newton's step for two equations that are nearly linear in r and log μ, and whose Jacobian is never singular.
/// With D = d/N, and sums over σ unmarked:
///   f = log((D_sin + x_sin) / (D_cos + x_cos))
///   g = log((D + x)/2) + log((x + (m − 2N)₊/N) / (μ t0/N + (2N − m)₊/N))
/// Both terms of g vanish at the root. The first is the steep one for N ≪ m; the second does not cancel near 2N = m.
Step newton_step(const Traces& traces, Target target, const Constants& constants) {
  const Pair x = retained(traces, target, constants);
  const Pair sum = traces.d / target.N + x;
  const Pair tau = traces.mu * traces.t / target.N;  // −∂D_σ/∂log μ
  const double T = traces.T / target.N;
  const double f = std::log(sum[kSin] / sum[kCos]);

  if (traces.mu == 0) {  // equation (17): x_cos + x_sin is fixed, and only r is unknown
    const double slope = (T + (x.sum() > 0 ? x.prod() / x.sum() : 0)) * sum.inverse().sum();
    return {std::abs(f) < 8 * kEps ? 0 : -f / slope, 0, std::abs(f)};
  }
  const double gap = excess(target, constants);
  const double above = x.sum() + std::max(-gap, 0.0), below = traces.mu * traces.t0 / target.N + std::max(gap, 0.0);
  const double g = std::log(sum.sum() / 2) + std::log(above / below);
  const Pair f_slopes = (tau + x) / sum;
  const Pair g_slopes = (tau + x) / sum.sum() + x / above + tau / below;
  const double f_r = T * sum.inverse().sum() + f_slopes.sum() / 2, f_mu = f_slopes[kCos] - f_slopes[kSin];
  const double g_r = (g_slopes[kSin] - g_slopes[kCos]) / 2, g_mu = -g_slopes.sum();
  const double det = f_r * g_mu - f_mu * g_r;
  return {(f_mu * g - g_mu * f) / det, (g_r * f - f_r * g) / det, std::sqrt(f * f + g * g)};
}

/// The root's μ if all eigenvalues were κ: then m κ/(κ + μ) + 2N alpha/μ = 2N, a quadratic.
double crude_mu(Target target, const Constants& constants) {
  if (std::isinf(target.N) || constants.m == 0) return target.alpha;
  // Real spectra are skewed: the eigenvalues that matter are below the mean, the more so the more features there are.
  const double share = std::min(1.0, 2 * target.N / constants.m);
  const double kappa = std::max(constants.trace / constants.m, kEps) * (0.05 + 0.5 * square(1 - share));
  const double b = target.alpha - kappa * excess(target, constants) / 2;
  const double root = std::hypot(b, 2 * std::sqrt(target.alpha * kappa));
  return b >= 0 ? (b + root) / 2 : 2 * target.alpha * kappa / (root - b);
}

State first_state(Target target, const Constants& constants, const std::optional<Neighbour>& neighbour) {
  const double mu = crude_mu(target, constants);
  if (!neighbour || std::isinf(target.N)) return {0, mu};
  const double ratio = neighbour->state.mu > 0 ? neighbour->state.mu / crude_mu(neighbour->target, constants) : 1;
  return {neighbour->state.r, std::max(mu * ratio, target.alpha)};
}

/// Newton's method with backtracking on the residual.
class Search {
 public:
  Search(Target target, State start, Effort effort) : trial(start), effort(effort), least_mu_(target.alpha) {}

  /// The oracle had nothing at the trial state. False when it is time to give up.
  bool retreat() {
    if (effort == Effort::rough) {
      effort = Effort::precise;
    } else if (base_) {
      move(length_ / 3);
    } else if (trial.mu > 0) {
      trial.mu = std::max(100 * trial.mu, 1e-12);
    } else {
      return false;
    }
    return ++failures_ <= 6;
  }

  /// Takes the step from the trial state, unless the last one made things worse.
  void advance(const Step& step) {
    if (base_ && length_ > 0.02 && step.residual > step_.residual) {
      move(length_ / 2);
      reach_ = std::max(length_, 1.0);
      return;
    }
    const double size = step.size();
    if (base_ && size < 0.1 && size > step_.size() / 2) {
      stalls += effort == Effort::exact ? 1 : 0;
      effort = effort == Effort::rough ? Effort::precise : Effort::exact;
    }
    if (effort == Effort::rough && size < 2e-2) effort = Effort::precise;
    base_ = trial;
    step_ = step;
    move(std::min({size, reach_, 2 * size / std::abs(step.r)}));
    reach_ *= 2;
  }

  State trial;
  Effort effort;
  int stalls = 0;

 private:
  void move(double length) {
    length_ = length;
    const double part = length / step_.size();
    const State base = base_.value_or(trial);
    trial = {base.r + part * step_.r, std::max(base.mu * std::exp(part * step_.log_mu), least_mu_ / 2)};
  }

  double least_mu_;  // x_σ ≤ 1 puts the root at or above alpha
  std::optional<State> base_;
  Step step_{};
  double length_ = 0, reach_ = 4;
  int failures_ = 0;
};

}  // namespace

Pair retained(const Weights& weights, Target target, const Constants& constants) {
  if (weights.mu == 0) return excess(target, constants) * weights.w / weights.w.sum();
  return target.alpha * weights.w / weights.mu;
}

double resolvent_noise(const Traces& traces, const Constants& constants) {
  return constants.rounding * traces.w.maxCoeff() * std::sqrt(traces.Q2);
}

double distance_to_root(const Traces& traces, Target target, const Constants& constants) {
  return newton_step(traces, target, constants).size();
}

Root find_root(const Oracle& oracle, Target target, const Constants& constants, double tolerance,
               const std::optional<Neighbour>& neighbour) {
  constexpr int kMostSteps = 60;
  constexpr double kLargestR = 60;
  const State start = first_state(target, constants, neighbour);
  const bool nearly_there = std::isinf(target.N) || constants.trace < 1e-3 * target.N * target.alpha;
  Search search(target, start, nearly_there ? Effort::precise : Effort::rough);
  Root reached{start};
  for (int count = 0; count < kMostSteps && std::abs(search.trial.r) < kLargestR; ++count) {
    const std::optional<Traces> traces = oracle(search.trial, search.effort);
    const Step step = traces ? newton_step(*traces, target, constants) : Step{kNaN, kNaN, kNaN};
    if (!traces || !std::isfinite(step.r + step.log_mu)) {
      if (std::isinf(target.N) || !search.retreat()) break;
      continue;
    }
    reached.state = search.trial;
    if (search.effort != Effort::rough) {
      const double noise = resolvent_noise(*traces, constants);
      if (step.size() <= std::max(tolerance, noise / 100) || search.stalls >= 2) return {search.trial, step.size()};
      if (noise > 0.1 && step.log_mu < 0) break;  // the root is where rounding has taken over
    }
    search.advance(step);
  }
  return reached;
}

}  // namespace rffcast
