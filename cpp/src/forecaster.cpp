#include "forecaster.hpp"

#include <numeric>
#include <utility>

#include "base/require.hpp"
#include "data/grid.hpp"
#include "engines/cost.hpp"
#include "engines/spectral_engine.hpp"
#include "linalg/blocked.hpp"
#include "theory/trust.hpp"

namespace rffcast {
namespace {

constexpr double kSingleTolerance = 1e-9;  // of pointwise and resolvent

/// Beyond these, alpha acts as zero or as infinity, and products with it would leave float64's range.
Target make_target(const Grid& grid, Index point, const Samples& samples) {
  const double alpha = grid.alpha.data()[point] / samples.weight_unit;
  return {grid.N.data()[point], alpha < 1e-306 ? 0 : std::min(alpha, 1e300)};
}

/// Writes outcomes into a Forecast; different points may be written at the same time.
class Writer {
 public:
  Writer(Forecast& forecast, const System& system, const std::vector<Target>& targets, bool loo, bool check)
      : f_(forecast), system_(system), targets_(targets) {
    const auto make = [&](bool wanted, std::initializer_list<Matrix*> fields) {
      for (Matrix* field : fields) field->setConstant(wanted ? f_.N.rows() : 0, wanted ? f_.N.cols() : 0, kNaN);
    };
    make(true, {&f_.train_mse, &f_.delta_cos, &f_.delta_sin, &f_.lam_delta_cos, &f_.lam_delta_sin, &f_.det_omega_inv,
                &f_.effective_ridge, &f_.numerical_error});
    make(system.samples.X_test.rows() > 0, {&f_.test_mse, &f_.test_bias2, &f_.test_variance});
    make(loo, {&f_.loo_mse});
    make(check, {&f_.dispersion, &f_.drift});
    f_.reliable.setConstant(f_.drift.rows(), f_.drift.cols(), false);
  }

  void operator()(Index point, const Outcome& outcome, const Strain& strain) const {
    const auto put = [&](auto& field, auto value) {
      if (field.size() > 0) field.data()[point] = value;
    };
    put(f_.numerical_error, outcome.numerical_error);
    if (outcome.numerical_error > kLargestNumericalError) return;
    put(f_.train_mse, outcome.train);
    put(f_.test_mse, outcome.test_bias2 + outcome.test_variance);
    put(f_.test_bias2, outcome.test_bias2);
    put(f_.test_variance, outcome.test_variance);
    put(f_.loo_mse, outcome.loo_bias2 + outcome.loo_variance);
    put(f_.delta_cos, outcome.delta[kCos]);
    put(f_.delta_sin, outcome.delta[kSin]);
    put(f_.lam_delta_cos, outcome.lam_delta[kCos]);
    put(f_.lam_delta_sin, outcome.lam_delta[kSin]);
    put(f_.det_omega_inv, outcome.det_omega_inv);
    put(f_.effective_ridge, outcome.effective_ridge);
    if (f_.drift.size() == 0) return;
    const Trust verdict = trust(strain, outcome, targets_[point], system_);
    put(f_.dispersion, verdict.dispersion);
    put(f_.drift, verdict.drift);
    put(f_.reliable, verdict.reliable);
  }

 private:
  Forecast& f_;
  const System& system_;
  const std::vector<Target>& targets_;
};

/// A lattice of at most 24 × 24 points of the grid, its edges included.
Indices survey(const Grid& grid) {
  const auto spread = [](Index size) {
    Indices chosen(std::min<Index>(size, 24));
    for (Index i = 0; i < length(chosen); ++i) chosen[i] = i * (size - 1) / std::max<Index>(length(chosen) - 1, 1);
    return chosen;
  };
  Indices points;
  for (const Index i : spread(grid.N.rows())) {
    for (const Index j : spread(grid.N.cols())) points.push_back(i * grid.N.cols() + j);
  }
  return points;
}

/// Returns the number of factorizations.
Index solve_by_cholesky(const System& system, const std::vector<Target>& targets, const Indices& points, double rtol,
                        bool loo, bool check, const Writer& write) {
  if (points.empty()) return 0;
  const std::optional<Probes> probes = check ? std::optional<Probes>(system) : std::nullopt;
  std::atomic<Index> factorizations{0}, done{0};
  // A small problem cannot fill the cores with one point, so there they take runs of points.
  parallel_for(split(length(points), system.m <= 256 ? 8 : length(points)), [&](Span run) {
    CholeskyEngine engine(system, system.blocks(true, loo), rtol);
    for (Index at = run.start; at < run.end(); ++at) {
      const Outcome outcome = engine.solve(targets[points[at]]);
      const bool sound = outcome.numerical_error <= kLargestNumericalError;
      write(points[at], outcome, probes && sound ? engine.strain(*probes, outcome) : Strain{});
      report(real(++done) / real(length(points)));
    }
    factorizations += engine.factorizations();
  });
  return factorizations;
}

bool covers(const Surface& surface, bool loo, bool check, RidgeRange range) {
  const auto reaches = [&](const Slice& slice) {
    return (slice.axis.from_zero() || surface.range.low <= range.low) &&
           RidgeAxis::level(range.high) < slice.axis.high();
  };
  return (surface.loo || !loo) && surface.range.order >= range.order && (surface.check || !check) &&
         std::all_of(surface.slices().begin(), surface.slices().end(), reaches);
}

Grid single_point(const Sizes& size, const Penalties& penalty, Index n) {
  require(size.values.size() == 1, size.are_components ? "n_components" : "N", " has ", size.values.size(),
          " values, but must be one number here");
  require(penalty.values.size() == 1, penalty.are_alpha ? "alpha" : "lam", " has ", penalty.values.size(),
          " values, but must be one number here");
  return make_grid(size, penalty, n, 0);
}

void require_sound(const Outcome& outcome, const Grid& grid, const Constants& constants) {
  require(outcome.numerical_error <= kLargestNumericalError, "lam is ", grid.lam(0, 0), " (alpha ", grid.alpha(0, 0),
          "), at which the kernel is too close to singular for float64; use an alpha of at least ",
          safe_alpha(constants));
}

}  // namespace

std::shared_ptr<const System> Forecaster::system(double more) {
  std::shared_ptr<const System> system = load(system_);
  const double rows = real(samples_.distinct);
  const double own = (samples_.features == Features::cos_sin ? 2 : 1) * rows * rows + rows * real(samples_.X.cols());
  const std::string job = text("a forecast on ", samples_.distinct, " distinct rows");
  const std::string advice = "use simulate, which needs no matrix of rows by rows";
  require_lapack_order(rows, own + more, job, advice);
  require_memory((system ? 0 : own) + more, job, advice);
  if (!system) keep(system_, system = std::make_shared<const System>(samples_));
  return system;
}

Forecast Forecaster::forecast(const Sizes& sizes, const Penalties& penalties, const ForecastOptions& options) {
  require(options.rtol >= 1e-14 && options.rtol <= 0.1, "rtol is ", options.rtol, ", but must be from 1e-14 to 0.1");
  const bool loo = samples_.wants_loo(options.loo), tested = samples_.X_test.rows() > 0;
  const bool judged = loo || (options.check && !tested && samples_.wants_loo({}));  // the check needs an error to judge
  const bool check = options.check && (tested || judged);
  Forecast result;
  static_cast<Grid&>(result) = make_grid(sizes, penalties, samples_.n, 20);
  std::vector<Target> targets(result.N.size());
  for (Index point = 0; point < length(targets); ++point) targets[point] = make_target(result, point, samples_);

  const Costs costs(samples_, judged, options.rtol);
  const double m = real(samples_.m), points = real(length(targets));
  const double rows = 2 * m + real(samples_.X_test.rows());
  expect_work(2 * rows * m * (real(samples_.X.cols()) + 3 * m * std::min(points, 4.0)) + 3e5 * points +
              (check ? 1500 * rows * (real(samples_.X.cols()) + m) : 0));
  const bool automatic = options.method == Method::automatic;
  const bool build =
      automatic ? real(length(targets)) * costs.point > costs.slices * costs.slice : options.method == Method::spectral;
  const auto shared = system((build ? SliceMaker::footprint(samples_) : CholeskyEngine::footprint(samples_)) +
                             (check ? Probes::footprint(real(samples_.distinct), real(samples_.X.cols())) : 0));
  const System& system = *shared;
  const Writer write(result, system, targets, loo, check);

  Indices rest(targets.size());
  std::iota(rest.begin(), rest.end(), 0);
  const RidgeRange range = SpectralEngine::range(targets, system, options.rtol);
  const std::shared_ptr<const Surface> kept = load(surface_);
  const bool reuse = options.method != Method::cholesky && kept && covers(*kept, judged, check, range);
  if (build || reuse) {
    auto surface =
        reuse ? std::make_shared<Surface>(*kept) : std::make_shared<Surface>(system.split, judged, check, range);
    const Index had = length(surface->slices());
    SpectralEngine engine(system, *surface, targets, options.rtol, judged);
    rest = build ? engine.solve(survey(result), automatic ? 1.5 * costs.slice / costs.point : 0, write)
                 : engine.solve_without_slices(write);
    result.info.factorizations = length(surface->slices()) - had;
    if (build || rest.size() < targets.size()) result.info.engine = Method::spectral;
    keep<Surface>(surface_, std::move(surface));
  }
  result.info.factorizations += solve_by_cholesky(system, targets, rest, options.rtol, judged, check, write);
  result.info.cholesky_points = length(rest);
  result.info.threshold = system.m;
  result.info.safe_alpha = safe_alpha(system.constants);
  return result;
}

Pointwise Forecaster::pointwise(const Sizes& size, const Penalties& penalty) {
  require(samples_.X_test.rows() > 0, "X_test was not given, but pointwise needs a test set");
  const Grid grid = single_point(size, penalty, samples_.n);
  const Target target = make_target(grid, 0, samples_);
  const auto shared = system(CholeskyEngine::footprint(samples_));
  CholeskyEngine engine(*shared, shared->blocks(true, false), kSingleTolerance);
  require_sound(engine.solve(target), grid, shared->constants);
  return engine.pointwise(target);
}

Matrix Forecaster::resolvent(const Sizes& size, const Penalties& penalty) {
  const Grid grid = single_point(size, penalty, samples_.n);
  const Target target = make_target(grid, 0, samples_);
  const Index n = samples_.n, m = samples_.m;
  require(target.alpha > 0 || (m == n && 2 * target.N > real(n)), "lam is 0 and N is ", target.N,
          ", where the resolvent diverges: it needs lam > 0, or else 2N > n with distinct rows and no intercept");
  const auto shared = system(CholeskyEngine::footprint(samples_) + 3 * real(n) * real(n));
  CholeskyEngine engine(*shared, {}, kSingleTolerance);
  require_sound(engine.solve(target), grid, shared->constants);

  // Q̄ = P (n/h) Q Pᵀ + (I − P Pᵀ)/λ, where the columns of P are our basis spread over the given rows.
  Indices merged = samples_.merged_into;
  for (Index& i : merged) i = std::max<Index>(i, 0);
  Dense P = samples_.basis.rows(merged);
  P.array().colwise() *= (samples_.s.array() / samples_.S(merged).array()).sqrt();
  Dense Q_bar = Dense::Zero(n, n);
  if (m < n) {
    gram(P, Op::N, 0, Q_bar);
    Q_bar = (Dense::Identity(n, n) - Q_bar) / grid.lam(0, 0);
  }
  const Weights& weights = engine.weights();
  const double h = samples_.weight_unit * retained(weights, target, shared->constants).sum();  // times N/Σw
  engine.whiten_rows(P);
  P *= std::sqrt(real(n) / target.N * weights.w.sum() / h);
  gram(P, Op::N, 1, Q_bar);
  return Q_bar.selfadjointView<Eigen::Lower>();
}

}  // namespace rffcast
