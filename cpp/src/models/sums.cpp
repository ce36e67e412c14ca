#include "models/sums.hpp"

#include <utility>

#include "base/require.hpp"
#include "linalg/blocked.hpp"
#include "linalg/svd.hpp"
#include "models/fit.hpp"
#include "models/left_out.hpp"
#include "models/ridge.hpp"

namespace rffcast {
namespace {

constexpr double kNoiseOfSums = 8 * kEps;  // an eigenvalue below this share of the trace is rounding

void require_room(Index D, double copies, const char* advice = "use fewer components") {
  const double needed = (copies * real(D) + 2048) * real(D);
  const std::string job = text("summing the normal equations of ", D, " features");
  require_memory(needed, job, advice);
  require_lapack_order(real(D), needed, job, advice, copies > 2 ? Svd::kLargestOrder : kLargestOrder);
}

/// The lower triangle of G + weight · v vᵀ, with a column of G from column(j).
template <class Columns>
Dense plus_outer(const Columns& column, double weight, const Column& v) {
  const Index D = v.size();
  Dense G = allocate(D, D);
  for_each_column(D, [&](Index j) { G.col(j).tail(D - j) = column(j).tail(D - j) + weight * v(j) * v.tail(D - j); });
  return G;
}

std::unique_ptr<GramSolver> least_norm_solver(const Dense& G, const Column& penalty, double noise) {
  require_room(G.rows(), 7, "use a larger alpha");
  const Svd svd(G.selfadjointView<Eigen::Lower>());
  const Index rank = (svd.sigma.array() > noise).count();
  return eigen_solver(svd.U.leftCols(rank), svd.sigma.head(rank), penalty, noise);
}

}  // namespace

Sums sum_rows(const MapView& map, const Rows& X, const MatrixView& y, const std::optional<Vector>& sample_weight,
              double alpha, const Progress& progress) {
  const Call call(progress);
  require_columns(X, "X", map.center.size(), "the earlier rows");
  const Samples samples(X, y, Rows(), Matrix(), sample_weight, true);
  require_room(map.n_components, 1);
  const Design design(samples, map, Design::Set::training, false);
  const double unit = samples.weight_unit;
  NormalEquations equations = primal_equations(samples, design, map.n_components, report, Leeway{alpha / unit, false});
  if (unit != 1)
    for_each_column(map.n_components, [&](Index j) { equations.G.col(j).tail(map.n_components - j) *= unit; });
  return {unit * samples.total, samples.mean,           design.origin() + equations.mean,
          samples.y_offset,     std::move(equations.G), unit * equations.rhs};
}

Sums merge(const Sums& a, const Sums& b) {
  const Call call;
  require(a.y_mean.size() == b.y_mean.size(), "y has ", b.y_mean.size(), " columns, but must have the ",
          a.y_mean.size(), " of the earlier rows");
  require(a.mean.size() == b.mean.size() && a.x_mean.size() == b.x_mean.size(), "the sums are of different features");
  require_room(a.mean.size(), 1);
  const double total = a.total + b.total, share = b.total / total, between = a.total * share;
  const Column step = b.mean - a.mean, y_step = b.y_mean - a.y_mean;
  return {total,
          a.x_mean + share * (b.x_mean - a.x_mean),
          a.mean + share * step,
          a.y_mean + share * y_step,
          plus_outer([&](Index j) { return a.G.col(j) + b.G.col(j); }, between, step),
          a.rhs + b.rhs + between * y_step * step.transpose()};
}

Sums turn(const Sums& sums, const MapView& from, const MapView& to) {
  const Call call;
  const Index D = to.n_components, step = to.family.features_per_frequency();
  require(from.n_components == sums.mean.size() && from.n_components == 2 * to.W.cols() && from.W.rows() == to.W.rows(),
          "the sums are of different features");
  require_room(D, 1);
  // Feature j is R(0, j) cos θ + R(1, j) sin θ, of the pair that starts at `pair(j)`.
  const Column delta = to.phases - from.phases + parallel_product(to.W, Op::T, from.center - to.center, Op::N);
  Eigen::Matrix2Xd R(2, D);
  for (Index j = 0; j < D; ++j) {
    const double c = std::cos(delta(j / step)), s = std::sin(delta(j / step));
    R.col(j) = j % step == 0 ? Eigen::Vector2d(c, -s) : Eigen::Vector2d(s, c);
  }
  const auto pair = [step](Index j) { return j / step * 2; };

  Sums turned{sums.total, sums.x_mean, Column(D), sums.y_mean, allocate(D, D), Dense(sums.rhs.rows(), D)};
  for_each_column(D, [&](Index j) {
    const Index start = pair(j), height = sums.G.rows() - start;
    turned.mean(j) = sums.mean.segment<2>(start).dot(R.col(j));
    turned.rhs.col(j) = sums.rhs.middleCols<2>(start) * R.col(j);
    Column column(height);
    column(0) = sums.G.col(start).segment<2>(start).dot(R.col(j));  // by symmetry
    column.tail(height - 1) =
        R(0, j) * sums.G.col(start).tail(height - 1) + R(1, j) * sums.G.col(start + 1).tail(height - 1);
    for (Index i = j; i < D; ++i) turned.G(i, j) = column.segment<2>(pair(i) - start).dot(R.col(i));
  });
  return turned;
}

Solved solve(const Sums& sums, const MapView& map, double alpha, bool intercept, const Witnesses& witnesses) {
  const Index D = map.n_components;
  require_fit_options({D, alpha, 0, {}});
  require(D == sums.mean.size(), "the sums are of different features");
  const Call call;
  require_room(D, 1);
  const double about_zero = intercept ? 0 : sums.total;  // without an intercept the means go back in
  const auto matrix = [&] { return plus_outer([&](Index j) { return sums.G.col(j); }, about_zero, sums.mean); };
  const double scale = sums.G.trace() + about_zero * sums.mean.squaredNorm() + kEps * sums.total * real(D);

  RidgePath path{penalties_of(Column::Constant(1, alpha), D), Column::Zero(D), {}, {}, {}, {true}};
  path.solver = choose_solver(matrix(), false, path.penalties, 0, kLeastRatioToScore * scale);
  if (!path.solver) path.solver = least_norm_solver(matrix(), path.penalties, kNoiseOfSums * scale);
  path.beta = path.solver->solve(sums.rhs + about_zero * sums.y_mean * sums.mean.transpose());
  const Column y_offset = intercept ? sums.y_mean : Column::Zero(sums.y_mean.size());
  Solved solved{path.beta * std::sqrt(real(D) / 2), y_offset, {}};
  if (intercept) solved.intercept -= path.beta * sums.mean;
  if (witnesses.X.rows() == 0) return solved;

  const Samples some(witnesses.X, witnesses.y, Rows(), Matrix(), witnesses.sample_weight, intercept);
  const Design design(some, map, Design::Set::training, false);
  if (intercept) path.mean = sums.mean - design.origin();
  solved.left_out = left_out_predictions(some, {sums.total / some.weight_unit, some.weight_unit, y_offset}, design,
                                         path, consecutive(some.n));
  return solved;
}

}  // namespace rffcast
