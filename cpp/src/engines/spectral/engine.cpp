#include "engines/spectral/engine.hpp"

#include "engines/cost.hpp"
#include "engines/spectral/grid_solver.hpp"

namespace rffcast {
namespace {

constexpr CostTerms kSliceOfTwoKernels{0.31, 0.088, 1.4, 53, 0, 3.2};
constexpr CostTerms kSliceOfOneKernel{0.76, 0.057, 1.2, 60, 1.3, 6.2};
// By count of operations: three Gram matrices of the test rows, or one, and their kernel as a point has it.
constexpr CostTerms kGramsOfTwoKernels{0, 0, 1.7, 2, 3.7, 0}, kGramsOfOneKernel{0, 0, 0.6, 1, 3.1, 0};
constexpr double kNextSlices = 1.5;  // they come one or two at a time

bool covers(const MomentInterpolant& kept, const Job& job, RidgeRange range) {
  const auto reaches = [&](const Slice& slice) {
    return (slice.axis.from_zero() || kept.range.low <= range.low) && RidgeAxis::level(range.high) < slice.axis.high();
  };
  return (kept.folds == job.folds || !job.folds) && kept.range.rtol <= range.rtol && (kept.check || !job.check) &&
         std::all_of(kept.slices().begin(), kept.slices().end(), reaches);
}

class SpectralEngine final : public Engine {
 public:
  explicit SpectralEngine(KernelCache& cache) : cache_(cache) {}

  [[nodiscard]] Method method() const override { return Method::spectral; }

  [[nodiscard]] Cost cost(const Job& job) const override {
    if (job.rows) return {kInf, 0};  // slices hold sums over the rows
    const CostTerms& grams = cache_.kernel.family.two_kernels() ? kGramsOfTwoKernels : kGramsOfOneKernel;
    const double once = compresses() ? weigh(grams, cache_.samples, cache_.samples.X_test.rows(), job) : 0;
    return {once + likely_slices(job) * slice_cost(job), 0};
  }

  [[nodiscard]] Footprint memory(const Job& job) const override {
    return {cache_.footprint(job.check) + SliceMaker::footprint(cache_.samples, job), real(cache_.samples.distinct)};
  }

  Leftover solve(const Job& job, const Indices& points, double price, const Sink& sink) override {
    const auto kept = kept_.load();
    if (!kept && price == 0) return {points};
    const auto kernels = cache_.get();
    const RidgeRange range = GridSolver::range(job, *kernels);
    const bool reuse = kept && covers(*kept, job, range);
    if (!reuse && price == 0) return {points};
    auto interpolant = reuse ? std::make_shared<MomentInterpolant>(*kept)
                             : std::make_shared<MomentInterpolant>(kernels->two_kernels, job.folds, job.check, range);
    const Index had = length(interpolant->slices());
    Leftover leftover{
        GridSolver(*kernels, *interpolant, job).solve(points, kNextSlices * slice_cost(job) / price, sink),
        length(interpolant->slices()) - had, safe_alpha(kernels->constants)};
    kept_.store(std::move(interpolant));
    return leftover;
  }

 private:
  [[nodiscard]] bool compresses() const {
    return cache_.samples.classes == 0 && TestGram::pays(real(cache_.samples.X_test.rows()), real(cache_.samples.m));
  }

  [[nodiscard]] double slice_cost(const Job& job) const {
    const CostTerms& weights = cache_.kernel.family.two_kernels() ? kSliceOfTwoKernels : kSliceOfOneKernel;
    return weigh(weights, cache_.samples, compresses() ? cache_.samples.m : cache_.samples.X_test.rows(), job);
  }

  /// About one for each digit, and more as the mean ‖x‖² falls below one: the range of r grows with its logarithm.
  [[nodiscard]] double likely_slices(const Job& job) const {
    constexpr Index kSampledRows = 32;
    constexpr double kSlicesPerLogNorm = 0.25, kLeastNorm2 = 1e-3;
    if (!cache_.kernel.family.two_kernels()) return 1;
    const Indices some = consecutive(std::min(cache_.samples.n, kSampledRows));
    const double norm2 = std::clamp(cache_.kernel.points(cache_.samples.X, some).norm2.mean(), kLeastNorm2, 1.0);
    return std::max<double>(MomentInterpolant::kFewestSlices,
                            -std::log10(job.rtol) * (1 - kSlicesPerLogNorm * std::log(norm2)));
  }

  KernelCache& cache_;
  Shared<MomentInterpolant> kept_;
};

}  // namespace

std::unique_ptr<Engine> make_spectral_engine(KernelCache& cache) { return std::make_unique<SpectralEngine>(cache); }

}  // namespace rffcast
