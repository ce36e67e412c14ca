#include "pilot/fits.hpp"

#include <utility>

#include "linalg/blocked.hpp"
#include "models/ridge.hpp"
#include "models/scoring.hpp"

namespace rffcast {
namespace {

// Alphas over the total weight: from where the Gram matrix has four digits left to where the model is the mean.
constexpr double kLeastDecade = -12, kLargestDecade = 1;
constexpr double kScoredPerDecade = 2;  // real errors only correct the law, which is smooth between them
constexpr double kTracedPerDecade = 8;  // the curves' slopes come from differences
constexpr Index kMostDraws = 16, kFewestLevels = 3, kSmallestLevel = 4;
constexpr Index kLargestSideBySide = 1024;  // up to this order one fit cannot fill the cores, so each takes a level

Column ladder(double total, double from, double to, double per_decade) {
  const auto count = static_cast<Index>(std::abs(to - from) * per_decade) + 1;
  return total * Eigen::pow(10.0, Eigen::ArrayXd::LinSpaced(count, from, to));
}

/// In the units of the samples.
RidgeTrace measure(const Samples& samples, const NormalEquations& equations, const Band& B) {
  RidgeTrace trace{
      0, real(equations.D), ladder(samples.total, kLargestDecade + 2, kLeastDecade, kTracedPerDecade), {}, {}};
  const Column penalties = penalties_of(trace.alpha, equations.D);
  trace.df = B.degrees_of_freedom(penalties);
  Dense rhs = equations.rhs;
  B.rotate(rhs);
  const Eigen::ArrayXd forms = B.shifted(penalties).forms(rhs).colwise().mean().transpose();
  const double power = samples.total * samples.y_power;
  trace.objective =
      equations.dual ? (samples.total * samples.spread + penalties.array() * forms).eval() : power - forms;
  trace.objective = trace.objective.cwiseMax(1e3 * kEps * power);
  return trace;
}

class Fitter {
 public:
  Fitter(const PilotRows& rows, FeatureMap map)
      : rows_(rows),
        samples_(rows.samples()),
        map_(std::move(map)),
        design_(samples_, map_, Design::Set::training, rows.folds() != nullptr || map_.n_components >= samples_.m),
        test_(samples_, map_, Design::Set::test, true),
        whole_(build(0, map_.n_components)),
        alphas(ladder(samples_.total, kLeastDecade, kLargestDecade, kScoredPerDecade)) {}

  /// The draws of each level share the threads. The first level's one draw has them all, and leaves the trace.
  Level level(Index D, Index draws) {
    const Index count = alphas.size(), rates = samples_.classes > 0 ? count : 0;
    Dense errors(count, draws), error_rates(rates, draws);
    const Dense losses = sum_over(split(draws, 1), [&](Span draw) {
      RowLosses by_row{Dense(0, count), Dense(0, rates)};
      const FreshErrors fresh = fit(draw.start * D, D, by_row);
      errors.col(draw.start) = fresh.mse;
      error_rates.col(draw.start) = fresh.rate;
      Dense both(by_row.squares.rows(), count + rates);
      both << by_row.squares, by_row.misses;
      return both;
    });
    const auto measured = [&](const Dense& by_draw, const ConstView& by_row) -> Measured {
      if (rows_.folds() != nullptr) return {by_draw.rowwise().mean(), Column::Zero(by_draw.rows())};
      return rows_.measure(by_row / real(draws));
    };
    Eigen::ArrayXXd logs = (errors.array() + 1e-300).log();
    logs.colwise() -= logs.rowwise().mean().eval();
    return {D, draws, measured(errors, losses.leftCols(count)), measured(error_rates, losses.rightCols(rates)),
            (logs.square().rowwise().sum() / real(draws - 1)).sqrt()};
  }

 private:
  [[nodiscard]] NormalEquations build(Index first, Index D) const {
    return GramBuilder(
               samples_, design_.from(first), {D}, [](double done) { report(0.6 * done); },
               Leeway{samples_.total * std::pow(10.0, kLeastDecade), true})
        .next();
  }

  [[nodiscard]] NormalEquations block(Index first, Index D) const {
    if (whole_.dual && D < whole_.D) return build(first, D);
    const Index order = std::min(D, samples_.m);
    return {D, whole_.dual, lower_copy(whole_.G.block(first, first, order, order)), whole_.rhs.middleCols(first, order),
            whole_.mean.segment(first, D)};
  }

  /// The errors at each alpha and, if there are test rows, those of each.
  FreshErrors fit(Index first, Index D, RowLosses& by_row) {
    NormalEquations equations = block(first, D);
    Band B(std::move(equations.G));
    if (D == whole_.D) trace = measure(samples_, equations, B);
    const Design design = design_.from(first);
    const Column penalties = penalties_of(alphas, D);
    const RidgePath path = solve_with(reduction_solver(std::move(B), penalties, equations.rhs.cols(),
                                                       rows_.folds() != nullptr ? samples_.distinct : 0),
                                      samples_, design, equations, penalties);
    return rows_.folds() != nullptr ? training_errors(samples_, design, path, rows_.folds()).loo
                                    : test_errors(samples_, test_.from(first), path, &by_row);
  }

  const PilotRows& rows_;
  const Samples& samples_;
  FeatureMap map_;
  Design design_, test_;
  NormalEquations whole_;

 public:
  const Column alphas;
  RidgeTrace trace;
};

}  // namespace

Pilot fit_pilot(const PilotRows& rows, const Kernel& kernel, Index D, Index smallest, std::uint64_t seed) {
  const Samples& samples = rows.samples();
  require_room_to_train(samples, real(D), 3,
                        std::min(real(D) * real(samples.distinct + samples.X_test.rows()), Design::kMostKept));
  Fitter fitter(rows, draw_typical_features(kernel, D, seed));
  Pilot pilot;
  for (Index size = D; size >= kSmallestLevel; size = size / 4 * 2) {
    // Leaving rows out costs twice the Gram matrix for each draw.
    const Index draws = rows.folds() != nullptr ? std::max<Index>(D / size / 2, 1) : D / size;
    pilot.levels.push_back({size, std::min(draws, kMostDraws)});
    if (size <= smallest && length(pilot.levels) >= kFewestLevels) break;
  }
  const Index levels = length(pilot.levels);
  parallel_for(split(levels, samples.m <= kLargestSideBySide ? 1 : levels), [&](Span span) {
    for (Index at = span.start; at < span.end(); ++at) {
      pilot.levels[at] = fitter.level(pilot.levels[at].D, pilot.levels[at].draws);
      report(0.9);
    }
  });
  const double count = real(copy_groups(samples, false).sets()), unit = samples.total / count;
  pilot.count = count;
  pilot.judges = real(rows.judges());
  pilot.trace = std::move(fitter.trace);
  pilot.trace.n = std::max(count - (samples.intercept ? 1 : 0), 1.0);
  pilot.trace.alpha /= unit;
  pilot.trace.objective /= unit;
  pilot.alphas = fitter.alphas / unit;
  return pilot;
}

}  // namespace rffcast
