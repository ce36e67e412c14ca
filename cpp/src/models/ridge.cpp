#include "models/ridge.hpp"

#include <utility>

#include "base/require.hpp"
#include "models/svd_ridge.hpp"

namespace rffcast {
namespace {

constexpr double kTrustedMargin = 1e4;     // a Gram matrix is used only this far above the features' noise
constexpr double kLargestPenalty = 1e280;  // it acts as infinity, and leaves products with it finite

/// A reduction costs about six factorizations; forms take a pass over the rows for each factor, but one for it.
bool few(Index penalties, bool wants_forms) { return penalties <= (wants_forms ? 3 : 6); }

}  // namespace

std::unique_ptr<GramSolver> choose_solver(Dense G, bool single, const Column& penalties, Index forms, double trusted) {
  const double least = penalties.minCoeff();
  if (few(penalties.size(), forms > 0) && least >= trusted) return cholesky_solver(std::move(G), penalties, single);
  const Index order = G.rows();
  Band B(std::move(G));
  return B.definite(least - trusted) ? reduction_solver(std::move(B), penalties, order, forms) : nullptr;
}

Column penalties_of(const Column& alphas, Index D) { return (alphas * (real(D) / 2)).cwiseMin(kLargestPenalty); }

RidgePath solve_ridge(const Samples& samples, const Design& design, NormalEquations equations,
                      const RidgeRequest& request) {
  const double scale = equations.G.trace() + samples.total * equations.mean.squaredNorm();
  // Just below the threshold, 1 − leverage cancels, and hangs on the least eigenvalues as the coefficients do.
  const bool delicate = request.wants_forms && !equations.dual && samples.m <= 2 * equations.D;
  const double ratio = delicate ? std::max(request.least_ratio, kLeastRatioToFit) : request.least_ratio;
  const double trusted = std::max(ratio * scale, square(kTrustedMargin * singular_noise(samples, equations.D)));
  const Column penalties = penalties_of(request.alphas, equations.D);
  auto solver = choose_solver(std::move(equations.G), equations.single, penalties,
                              request.wants_forms ? samples.distinct : 0, trusted);
  return solve_with(std::move(solver), samples, design, equations, penalties, delicate);
}

RidgePath solve_with(std::unique_ptr<GramSolver> solver, const Samples& samples, const Design& design,
                     const NormalEquations& equations, const Column& penalties, bool padded) {
  RidgePath path{penalties, equations.mean, {}, {}, std::move(solver), std::vector<bool>(penalties.size(), true)};
  if (!path.solver) {
    solve_by_svd(samples, design, equations, padded, path);
  } else if (equations.dual) {
    path.a = samples.basis.expand(path.solver->solve(equations.rhs));
    path.beta = design.apply_transposed(path.a, equations.D);
  } else {
    path.beta = path.solver->solve(equations.rhs);
  }
  return path;
}

double matrices_held(Index penalties, bool wants_forms) { return few(penalties, wants_forms) ? real(penalties) : 1; }

void require_room_to_train(const Samples& samples, double n_components, double copies, double more) {
  const double order = std::min(n_components, real(samples.distinct));
  const double needed = copies * order * order + 2048 * order + n_components * real(samples.X.cols() + 3) + more;
  const std::string job =
      text("training with n_components = ", n_components, " on ", samples.distinct, " distinct rows");
  const std::string advice = "use fewer components; forecast, unlike simulate, takes any number";
  require_memory(needed, job, advice);
  require_lapack_order(order, needed, job, advice);
}

}  // namespace rffcast
