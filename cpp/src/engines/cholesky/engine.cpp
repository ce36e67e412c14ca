#include "engines/cholesky/engine.hpp"

#include "base/parallel.hpp"
#include "engines/cholesky/point_solver.hpp"
#include "engines/cost.hpp"

namespace rffcast {
namespace {

constexpr CostTerms kPointOfTwoKernels{1.9, 0.31, 1.1, 26, 2.8, 4.9};
constexpr CostTerms kPointOfOneKernel{1.5, 0.13, 0.47, 13, 2.4, 4.9};

// Up to this order one point cannot fill the cores, so they take runs of points, each started from the one before.
constexpr Index kLargestSideBySide = 256, kRun = 8;

class CholeskyEngine final : public Engine {
 public:
  explicit CholeskyEngine(KernelCache& cache) : cache_(cache) {}

  [[nodiscard]] Method method() const override { return Method::cholesky; }

  [[nodiscard]] Cost cost(const Job& job) const override {
    const CostTerms& weights = cache_.kernel.family.two_kernels() ? kPointOfTwoKernels : kPointOfOneKernel;
    return {0, weigh(weights, cache_.samples, cache_.samples.X_test.rows(), job)};
  }

  [[nodiscard]] Footprint memory(const Job& job) const override {
    return {cache_.footprint(job.check) + PointSolver::footprint(cache_.samples), real(cache_.samples.distinct)};
  }

  Leftover solve(const Job& job, const Indices& points, double /*price*/, const Sink& sink) override {
    const auto kernels = cache_.get();
    const Samples& samples = cache_.samples;
    const std::optional<Probes> probes = job.check ? std::optional(kernels->probes(job.folds.get())) : std::nullopt;
    const std::vector<ErrorRate> rates = ErrorRate::all(samples, job.folds.get());
    std::atomic<Index> factorizations{0}, done{0};
    parallel_for(split(length(points), samples.m <= kLargestSideBySide ? kRun : length(points)), [&](Span run) {
      PointSolver solver(*kernels, make_blocks(samples, job.folds.get()), job.rtol);
      for (Index at = run.start; at < run.end(); ++at) {
        const GridPoint point = job.points[points[at]];
        Solution solution{solver.solve(point), {}, {}};
        Outcome& outcome = solution.outcome;
        for (const ErrorRate& rate : rates)
          outcome.*rate.field = sound(outcome) ? solver.error_rate(rate, point) : kNaN;
        if (probes && sound(outcome)) {
          solution.verdict = judge(solver.fluctuation(*probes, outcome), outcome, point, kernels->constants,
                                   judged_folds(samples, job.folds.get()));
        }
        if (job.rows && sound(outcome)) solution.rows = solver.pointwise(point);
        sink(points[at], std::move(solution));
        report(real(++done) / real(length(points)));
      }
      factorizations += solver.factorizations();
    });
    return {{}, factorizations, safe_alpha(kernels->constants)};
  }

 private:
  KernelCache& cache_;
};

}  // namespace

std::unique_ptr<Engine> make_cholesky_engine(KernelCache& cache) { return std::make_unique<CholeskyEngine>(cache); }

}  // namespace rffcast
