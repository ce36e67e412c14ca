#include "engines/spectral/interpolant.hpp"

#include <utility>

#include "linalg/stencil.hpp"

namespace rffcast {
namespace {

// Newton's steps may overshoot the slices by this much of r, or by half their range; further out the polynomial is
// wild.
constexpr double kLeastMargin = 0.75;
// The curvature of log det M is T + μt/4, and on real data T is near (d − μt)/5.
constexpr double kCurvaturePerD = 1.0 / 5, kCurvaturePerMuT = 1.0 / 20;
constexpr double kSeparationGain = 32;  // of rounding, by a slope through slices that are a fraction of r apart
constexpr double kTermSafety = 2;       // on the guess at the next coefficient
// The guess is trusted a little outside the slices: this share of their range, up to this much of r.
constexpr double kSlackShare = 0.05, kMostSlack = 0.1;
constexpr int kHoldoutRows = kFunctions - kTest;

/// The first Count functions, with their first two derivatives in r.
template <int Count>
struct Jet {
  using Values = Eigen::Array<double, Count, 1>;
  Values value = Values::Zero(), slope = Values::Zero(), curvature = Values::Zero();

  void add(const Values& coefficient, const Eigen::Array3d& term) {
    value += term[0] * coefficient;
    slope += term[1] * coefficient;
    curvature += term[2] * coefficient;
  }

  /// The cos and sin terms of `sum`, whose potential is `potential` times `sign`.
  [[nodiscard]] Pair parts(Index sum, Index potential, double sign) const {
    return (value[sum] / 2 + sign * slope[potential] * Pair(-1, 1)).max(0.0);
  }
};

template <int Count>
Traces to_traces(const Jet<Count>& jet, State state, bool two_kernels) {
  Traces traces;
  static_cast<Weights&>(traces) = Weights(state);
  traces.d = jet.parts(kTraceQA, kLogDet, 1);
  traces.t = jet.parts(kTraceQAQ, kTraceQ, -1);
  traces.t0 = jet.value[kTraceQ];
  traces.T = std::max(
      0.0, (two_kernels ? jet.curvature[kLogDet] : jet.value[kTraceQA] / 4) - state.mu * jet.value[kTraceQAQ] / 4);
  traces.Q2 = std::abs(jet.value[kTraceQQ]);
  return traces;
}

Moments to_moments(const Jet<kFunctions>& jet, State state, bool two_kernels) {
  const auto holdout = [&](Index first) {
    return Holdout{std::max(0.0, jet.value[first + kBias2]), jet.parts(first + kTheta, first + kPotential, 1),
                   std::abs(jet.value[first + kZ2])};
  };
  return {to_traces(jet, state, two_kernels), std::abs(jet.value[kNormOfA]), jet.parts(kFormOfA, kYQY, -1),
          holdout(kTest), holdout(kLoo)};
}

}  // namespace

/// Newton's form of the interpolating polynomial, at one state.
template <int Count>
struct MomentInterpolant::Series {
  Eigen::Array<double, Count, kMostSlices> coefficients;
  Eigen::Array<double, 3, kMostSlices + 1> terms;  // Π (r − r_i) over the slices before, and its derivatives
  Jet<Count> jet;
};

void MomentInterpolant::add(Slice slice) {
  if (slice.holdouts) {
    lowest_ = std::min(lowest_, slice.r);
    highest_ = std::max(highest_, slice.r);
  }
  if (slice.check) {
    const Index at = std::upper_bound(probed_r_.begin(), probed_r_.end(), slice.r) - probed_r_.begin();
    probed_r_.insert(probed_r_.begin() + at, slice.r);
    probed_.insert(probed_.begin() + at, *std::exchange(slice.check, std::nullopt));
  }
  if (slice.scores) {
    scored_.insert(std::find_if(scored_.begin(), scored_.end(), [&](const auto& table) { return table->r > slice.r; }),
                   slice.scores);
  }
  const Index place = slice.holdouts ? with_holdouts_++ : length(slices_);
  slices_.insert(slices_.begin() + place, std::move(slice));
  for (Index k = 0; k < length(slices_); ++k) {
    for (Index i = 0; i < k; ++i) inverse_gaps_(k, i) = 1 / (slices_[k].r - slices_[i].r);
  }
}

template <int Count>
bool MomentInterpolant::expand(State state, Series<Count>& series) const {
  const double margin = std::max(kLeastMargin, (highest_ - lowest_) / 2);
  if (state.r < lowest_ - margin || state.r > highest_ + margin) return false;
  const Index k = length(slices_);
  const double position = RidgeAxis::position(state.mu);
  auto& c = series.coefficients;
  RidgeAxis::Basis basis;
  double basis_at = kNaN;
  for (Index i = 0; i < k; ++i) {
    const std::optional<RidgeAxis::Place> place = slices_[i].axis.place(state.mu, position);
    if (!place) return false;
    if (place->x != basis_at) basis = slices_[i].axis.basis(basis_at = place->x);
    typename Jet<Count>::Values sum = Jet<Count>::Values::Zero();
    for (Index j = 0; j < range.order; ++j) {
      sum += basis(j) * slices_[i].coefficients.col(place->panel * range.order + j).template head<Count>().array();
    }
    c.col(i) = sum;
  }
  for (Index order = 1; order < k; ++order) {
    for (Index i = k - 1; i >= order; --i) c.col(i) = (c.col(i) - c.col(i - 1)) * inverse_gaps_(i, i - order);
  }
  if constexpr (Count == kFunctions)
    c.template bottomRows<kHoldoutRows>().middleCols(with_holdouts_, k - with_holdouts_) = 0;
  Eigen::Array3d term = series.terms.col(0) = Eigen::Array3d(1, 0, 0);
  for (Index i = 0; i < k; ++i) {
    series.jet.add(c.col(i), term);
    term = series.terms.col(i + 1) = (state.r - slices_[i].r) * term + Eigen::Array3d(0, term[0], 2 * term[1]);
  }
  if (k == 2) {  // a line has no curvature; a typical one is good enough to choose the next slices by
    const double curvature =
        kCurvaturePerD * series.jet.value[kTraceQA] + kCurvaturePerMuT * state.mu * series.jet.value[kTraceQAQ];
    series.jet.curvature[kLogDet] = curvature;
    series.jet.slope[kLogDet] += curvature * term[1] / 2;
  }
  return true;
}

std::optional<Traces> MomentInterpolant::traces(State state) const {
  Series<kTraceFunctions + 1> series;  // an even count suits the vector registers
  if (!expand(state, series)) return std::nullopt;
  return to_traces(series.jet, state, two_kernels_);
}

std::optional<MomentInterpolant::Estimate> MomentInterpolant::moments(State state) const {
  Series<kFunctions> series;
  if (!expand(state, series)) return std::nullopt;
  Estimate estimate;
  estimate.moments = to_moments(series.jet, state, two_kernels_);
  if (length(slices_) == 1) return estimate;
  estimate.moments.separation_gain = kSeparationGain;
  std::array<Jet<kFunctions>, 2> jets{series.jet, series.jet};
  // Adds the guesses for these functions, which the first k slices hold.
  const auto guess = [&](Span functions, Index k) {
    // Coefficients shrink by about π for each order, or grow once they are only rounding.
    using Values = Jet<kFunctions>::Values;
    const Values last = series.coefficients.col(k - 1);
    Values before = series.coefficients.col(k - 2).abs();
    if (k > 4) before = before.max(series.coefficients.col(k - 3).abs() / (2 * kPi));
    const Values ratio = (last.abs() / (before + 1e-300)).max(1 / kPi).min(std::max(4 / (highest_ - lowest_), 1 / kPi));
    Values size = kTermSafety * (last.abs() * ratio).max(before / (2 * square(kPi)));
    size.head(functions.start) = 0;
    size.tail(kFunctions - functions.end()) = 0;
    // The order after it counts where this one's polynomial happens to vanish.
    const Eigen::Array3d term = series.terms.col(k);
    const Eigen::Array3d spare = Eigen::Array3d(0, term[0], 2 * term[1]).abs() / kPi;
    const Eigen::Array3d padded = term + (term < 0).select(-spare, spare);
    // Errors of different functions can cancel in a result, so try the signs of each of the last two orders.
    for (Index back = 0; back < length(jets); ++back) {
      jets[back].add((series.coefficients.col(k - 1 - back) < 0).select(-size, size), padded);
    }
  };
  guess({0, kTest}, length(slices_));
  guess({kTest, kHoldoutRows}, with_holdouts_);
  estimate.next = {to_moments(jets[0], state, two_kernels_), to_moments(jets[1], state, two_kernels_)};
  return estimate;
}

bool MomentInterpolant::surrounds(double r) const {
  const double slack = std::min(kMostSlack, kSlackShare * (highest_ - lowest_));
  return with_holdouts_ >= kFewestSlices && r >= lowest_ - slack && r <= highest_ + slack;
}

Fluctuation MomentInterpolant::fluctuation(State state, double load) const {
  return from_smooth(Stencil<3>(probed_r_, state.r).apply([&](Index k) { return probed_[k].at(state.mu, load); }));
}

}  // namespace rffcast
