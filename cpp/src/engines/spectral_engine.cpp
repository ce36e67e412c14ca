#include "engines/spectral_engine.hpp"

#include <numeric>

#include "base/parallel.hpp"

namespace rffcast {
namespace {

constexpr double kLargestRidge = 1e12;  // past it, Cholesky needs one step
constexpr double kProbeSpacing = 1.2;   // the strain changes little over this much of r
constexpr double kHopeless = 40;        // the shortfall of a point with no estimate

/// Of r: slices any closer would amplify rounding in the slopes past rtol.
double least_width(double rtol) { return rtol >= 1e-6 ? 0.25 : rtol >= 1e-7 ? 0.5 : 1; }

/// Adds this engine's own rounding to the point's. True if the Cholesky engine would do much better.
bool add_own_rounding(Outcome& result, double rtol) {
  constexpr double kReductionGain = 8;  // a reduction's rounding goes with the kernel's norm, not with its entries
  const double base = result.numerical_error;
  result.numerical_error = kReductionGain * base + result.split_error;
  if (base > kLargestNumericalError) return false;
  const bool on_the_peak = result.det_omega_inv * rtol < 1e-13;  // 1/det Ω⁻¹ amplifies the rounding of the tables
  return on_the_peak || result.numerical_error > kLargestNumericalError ||
         result.split_error > std::max(rtol, 8 * base);
}

}  // namespace

SpectralEngine::SpectralEngine(const System& system, Surface& surface, const std::vector<Target>& targets, double rtol,
                               bool loo)
    : system_(system),
      surface_(surface),
      targets_(targets),
      rtol_(rtol < 1e-7 ? rtol / 3 : rtol),  // so near to rounding, error estimates are less sure
      loo_(loo) {}

RidgeRange SpectralEngine::range(const std::vector<Target>& targets, const System& system, double rtol) {
  const Constants& constants = system.constants;
  // Slopes in μ amplify the error of the interpolation in μ, and slopes in r do so again.
  const Index order = RidgeAxis::order_for(rtol * (system.split ? 1e-6 : 1e-3));
  // alpha ≤ μ ≤ alpha + tr A/2N, as d ≤ tr A/μ.
  RidgeRange range{kLargestRidge, constants.rounding, order};
  for (const Target& target : targets) {
    range.low = std::min(range.low, target.alpha / 2);
    if (target.alpha < kLargestRidge)
      range.high = std::max(range.high, 4 * (target.alpha + constants.trace / target.N));
  }
  return range;
}

void SpectralEngine::attempt(Index point, double rtol, const Store* store, std::optional<Neighbour>& last,
                             Pass& pass) const {
  const Target target = targets_[point];
  const Constants& constants = system_.constants;
  bool beyond = false;  // the search left the slices in r
  const Oracle oracle = [&](State state, Effort& effort) {
    effort = Effort::exact;
    std::optional<Traces> traces = surface_.traces(state);
    beyond = beyond || (!traces && (state.r < surface_.lowest() - 0.5 || state.r > surface_.highest() + 0.5));
    return traces;
  };
  const Root root = find_root(oracle, target, constants, rtol / 30, last);
  const std::optional<Surface::Estimate> estimate = root.found() ? surface_.moments(root.state) : std::nullopt;

  double error = kInf;
  bool spoilt = false;  // by this engine's own rounding
  if (estimate) {
    if (std::isfinite(target.N)) last = {target, root.state};
    const auto evaluate = [&](Moments moments) {
      if (!loo_) moments.loo = {};
      return outcome(moments, target, constants);
    };
    Outcome result = evaluate(estimate->moments);
    error = 2 * root.error;
    for (Index guess = 0; system_.split && guess < length(estimate->next); ++guess) {
      const Moments& next = estimate->next[guess];
      const double change =
          difference(result, evaluate(next), constants) + 2 * distance_to_root(next, target, constants);
      error = std::max(error, change);
      if (std::isnan(change) || !surface_.surrounds(root.state.r)) error = kInf;
    }
    // Where rounding of the kernels is the limit, the Cholesky engine could promise no more.
    const double limit = std::max(rtol, std::min(result.numerical_error, 0.03));
    spoilt = add_own_rounding(result, rtol);
    if (error <= limit && !spoilt) {
      if (store != nullptr)
        (*store)(point, result, surface_.check ? surface_.strain(root.state, result.load) : Strain{});
      error = 0;
    }
  }
  const bool in_reach = estimate || beyond || length(surface_.slices()) < 4;
  if (in_reach) {
    pass.lowest = std::min(pass.lowest, root.state.r);
    pass.highest = std::max(pass.highest, root.state.r);
  }
  if (error == 0) return;
  pass.unresolved.push_back(point);
  if (!in_reach || spoilt || !system_.split) return;
  ++pass.improvable;
  pass.shortfall += error < kInf ? std::min(std::log(error / rtol), kHopeless) : kHopeless;
}

SpectralEngine::Pass SpectralEngine::pass(const Indices& points, double rtol, const Store* store) const {
  const std::vector<Span> spans = split(length(points), 128);
  std::vector<Pass> parts(spans.size());
  parallel_for(length(spans), [&](Index s) {
    std::optional<Neighbour> last;
    for (Index at = spans[s].start; at < spans[s].end(); ++at) attempt(points[at], rtol, store, last, parts[s]);
  });
  Pass whole;
  for (const Pass& part : parts) {
    whole.unresolved.insert(whole.unresolved.end(), part.unresolved.begin(), part.unresolved.end());
    whole.improvable += part.improvable;
    whole.shortfall += part.shortfall;
    whole.lowest = std::min(whole.lowest, part.lowest);
    whole.highest = std::max(whole.highest, part.highest);
  }
  return whole;
}

std::vector<double> SpectralEngine::next_slices(const Pass& pass) const {
  // Leja points: each goes where the product of the distances to the others is greatest.
  const double middle = (pass.lowest + pass.highest) / 2;
  const double half = std::max(1.05 * (pass.highest - pass.lowest), least_width(rtol_)) / 2;
  const Eigen::ArrayXd candidates = Eigen::ArrayXd::LinSpaced(201, middle - half, middle + half);
  Eigen::ArrayXd product = Eigen::ArrayXd::Ones(candidates.size());
  for (const Slice& slice : surface_.slices()) product *= (candidates - slice.r).abs();
  std::vector<double> chosen(2);
  for (double& r : chosen) {
    Index at = 0;
    product.maxCoeff(&at);
    r = candidates(at);
    product *= (candidates - r).abs();
  }
  return chosen;
}

void SpectralEngine::add_slices(const std::vector<double>& r) {
  if (!maker_) maker_.emplace(system_, surface_.loo, surface_.range);
  std::vector<const Probes*> probed(r.size(), nullptr);
  for (Index i = 0; surface_.check && i < length(r); ++i) {
    const bool beside_probed = i > 0 && probed[0] != nullptr && std::abs(r[i] - r[0]) < kProbeSpacing;
    if (beside_probed || surface_.distance_to_probed(r[i]) < kProbeSpacing) continue;
    if (!probes_) probes_.emplace(system_);
    probed[i] = &*probes_;
  }
  for (Slice& slice : maker_->make(r, probed)) surface_.add(std::move(slice));
  report(1 - std::pow(0.85, length(surface_.slices())));
}

Indices SpectralEngine::all() const {
  Indices points(targets_.size());
  std::iota(points.begin(), points.end(), 0);
  return points;
}

Indices SpectralEngine::solve_without_slices(const Store& store) const { return pass(all(), rtol_, &store).unresolved; }

Indices SpectralEngine::solve(const Indices& survey, double worth, const Store& store) {
  if (surface_.slices().empty()) add_slices(system_.split ? std::vector{0.0, -least_width(rtol_)} : std::vector{0.0});

  // Adds slices while they help `points`, each of which stands for `weight` targets. Returns the unresolved ones.
  const auto refine = [&](Indices points, double weight, const Store* keep) {
    for (double before = kInf;;) {
      const Pass now = pass(points, rtol_, keep);
      if (keep != nullptr) points = now.unresolved;
      const bool widens = !surface_.surrounds(now.lowest) || !surface_.surrounds(now.highest);
      const bool stalled = !widens && before - now.shortfall < 0.4 * real(now.improvable);
      if (real(now.improvable) * weight <= worth || stalled || length(surface_.slices()) + 2 > Surface::kMostSlices) {
        return now.unresolved;
      }
      before = now.shortfall;
      add_slices(next_slices(now));
    }
  };
  if (system_.split) refine(survey, real(length(targets_)) / real(length(survey)), nullptr);
  return refine(all(), 1, &store);
}

}  // namespace rffcast
