#include "models/sketched_ridge.hpp"

#include <utility>

#include "base/system.hpp"
#include "linalg/gram.hpp"
#include "models/precision.hpp"
#include "models/refiner.hpp"
#include "models/ridge.hpp"
#include "models/sketch.hpp"

namespace rffcast {
namespace {

// What one feature of one row costs, in flops of a large product of floats: in a pass, and more for each target; in
// the sketch, on its way there and as part of a sum; and in the exact solver. Gram matrices come on top.
constexpr double kPass = 45, kTarget = 6, kSketch = 150, kSum = 400, kExact = 400;
constexpr double kFreedom = 0.5;  // the degrees of freedom over D that the count of passes expects
constexpr double kMostSums = 8,
                 kSmallSketch = 0x1p26;   // for each feature, unless the sketch has fewer floats than this
constexpr double kMostKept = 0x1p28;      // angles: 1 GB
constexpr double kLeastKeptProduct = 64;  // flops for an angle; a cheaper one is as quick to redo as to read
constexpr double kSparseFlop = 40;        // in dense ones
constexpr double kGramMargin = 2;         // the penalty over the noise: a preconditioner may be off by a half
constexpr double kFactorMargin = 10;      // for its factors in single precision too

struct Plan {
  Index sums = 0, kept_rows = 0;
};

/// No sums where the exact solver is cheaper.
Plan plan(const Samples& samples, const MapView& map, double penalty) {
  const double n = real(samples.distinct), D = real(map.n_components), frequencies = real(map.W.cols());
  const double angle = 2 * real(samples.X.stored()) / real(samples.n) * (samples.X.sparse() ? kSparseFlop : 1);
  const double kept = angle < kLeastKeptProduct ? 0 : std::min(n, kMostKept / frequencies),
               product = angle * frequencies;
  const double pass = n * D * (kPass + kTarget * real(samples.targets)) + (n - kept) * product;
  const double noise = gram_noise(samples.total * D / 2, map.n_components);

  // The exact solver may take its Gram matrix in single precision too, but with no repair needs a wider margin.
  double least = n * D * (D * (penalty >= kUnrefinedMargin * noise ? 1 : 2) + kExact) + 2 * n * product;
  Plan best{0, static_cast<Index>(kept)};
  const double most = std::max(kMostSums * D, kSmallSketch / D);
  const auto consider = [&](Index sums, double passes) {
    const double gram = real(sums) * D * (kSum + D * (penalty >= kGramMargin * noise ? 1 : 2));
    const double cost = n * (D * kSketch + product) + gram + passes * pass;
    if (cost >= least || real(sums) > most) return;
    least = cost;
    best.sums = sums;
  };
  consider(samples.distinct, 1);
  for (Index sums = 2 * map.n_components; real(sums) < std::min(most, n); sums = sums / 8 * 10 + 2) {
    const double rate = std::sqrt(kFreedom * D / real(sums));  // each pass cuts the error to this share
    consider(sums, std::log(kRefinedTo / 2 * std::sqrt(std::min(kVarianceGain * square(kFreedom) * D / n, 1.0))) /
                       std::log(rate));
  }
  return best;
}

/// Null if it is not positive definite.
std::unique_ptr<GramSolver> rough_solver(const DenseOf<float>& features, double penalty) {
  const Index D = features.rows();
  const double margin = penalty / gram_noise(squared_norm(features), D);
  Dense G = allocate(D, D);
  if (margin >= kGramMargin) {
    single_gram(features, Op::N, 0, G);
  } else {
    for (const Span span : Design::strips({0, features.cols()}, D)) {
      gram(parallel_cast<double>(features.middleCols(span.start, span.size)), Op::N, span.start == 0 ? 0 : 1, G);
    }
  }
  return cholesky_solver(std::move(G), Column::Constant(1, penalty), margin >= kFactorMargin);
}

}  // namespace

std::optional<RidgePath> solve_by_sketch(const Samples& samples, const MapView& map, const Design& design,
                                         double penalty) {
  const double D = real(map.n_components);
  if (!is_large(samples.distinct, map.n_components) || penalty < kLeastRatioToFit * samples.total * D / 2) return {};
  const auto [sums, kept_rows] = plan(samples, map, penalty);
  if (sums == 0) return {};
  // Noise in the sketch adds to its matrix, and the penalty has to outweigh that.
  const double noise = single_noise(samples, map), held = D * (D + real(sums) / 2) + real(map.W.size()) / 2;
  const double spare = std::min(free_memory(), free_address_space() / 2) / sizeof(double) - held;
  if (!(kGramMargin * samples.total * square(noise) <= penalty) || spare < held) return {};

  const auto affordable = static_cast<Index>(std::min(real(kept_rows), spare / real(map.W.cols())));  // half of it
  std::optional<Sweep<float>> single(std::in_place, samples, map, affordable);
  const Column scale = samples.y_merged.colwise().lpNorm<Eigen::Infinity>().transpose().array() + 1e-300;
  const Dense y = samples.y_merged * scale.cwiseInverse().asDiagonal();
  RidgePath path{Column::Constant(1, penalty), {}, {}, {}, {}, {true}, sums < samples.distinct ? real(sums) : kInf};
  {
    const Sketch sketch(*single, y, sums);
    path.mean = sketch.mean;
    path.solver = rough_solver(sketch.features, penalty);
    if (!path.solver) return {};
    const DenseOf<float> rhs = blas::product<float>(sketch.features, Op::N, sketch.y.cast<float>(), Op::N);
    path.beta = path.solver->solve(rhs.transpose().cast<double>());
  }

  const RidgeSystem system{path.mean, y, penalty, *path.solver, path.sketch_sums};
  Refined result = refine(*single, system, noise, path.beta);
  single.reset();
  if (result == Refined::too_noisy) {
    Sweep<double> precise(samples, map, 0);
    result = refine(precise, system, kEps, path.beta);
  }
  if (result != Refined::converged) return {};
  path.beta = scale.asDiagonal() * path.beta;
  path.mean -= design.origin();
  return path;
}

}  // namespace rffcast
