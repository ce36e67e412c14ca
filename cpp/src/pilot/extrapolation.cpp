#include "pilot/extrapolation.hpp"

#include <utility>

#include "linalg/stencil.hpp"

namespace rffcast {
namespace {

// The margin, in the logarithm of the error.
constexpr double kLeastMargin = 0.04;
constexpr double kMarginPerDoubling = 0.01;  // of the rows, and of the features past the pilot's
constexpr double kMarginPerUnmeasured = 0.1, kMarginPerUnmeasured2 = 0.1;  // of the gain that rests on continuing F
constexpr double kOverfitGain = 5;         // real tables overfit up to this many times more again than the law says
constexpr double kHopePerDoubling = 0.02;  // of df, on the lower bound alone: past a plateau F can fall again
constexpr double kSpreadDecay = 0.25, kLargestSpreadGain = 1.5;  // see spread_of()
constexpr Index kDrawsForSpread = 4;
constexpr double kStandardErrors = 2;
constexpr double kMostDoublings = 4;  // of the features that count: the model has nearly reached its kernel by then
constexpr double kLargestReach = 16;  // of df past the measured curves; there is no evidence beyond
constexpr double kSettled = 0.01;     // a smaller change of the error over the last step of alpha will not go on
constexpr double kLargestLog = 50;    // stands for an error that rounding has made NaN

enum Correction : std::uint8_t {
  kRatio,   // log(real/law), held below the best alpha at its value there
  kExcess,  // what that leaves out: on tables, a few outlying rows blow up at a small alpha
  kNoise,   // the standard error of their sum
};

/// The spread between draws, from the next smaller level that has several. Luck acts like a change of size, so it
/// goes with the law's gain from a doubling; and it falls slower than 1/√D, as ever rarer frequencies come to matter.
double spread_of(const Pilot& pilot, const ScalingLaw& law, Index at, Index l) {
  const auto known = std::find_if(pilot.levels.begin() + at, pilot.levels.end() - 1,
                                  [](const Level& level) { return level.draws >= kDrawsForSpread; });
  const auto gain = [&](double D) {
    const auto error = [&](double size) { return law.at(pilot.trace.n, size, pilot.alphas(l)).error; };
    return std::abs(std::log(error(D) / error(2 * D))) + kSettled;
  };
  const double D = real(pilot.levels[at].D), known_D = real(known->D);
  return known->spread(l) * std::min(gain(D) / gain(known_D), kLargestSpreadGain) * std::pow(known_D / D, kSpreadDecay);
}

}  // namespace

Extrapolation::Extrapolation(Pilot pilot, const Samples& samples, double growth)
    : pilot_(std::move(pilot)), law_(pilot_.trace), growth_(growth), log_alphas_(pilot_.alphas.array().log()) {
  const auto finite = [](double x) { return std::isnan(x) ? kLargestLog : std::clamp(x, -kLargestLog, kLargestLog); };
  if (samples.classes > 0) rates_.emplace(pilot_, samples);
  for (Index at = length(pilot_.levels) - 1; at >= 0; --at) {
    const Level& level = pilot_.levels[at];
    const Index best = least_at(level.mse.error);
    Eigen::Array3Xd table(3, log_alphas_.size()), knots(3, rates_ ? log_alphas_.size() : 0);
    for (Index l = table.cols() - 1; l >= 0; --l) {
      const double law = law_.at(pilot_.trace.n, real(level.D), pilot_.alphas(l)).error;
      const double ratio = finite(std::log((level.mse.error(l) + 1e-300) / law));
      table(kRatio, l) = l < best ? table(kRatio, best) : ratio;
      table(kExcess, l) = ratio - table(kRatio, l);
      table(kNoise, l) = finite(std::hypot(spread_of(pilot_, law_, at, l) / std::sqrt(real(level.draws)),
                                           level.mse.sampling(l) / (level.mse.error(l) + 1e-300)));
      if (rates_) knots.col(l) = rates_->knot(level, l, law * std::exp(table(kRatio, l)));
    }
    // The noise is much the same at all alphas, so it must not make a worse one the safer.
    auto above_best = table.row(kNoise).tail(table.cols() - best);
    above_best = above_best.max(table(kNoise, best));
    log_sizes_.push_back(std::log(real(level.D)));
    corrections_.push_back(std::move(table));
    knots_.push_back(std::move(knots));
  }
}

std::vector<BoundedError> Extrapolation::at(double D, const Column& ridges) const {
  const Eigen::ArrayXd errors = pilot_.alphas.unaryExpr(
      [&](double alpha) { return law_.at(growth_ * pilot_.trace.n, D, growth_ * alpha).error; });
  std::vector<BoundedError> result;
  for (const double ridge : ridges) {
    result.push_back(at(D, ridge, (pilot_.alphas.array() >= ridge * pilot_.count).select(errors, kInf).minCoeff()));
  }
  return result;
}

BoundedError Extrapolation::at(double D, double ridge, double least) const {
  const double n = growth_ * pilot_.trace.n;
  const ScalingLaw::Point law = law_.at(n, D, ridge * growth_ * pilot_.count);

  // The pilot has about the same κ at the same ridge.
  const double log_alpha = std::log(ridge * pilot_.count);
  const Stencil<2> along_alpha(log_alphas_, std::clamp(log_alpha, log_alphas_(0), log_alphas_.maxCoeff()));
  const Stencil<2> along_size(log_sizes_, std::clamp(std::log(D), log_sizes_.front(), log_sizes_.back()));
  const auto column = [&](const std::vector<Eigen::Array3Xd>& tables, Index l) {
    return along_size.apply([&](Index k) -> Eigen::Array3d { return tables[k].col(l); });
  };
  const Eigen::Array3d c = along_alpha.apply([&](Index l) { return column(corrections_, l); });

  const double doublings = std::clamp(std::log2(D / pilot_.trace.D), 0.0, kMostDoublings);
  const ScalingLaw::Point anchor = law_.at(pilot_.trace.n, std::min(D, pilot_.trace.D), ridge * pilot_.count);
  const double unmeasured = std::max(law.unmeasured - anchor.unmeasured, 0.0);
  const double margin = kLeastMargin + kMarginPerDoubling * (doublings + std::log2(growth_)) +
                        (kMarginPerUnmeasured + kMarginPerUnmeasured2 * unmeasured) * unmeasured +
                        kStandardErrors * c[kNoise];
  const double hope = kHopePerDoubling * std::log2(std::max(law.reach / std::max(anchor.reach, 1.0), 1.0));
  const double error = law.error * std::exp(c[kRatio]);
  const double likeness = std::pow(0.25, doublings) / growth_;  // one where the pilot is this very model
  const double overfit = std::max(std::log(law.error / least), 0.0) * std::min(doublings, 1.0);
  // More features give outlying rows more room to run wild, and more rows leave fewer of them alone.
  const double blow_up =
      std::max((1 + doublings) / std::sqrt(growth_) * c[kExcess], likeness * c[kExcess]) + kOverfitGain * overfit;
  BoundedError result{{error * std::exp(likeness * c[kExcess]),
                       error * std::exp(std::min(c[kExcess], likeness * c[kExcess]) - margin - hope),
                       error * std::exp(blow_up + margin)},
                      law.train};
  if (rates_) {  // a row that runs wild is one wrong answer, however large its error
    result.rate = rates_->at(along_alpha.apply([&](Index l) { return column(knots_, l); }),
                             Bounded::around(error, margin + hope, margin + overfit));
  }
  const bool unsettled = log_alpha < log_alphas_(0) &&
                         (column(corrections_, 0) - column(corrections_, 1)).head<2>().abs().sum() > kSettled;
  if (unsettled || law.reach > kLargestReach) {
    result.mse.high = kInf;
    result.rate.high = 1;
  }
  if (law.reach > kLargestReach) {
    result.mse.low = result.rate.low = 0;
    if (std::isinf(D)) result.mse.value = result.rate.value = result.train = kNaN;
  }
  return result;
}

}  // namespace rffcast
