#include "engines/spectral/grid_solver.hpp"

#include <iterator>
#include <tuple>

#include "base/parallel.hpp"

namespace rffcast {
namespace {

constexpr double kLargestRidge = 1e12;  // past it, Cholesky needs one step
constexpr double kProbeSpacing = 0.4;   // of r: a parabola through such slices gives the check within a few percent
constexpr double kScoreSpacing = 0.3;   // of r: a cubic through such slices gives the scores to four digits
constexpr double kGain = 7;  // a slice divides the error by at least about this over the half-width of the range of r
constexpr double kHoldoutShare = 0.4;   // of rtol: once the holdouts' error is below it, slices leave them out
constexpr double kHopeless = 40;        // the shortfall of a point with no estimate
constexpr double kLeastProgress = 0.2;  // in log error for each point: a slice that gains less has met rounding
constexpr Index kSurveyed = 24;         // sizes and penalties by which slices are chosen, the grid's edges among them
constexpr double kRootSafety = 30;      // roots are cheap here, so they leave nearly all of rtol to the interpolation
constexpr double kFarOutside = 0.5;     // of r: a search that fails this far from the slices failed for lack of them
constexpr double kLoosestLimit = 0.03;  // on the interpolation, however large the rounding of the kernels
// Under this rtol the slices' rounding blurs the estimate of their error, so it has to be met with room to spare.
constexpr double kNearRounding = 1e-7, kRoundingSafety = 16;

/// Of r: slices any closer would amplify rounding in the slopes past rtol.
double least_width(double rtol) { return rtol >= 1e-6 ? 0.25 : rtol >= 1e-7 ? 0.5 : 1; }

/// Adds this engine's own rounding to the point's. True if the Cholesky engine would do much better.
bool add_own_rounding(Outcome& result, double rtol) {
  constexpr double kReductionGain = 8;  // a reduction's rounding goes with the kernel's norm, not with its entries
  const double base = result.numerical_error;
  result.numerical_error = kReductionGain * base + result.separation_error;
  if (base > kLargestNumericalError) return false;
  const bool on_the_peak = result.det_omega_inv * rtol < 1e-13;  // 1/det Ω⁻¹ amplifies the rounding of the tables
  return on_the_peak || result.numerical_error > kLargestNumericalError ||
         result.separation_error > std::max(rtol, 8 * base);
}

}  // namespace

GridSolver::GridSolver(const DenseKernels& kernels, MomentInterpolant& interpolant, const Job& job)
    : kernels_(kernels),
      interpolant_(interpolant),
      job_(job),
      rtol_(job.rtol < kNearRounding ? job.rtol / kRoundingSafety : job.rtol),
      rates_(ErrorRate::all(kernels.samples, job.folds.get())) {}

RidgeRange GridSolver::range(const Job& job, const DenseKernels& kernels) {
  const Constants& constants = kernels.constants;
  // Slopes in μ amplify the error of the interpolation in μ, and slopes in r do so again.
  const double error = job.rtol * (kernels.two_kernels ? 1e-6 : 1e-3);
  // alpha ≤ μ ≤ alpha + tr A/2N, as d ≤ tr A/μ.
  RidgeRange range{kLargestRidge, constants.rounding, job.rtol, RidgeAxis::order_for(error)};
  for (const GridPoint& point : job.points) {
    range.low = std::min(range.low, point.alpha / 2);
    if (point.alpha < kLargestRidge) range.high = std::max(range.high, 4 * (point.alpha + constants.trace / point.N));
  }
  return range;
}

std::optional<GridSolver::Solved> GridSolver::attempt(Index index, std::optional<Neighbour>& last, Pass& pass) const {
  const GridPoint point = job_.points[index];
  const Constants& constants = kernels_.constants;
  bool beyond = false;  // the search left the slices in r
  const Oracle oracle = [&](State state, Effort& effort) {
    effort = Effort::exact;
    std::optional<Traces> traces = interpolant_.traces(state);
    beyond =
        beyond ||
        (!traces && (state.r < interpolant_.lowest() - kFarOutside || state.r > interpolant_.highest() + kFarOutside));
    return traces;
  };
  const Root root = find_root(oracle, point, constants, rtol_ / kRootSafety, last);
  const std::optional<MomentInterpolant::Estimate> estimate =
      root.stop == Stop::converged ? interpolant_.moments(root.state) : std::nullopt;

  std::optional<Solved> solved;
  double error = kInf, holdout_error = kInf;
  bool spoilt = false;  // by this engine's own rounding
  if (estimate) {
    if (std::isfinite(point.N)) last = {point, root.state};
    const auto evaluate = [&](Moments moments) {
      if (!job_.folds) moments.loo = {};
      return outcome(moments, point, constants);
    };
    Outcome result = evaluate(estimate->moments);
    error = 2 * root.error;
    for (Index guess = 0; kernels_.two_kernels && guess < length(estimate->next); ++guess) {
      const Moments& next = estimate->next[guess];
      const double change =
          difference(result, evaluate(next), constants) + 2 * distance_to_root(next, point, constants);
      error = std::max(error, change);
      if (std::isnan(change) || !interpolant_.surrounds(root.state.r)) error = kInf;
    }
    // Where rounding of the kernels is the limit, the Cholesky engine could promise no more.
    const double limit = std::max(rtol_, std::min(result.numerical_error, kLoosestLimit));
    spoilt = add_own_rounding(result, rtol_);
    if (job_.rtol < kNearRounding && sound(result) && result.numerical_error > job_.rtol) spoilt = true;
    if (error <= limit && !spoilt) solved = {index, root.state, estimate->moments, {result, {}, {}}};
    if (!solved && kernels_.two_kernels && error < kInf) {
      holdout_error = 0;
      for (const Moments& next : estimate->next) {
        Moments mixed = estimate->moments;
        std::tie(mixed.test, mixed.loo) = std::tie(next.test, next.loo);
        holdout_error = std::max(holdout_error, difference(result, evaluate(mixed), constants));
      }
    }
  }
  const bool in_reach = estimate || beyond || length(interpolant_.slices()) < MomentInterpolant::kFewestSlices;
  if (in_reach) {
    pass.lowest = std::min(pass.lowest, root.state.r);
    pass.highest = std::max(pass.highest, root.state.r);
  }
  if (solved) return solved;
  pass.unresolved.push_back(index);
  if (!in_reach || spoilt || !kernels_.two_kernels) return std::nullopt;
  ++pass.improvable;
  pass.worst = std::max(pass.worst, error / rtol_);
  pass.worst_holdout = std::max(pass.worst_holdout, holdout_error / rtol_);
  pass.shortfall += error < kInf ? std::min(std::log(error / rtol_), kHopeless) : kHopeless;
  return std::nullopt;
}

void GridSolver::deliver(std::vector<Solved>& solved, const Sink& sink) const {
  std::vector<Unrated> unrated;
  for (auto& [index, state, moments, solution] : solved) {
    if (!rates_.empty() && sound(solution.outcome))
      unrated.push_back({job_.points[index], state, moments, &solution.outcome});
  }
  rate(interpolant_.score_tables(), rates_, kernels_.constants, unrated);
  for (auto& [index, state, moments, solution] : solved) {
    if (job_.check && sound(solution.outcome)) {
      solution.verdict =
          judge(interpolant_.fluctuation(state, solution.outcome.load), solution.outcome, job_.points[index],
                kernels_.constants, judged_folds(kernels_.samples, job_.folds.get()));
    }
    sink(index, std::move(solution));
  }
}

GridSolver::Pass GridSolver::pass(const Indices& points, const Sink* sink) const {
  const std::vector<Span> spans = share(length(points), 16, 128);
  std::vector<Pass> parts(spans.size());
  parallel_for(length(spans), [&](Index s) {
    std::optional<Neighbour> last;
    std::vector<Solved> solved;
    for (Index at = spans[s].start; at < spans[s].end(); ++at) {
      if (std::optional<Solved> point = attempt(points[at], last, parts[s])) solved.push_back(std::move(*point));
    }
    if (sink != nullptr) deliver(solved, *sink);
  });
  Pass whole;
  for (const Pass& part : parts) {
    whole.unresolved.insert(whole.unresolved.end(), part.unresolved.begin(), part.unresolved.end());
    whole.improvable += part.improvable;
    whole.worst = std::max(whole.worst, part.worst);
    whole.worst_holdout = std::max(whole.worst_holdout, part.worst_holdout);
    whole.shortfall += part.shortfall;
    whole.lowest = std::min(whole.lowest, part.lowest);
    whole.highest = std::max(whole.highest, part.highest);
  }
  return whole;
}

std::vector<SliceOrder> GridSolver::next_slices(const Pass& pass) const {
  // Leja points: each goes where the product of the distances to the others is greatest.
  const double middle = (pass.lowest + pass.highest) / 2;
  const double half = std::max(1.05 * (pass.highest - pass.lowest), least_width(rtol_)) / 2;
  const Eigen::ArrayXd candidates = Eigen::ArrayXd::LinSpaced(201, middle - half, middle + half);
  Eigen::ArrayXd product = Eigen::ArrayXd::Ones(candidates.size());
  for (const Slice& slice : interpolant_.slices()) product *= (candidates - slice.r).abs();
  std::vector<SliceOrder> orders(pass.worst * half < kGain ? 1 : 2);
  for (Index i = 0; i < length(orders); ++i) {
    Index at = 0;
    product.maxCoeff(&at);
    product *= (candidates - candidates(at)).abs();
    orders[i].r = candidates(at);
    // T is a curvature, so it takes about two slices more than the holdouts, which cost more than all the rest.
    orders[i].holdouts = pass.worst_holdout > kHoldoutShare * std::pow(kGain / half, i);
  }
  return orders;
}

void GridSolver::add_slices(std::vector<SliceOrder> orders) {
  if (!maker_) maker_.emplace(kernels_, interpolant_.folds.get(), interpolant_.range);
  std::vector<double> probed = interpolant_.probed(), scored;
  for (const auto& table : interpolant_.score_tables()) scored.push_back(table->r);
  // Whether r should join these slices: the first few do, however narrow the range stays, and then the distant ones.
  const auto joins = [](double r, std::vector<double>& others, Index fewest, double spacing) {
    const auto near = [&](double other) { return std::abs(other - r) < spacing; };
    if (length(others) >= fewest && std::any_of(others.begin(), others.end(), near)) return false;
    others.push_back(r);
    return true;
  };
  for (SliceOrder& order : orders) {
    order.scored =
        kernels_.samples.classes > 0 && joins(order.r, scored, MomentInterpolant::kFewestSlices, kScoreSpacing);
    order.holdouts = order.holdouts || order.scored;
    if (!interpolant_.check || !joins(order.r, probed, 2, kProbeSpacing)) continue;
    if (!probes_) probes_.emplace(kernels_.probes(job_.folds.get()));
    order.probes = &*probes_;
  }
  for (Slice& slice : maker_->make(orders)) interpolant_.add(std::move(slice));
  report(1 - std::pow(0.85, length(interpolant_.slices())));
}

Indices GridSolver::survey(const Indices& points) const {
  const auto lattice = [](Index size) {
    std::vector<bool> chosen(size);
    const Index count = std::min(size, kSurveyed);
    for (Index i = 0; i < count; ++i) chosen[i * (size - 1) / std::max<Index>(count - 1, 1)] = true;
    return chosen;
  };
  const std::vector<bool> sizes = lattice(length(job_.points) / job_.penalties), penalties = lattice(job_.penalties);
  Indices sample;
  std::copy_if(points.begin(), points.end(), std::back_inserter(sample),
               [&](Index point) { return sizes[point / job_.penalties] && penalties[point % job_.penalties]; });
  return sample;
}

Indices GridSolver::solve(const Indices& points, double worth, const Sink& sink) {
  if (interpolant_.slices().empty()) {
    add_slices(kernels_.two_kernels ? std::vector<SliceOrder>{{0}, {-least_width(rtol_)}}
                                    : std::vector<SliceOrder>{{0}});
  }

  // Adds slices while they help `open`, each of which stands for `weight` points. Returns the unresolved ones.
  const auto refine = [&](Indices open, double weight, const Sink* keep) {
    for (double before = kInf, added = 2;;) {
      const Pass now = pass(open, keep);
      if (keep != nullptr) open = now.unresolved;
      const bool widens = !interpolant_.surrounds(now.lowest) || !interpolant_.surrounds(now.highest);
      const bool stalled = !widens && before - now.shortfall < added * kLeastProgress * real(now.improvable);
      if (real(now.improvable) * weight <= worth || stalled ||
          length(interpolant_.slices()) + 2 > MomentInterpolant::kMostSlices) {
        return now.unresolved;
      }
      before = now.shortfall;
      const std::vector<SliceOrder> orders = next_slices(now);
      added = real(length(orders));
      add_slices(orders);
    }
  };
  if (const Indices sample = survey(points); kernels_.two_kernels && worth < kInf && !sample.empty()) {
    refine(sample, real(length(points)) / real(length(sample)), nullptr);
  }
  return refine(points, 1, &sink);
}

}  // namespace rffcast
