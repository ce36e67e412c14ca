#include "calls/estimator.hpp"

#include "base/parallel.hpp"
#include "base/require.hpp"
#include "calls/trials.hpp"
#include "data/grid.hpp"
#include "pilot/extrapolation.hpp"

namespace rffcast {
namespace {

constexpr double kProductFlops = 2.0 * 2048 * 2048 * 2048;  // the unit of the budget

constexpr double kForecastTolerance = 1e-3;  // far below the error of the theory
constexpr double kForecastMargin = 0.03;     // to which a point's own reasons for doubt are added
constexpr double kRateMarginGain = 2;        // an error rate moves by about this many times the share that the MSE does
constexpr double kFlopsPerRow = 6e5;         // the time that a forecast spends on each given row that it leaves out

constexpr Index kWidestMadeDense = 2048;  // sparse rows, for a forecast: they then take no more than its kernels

constexpr Index kPilot = 2048, kSmallPilot = 512;
constexpr double kDrawsOfLargest = 4;  // a pilot need not be larger than this many of the largest size

class Estimator {
 public:
  Estimator(const Dataset& dataset, const Kernel& kernel, Grid grid, const EstimateOptions& options)
      : dataset_(dataset),
        samples_(dataset.samples),
        kernel_(kernel),
        options_(options),
        groups_(dataset.fresh_groups()),
        group_sizes_(samples_.tested() ? GroupSizes{} : group_sizes(samples_, *groups_)),
        budget_(options.budget * kProductFlops),
        open_(Table<bool>::Ones(grid.N.rows(), grid.N.cols())) {
    result_.mse = result_.mse_low = result_.mse_high = result_.train_mse =
        Matrix::Constant(open_.rows(), open_.cols(), kNaN);
    if (samples_.classes > 0) result_.error_rate = result_.error_rate_low = result_.error_rate_high = result_.mse;
    result_.source.resizeLike(open_);
    static_cast<Grid&>(result_) = std::move(grid);
  }

  void by_forecast(Forecaster& forecaster) {
    // The first test spares a million rows the making of their folds.
    const double m = real(samples_.m), rows = samples_.tested() ? 0 : real(samples_.n);
    const double fixed =
        m * m * real(samples_.X.cols()) + rows * kFlopsPerRow * (1 + m / 256 * (group_sizes_.typical - 1));
    if (!can_leave_out() || fixed + 2 * m * m * m > budget_) return;
    if (samples_.X.sparse() && samples_.X.cols() > kWidestMadeDense) return;
    const auto folds = dataset_.fresh_folds();
    if (fixed + 2 * m * m * m * forecaster.cost(result_, folds, kForecastTolerance) > budget_) return;

    ForecastOptions options;
    options.rtol = kForecastTolerance;
    const Forecast f = forecaster.forecast(result_, folds, options);
    for_each_open([&](Index i, Index j) {
      if (!f.reliable(i, j)) return;
      const double mse = f.fresh_mse()(i, j);
      const double margin = std::isinf(f.N(i, j)) ? kForecastTolerance + f.numerical_error(i, j)
                                                  : kForecastMargin + f.drift(i, j) + f.dispersion(i, j) / 2 +
                                                        1 / (std::max(m, 1.0) * f.det_omega_inv(i, j));
      BoundedError error{Bounded::around(mse, margin, margin), f.train_mse(i, j)};
      if (samples_.classes > 0) {
        const double wider = kRateMarginGain * margin;
        error.rate = Bounded::rate_around(f.fresh_error_rate()(i, j), 1 / real(judging_rows(samples_)), wider, wider);
      }
      put(i, j, Source::forecast, error);
    });
  }

  void by_simulation(const Penalties& penalties) {
    if (!can_leave_out()) return;
    Wanted wanted;
    for_each_open([&](Index i, Index j) { wanted[whole_size(i)].insert(j); });
    const double left_out = samples_.tested() ? 0 : group_sizes_.typical;
    const auto found = errors_of_real_models(dataset_, kernel_, left_out, wanted, penalties, options_, budget_);
    for_each_open([&](Index i, Index j) {
      if (const auto errors = found.find(whole_size(i)); errors != found.end())
        put(i, j, Source::simulated, errors->second[j]);
    });
  }

  void by_pilot() {
    if (!open_.any()) return;
    const double least = open_.select(result_.n_components, kInf).minCoeff();
    const double most = open_.select(result_.n_components, 0).maxCoeff();
    Index D = kSmallPilot;
    while (D < kPilot && real(D) < kDrawsOfLargest * most) D *= 2;
    D = options_.pilot_components.value_or(D);
    const PilotRows rows(samples_, *groups_, group_sizes_.largest, D, options_.seed);
    const double beyond = real(options_.population.value_or(samples_.n)) / real(samples_.n);
    const double growth = beyond * real(length(samples_.merged.members)) / real(length(rows.samples().merged.members));
    const auto smallest = static_cast<Index>(std::min(least, real(D)));
    const Extrapolation law(fit_pilot(rows, kernel_, D, smallest, options_.seed), rows.samples(), growth);
    parallel_for(open_.rows(), [&](Index i) {
      const Column ridges = result_.alpha.row(i).transpose() / (beyond * samples_.total * samples_.weight_unit);
      const std::vector<BoundedError> errors = law.at(result_.n_components(i, 0), ridges);
      for (Index j = 0; j < open_.cols(); ++j) {
        if (open_(i, j)) put(i, j, Source::extrapolated, errors[j]);
      }
    });
  }

  Estimate take() { return std::move(result_); }

 private:
  [[nodiscard]] bool can_leave_out() const { return group_sizes_.largest <= Folds::kLargestBundle; }
  [[nodiscard]] double whole_size(Index i) const { return std::round(result_.n_components(i, 0)); }

  template <class Body>
  void for_each_open(const Body& body) const {
    for (Index i = 0; i < open_.rows(); ++i) {
      for (Index j = 0; j < open_.cols(); ++j) {
        if (open_(i, j)) body(i, j);
      }
    }
  }

  void put(Index i, Index j, Source source, const BoundedError& error) {
    result_.mse(i, j) = error.mse.value;
    result_.mse_low(i, j) = error.mse.low;
    result_.mse_high(i, j) = error.mse.high;
    result_.train_mse(i, j) = error.train;
    result_.source(i, j) = source;
    open_(i, j) = false;
    if (samples_.classes == 0) return;
    result_.error_rate(i, j) = error.rate.value;
    result_.error_rate_low(i, j) = error.rate.low;
    result_.error_rate_high(i, j) = error.rate.high;
  }

  const Dataset& dataset_;
  const Samples& samples_;
  const Kernel& kernel_;
  const EstimateOptions& options_;
  std::shared_ptr<const Partition> groups_;
  GroupSizes group_sizes_;
  double budget_;     // in flops
  Table<bool> open_;  // the points that no route has taken
  Estimate result_;
};

}  // namespace

Estimate estimate(const Dataset& dataset, const Kernel& kernel, Forecaster& forecaster, const Sizes& sizes,
                  const Penalties& penalties, const EstimateOptions& options) {
  const Samples& samples = dataset.samples;
  require(options.pilot_components.value_or(kPilot) >= 32, "pilot_components is ", options.pilot_components.value_or(0),
          ", but must be at least 32");
  require(options.trials.value_or(1) >= 1, "trials is ", options.trials.value_or(0), ", but must be at least 1");
  require(options.budget >= 0, "budget is ", options.budget, ", but must not be negative");
  require(samples.tested() || samples.merged.members.size() > 1,
          "X has 1 row of positive weight, but with no test set estimate needs at least 2, to leave one out");
  const Index n = options.population.value_or(samples.n);
  require(n >= samples.n, "population is ", n, ", but must be at least the ", samples.n, " rows of X");
  Estimator estimator(dataset, kernel, make_grid(sizes, penalties, n, 32), options);
  if (n == samples.n) {
    estimator.by_forecast(forecaster);
    estimator.by_simulation(penalties);
  }
  estimator.by_pilot();
  return estimator.take();
}

}  // namespace rffcast
