#include "calls/forecaster.hpp"

#include <utility>

#include "base/parallel.hpp"
#include "base/require.hpp"
#include "calls/fields.hpp"
#include "data/grid.hpp"
#include "engines/cholesky/engine.hpp"
#include "engines/cholesky/resolvent.hpp"
#include "engines/spectral/engine.hpp"

namespace rffcast {
namespace {

constexpr double kSingleTolerance = 1e-9;  // of pointwise and resolvent

// Beyond these, alpha acts as zero or as infinity, and products with it would leave float64's range.
constexpr double kLeastAlpha = 1e-306, kLargestAlpha = 1e300;

/// NaN in each field that applies.
Forecast blank_forecast(Grid grid, const Samples& samples, bool loo, bool check) {
  const bool tested = samples.tested(), classes = samples.classes > 0;
  Forecast result;
  for (const ForecastField& field : kForecastFields) {
    const bool applies = field.needs == Needs::nothing || (field.needs == Needs::test_set && tested) ||
                         (field.needs == Needs::loo && loo) || (field.needs == Needs::check && check) ||
                         (field.needs == Needs::test_classes && tested && classes) ||
                         (field.needs == Needs::loo_classes && loo && classes);
    if (applies) (result.*field.member).setConstant(grid.N.rows(), grid.N.cols(), kNaN);
  }
  result.reliable.setConstant(result.drift.rows(), result.drift.cols(), false);
  static_cast<Grid&>(result) = std::move(grid);
  return result;
}

void write(const Solution& solution, Index point, Forecast& result) {
  result.numerical_error.data()[point] = solution.outcome.numerical_error;
  if (!sound(solution.outcome)) return;
  for (const ForecastField& field : kForecastFields) {
    if (Matrix& values = result.*field.member; values.size() > 0) values.data()[point] = field.value(solution);
  }
  if (result.reliable.size() > 0) result.reliable.data()[point] = solution.verdict.reliable;
}

Grid single_point(const Sizes& size, const Penalties& penalty, Index n) {
  require(size.values.size() == 1, size.are_components ? "n_components" : "N", " has ", size.values.size(),
          " values, but must be one number here");
  require(penalty.values.size() == 1, penalty.are_alpha ? "alpha" : "lam", " has ", penalty.values.size(),
          " values, but must be one number here");
  return make_grid(size, penalty, n, 0);
}

void require_sound(const Outcome& outcome, const Grid& grid, double safe_alpha) {
  require(sound(outcome), "lam is ", grid.lam(0, 0), " (alpha ", grid.alpha(0, 0), "), at which ",
          outcome.converged ? "the kernel is too close to singular for float64" : "the fixed point did not converge",
          "; use an alpha of at least ", std::max(safe_alpha, 10 * grid.alpha(0, 0)));
}

}  // namespace

Forecaster::Forecaster(const Dataset& dataset, const Kernel& kernel)
    : dataset_(dataset), samples_(dataset.samples), cache_(samples_, kernel) {
  engines_.push_back(make_spectral_engine(cache_));
  engines_.push_back(make_cholesky_engine(cache_));
}

Job Forecaster::make_job(const Grid& grid, double rtol, std::shared_ptr<const Folds> folds, bool check) const {
  // With no test set the check judges the leave-one-out error, whether or not that was asked for.
  if (check && !folds) folds = dataset_.folds({});
  check = check && (folds || samples_.tested());
  Job job{{}, grid.N.cols(), rtol, std::move(folds), check};
  job.points.resize(grid.N.size());
  for (Index i = 0; i < grid.N.size(); ++i) {
    const double alpha = grid.alpha.data()[i] / samples_.weight_unit;
    job.points[i] = {grid.N.data()[i], alpha < kLeastAlpha ? 0 : std::min(alpha, kLargestAlpha)};
  }
  return job;
}

std::vector<Step> Forecaster::make_plan(const Job& job, Method method) const {
  std::vector<Cost> costs;
  std::optional<Index> chosen;
  for (const auto& engine : engines_) {
    if (engine->method() == method) chosen = length(costs);
    costs.push_back(engine->cost(job));
  }
  return plan(costs, length(job.points), chosen);
}

void Forecaster::require_room(Footprint footprint) const {
  const std::string job = text("a forecast on ", samples_.distinct, " distinct rows");
  const std::string advice = "use estimate or simulate, which need no matrix of rows by rows";
  require_lapack_order(footprint.order, footprint.doubles, job, advice);
  require_memory(footprint.doubles, job, advice);
}

Info Forecaster::run(const Job& job, Method method, const Sink& sink) {
  const std::vector<Step> steps = make_plan(job, method);
  for (const Step& step : steps) {
    if (step.price > 0) require_room(engines_[step.engine]->memory(job));
  }
  Info info;
  info.threshold = samples_.m;
  std::atomic<Index> unconverged{0};
  const Sink counting = [&](Index point, Solution solution) {
    unconverged += solution.outcome.converged ? 0 : 1;
    sink(point, std::move(solution));
  };
  Indices open = consecutive(length(job.points));
  for (auto step = steps.begin(); step != steps.end() && !open.empty(); ++step) {
    Engine& engine = *engines_[step->engine];
    Leftover leftover = engine.solve(job, open, step->price, counting);
    if (engine.method() == Method::cholesky) {
      info.cholesky_points = length(open);
    } else if (step->price > 0 || leftover.points.size() < open.size()) {
      info.engine = engine.method();
    }
    info.factorizations += leftover.factorizations;
    info.safe_alpha = std::max(info.safe_alpha, leftover.safe_alpha);
    open = std::move(leftover.points);
  }
  info.unconverged = unconverged;
  return info;
}

Forecast Forecaster::forecast(const Sizes& sizes, const Penalties& penalties, const ForecastOptions& options) {
  require(options.rtol >= 1e-14 && options.rtol <= 0.1, "rtol is ", options.rtol, ", but must be from 1e-14 to 0.1");
  const auto folds = dataset_.folds(options.loo);
  return forecast(make_grid(sizes, penalties, samples_.n, real(length(kForecastFields)) + 6), folds, options);
}

double Forecaster::cost(const Grid& grid, const std::shared_ptr<const Folds>& folds, double rtol) const {
  const Job job = make_job(grid, rtol, folds, false);
  double least = kInf;
  for (const auto& engine : engines_) least = std::min(least, engine->cost(job).of(length(job.points)));
  return least;
}

Forecast Forecaster::forecast(Grid grid, const std::shared_ptr<const Folds>& folds, const ForecastOptions& options) {
  const Job job = make_job(grid, options.rtol, folds, options.check);
  Forecast result = blank_forecast(std::move(grid), samples_, folds != nullptr, job.check);
  result.info =
      run(job, options.method, [&](Index point, const Solution& solution) { write(solution, point, result); });
  return result;
}

Pointwise Forecaster::pointwise(const Sizes& size, const Penalties& penalty) {
  require(samples_.tested(), "X_test was not given, but pointwise needs a test set");
  const Grid grid = single_point(size, penalty, samples_.n);
  Job job = make_job(grid, kSingleTolerance, nullptr, true);
  job.rows = true;
  Solution found;
  const Info info = run(job, Method::automatic, [&](Index, Solution solution) { found = std::move(solution); });
  require_sound(found.outcome, grid, info.safe_alpha);
  found.rows.drift = std::max(found.verdict.drift, found.verdict.variance_drift);
  found.rows.reliable = found.verdict.reliable && found.verdict.variance_drift <= kLargestVarianceDrift;
  return std::move(found.rows);
}

Matrix Forecaster::resolvent(const Sizes& size, const Penalties& penalty) {
  const Grid grid = single_point(size, penalty, samples_.n);
  const GridPoint point = make_job(grid, kSingleTolerance, nullptr, false).points[0];
  const double n = real(samples_.n);
  require(point.alpha > 0 || (samples_.m == samples_.n && 2 * point.N > n), "lam is 0 and N is ", point.N,
          ", where the resolvent diverges: it needs lam > 0, or else 2N > n with distinct rows and no intercept");
  require_room({cache_.footprint(false) + PointSolver::footprint(samples_) + 3 * n * n, n});
  const auto kernels = cache_.get();
  PointSolver solver(*kernels, {}, kSingleTolerance);
  require_sound(solver.solve(point), grid, safe_alpha(kernels->constants));
  return mean_resolvent(*kernels, solver, point, grid.lam(0, 0));
}

}  // namespace rffcast
