#include "engines/spectral/score_table.hpp"

#include <cmath>
#include <map>

#include "base/simd.hpp"
#include "linalg/blas.hpp"
#include "linalg/stencil.hpp"

namespace rffcast {
namespace {

constexpr Index kTerms = ScoreTable::kTerms;
constexpr int kStencil = 4;          // tables for each point
constexpr Index kMostPoints = 32;    // that share a pass over the tables
constexpr Index kMostScores = 2048;  // of a point at a time, which keeps a pass in the cache

using Tables = std::vector<std::shared_ptr<const ScoreTable>>;

/// Where a point stands among the tables.
struct Placed {
  const Unrated* unrated;
  Stencil<kStencil> stencil;
  double position;  ///< as RidgeAxis::place() takes it

  [[nodiscard]] RidgeAxis::Place on(const ScoreTable& table) const {
    return table.axis.place(unrated->state.mu, position).value_or(RidgeAxis::Place{});
  }
};

KernelPair<Dense> interpolate_q(const Tables& tables, const Placed& at, Index targets) {
  const Index size = targets * targets;
  Column sum = Column::Zero(size), slope = sum;
  for (Index i = 0; i < at.stencil.size; ++i) {
    const ScoreTable& table = *tables[at.stencil.first + i];
    const auto [panel, x] = at.on(table);
    const RidgeAxis::Basis basis = table.axis.basis(x);
    const Column values = table.q.middleCols(panel * basis.size(), basis.size()) * basis;
    sum += at.stencil.weights[i] * values.head(size);
    slope += at.stencil.slopes[i] * values.tail(size);
  }
  return {(sum / 2 + slope).reshaped(targets, targets), (sum / 2 - slope).reshaped(targets, targets)};
}

/// These points read the same panels of the same tables, so that one product interpolates for them all.
void rate_together(const Tables& tables, const ErrorRate& rate, const Constants& constants,
                   const std::vector<Placed>& points) {
  const Index count = length(points), used = points[0].stencil.size, first = points[0].stencil.first;
  const Index targets = tables[0]->mean.rows() / tables[0]->theta.rows();
  DenseOf<float> to_mean(used * kTerms, count);
  Dense to_variance(2 * used * kTerms, count);
  Column scale(count);
  std::vector<ErrorRate::Noise> noises;
  for (Index p = 0; p < count; ++p) {
    const auto& [point, state, moments, outcome] = *points[p].unrated;
    // c·θ = mean c · (θ_cos + θ_sin + tilt · the slope of the potential in r)
    const Pair c = variance_weights(moments, moments.q, point, constants);
    scale(p) = std::min(c.mean(), 1e100);
    const double tilt = c.mean() > 0 && c.allFinite() ? (c[kSin] - c[kCos]) / c.mean() : 0;
    for (Index i = 0; i < used; ++i) {
      const ScoreTable& table = *tables[first + i];
      const Eigen::Matrix<double, kTerms, 1> basis = table.axis.basis(points[p].on(table).x).head<kTerms>();
      to_mean.col(p).segment<kTerms>(i * kTerms) = (points[p].stencil.weights[i] * basis).cast<float>();
      to_variance.col(p).segment<2 * kTerms>(2 * i * kTerms) << points[p].stencil.weights[i] * basis,
          tilt * points[p].stencil.slopes[i] * basis;
    }
    noises.push_back(rate.noise(interpolate_q(tables, points[p], targets), moments, point, constants));
    outcome->*rate.field = 0;
  }

  for (Span some : split(rate.cases.size, 1 + kMostScores / (targets + 2))) {
    some.start += rate.cases.start;
    DenseOf<float> mean(some.size * targets, count), deviation(some.size, count);
    Dense variance(some.size, count);
    for (Index i = 0; i < used; ++i) {
      const ScoreTable& table = *tables[first + i];
      const Index panel = points[0].on(table).panel;
      blas::gemm<float>(1, table.mean.block(some.start * targets, panel * kTerms, mean.rows(), kTerms), Op::N,
                        to_mean.middleRows(i * kTerms, kTerms), Op::N, i == 0 ? 0 : 1, mean);
      blas::gemm(1, table.theta.block(some.start, 2 * panel * kTerms, some.size, 2 * kTerms), Op::N,
                 to_variance.middleRows(2 * i * kTerms, 2 * kTerms), Op::N, i == 0 ? 0 : 1, variance);
    }
    for (Index p = 0; p < count; ++p) {
      simd::run([size = some.size, in = &variance(0, p), out = &deviation(0, p), c = scale(p)]() RFFCAST_INLINE {
        for (Index i = 0; i < size; ++i) out[i] = std::sqrt(static_cast<float>(c * std::max(in[i], 0.0)));
      });
      points[p].unrated->outcome->*rate.field += rate.share(noises[p], some, &mean(0, p), &deviation(0, p));
    }
  }
}

}  // namespace

ScoreTable::ScoreTable(double r, const RidgeAxis& axis, Index cases, Index targets)
    : r(r),
      axis(axis),
      mean(allocate<float>(cases * targets, axis.panels() * kTerms)),
      theta(allocate(cases, 2 * axis.panels() * kTerms)) {}

double ScoreTable::footprint(double cases, double targets, double panels) {
  return panels * (cases * kTerms * (targets / 2 + 2) + 4 * RidgeAxis::kMostNodes * targets * targets);
}

void ScoreTable::fill(Index panel, Index first, const ConstView& means, const ConstView& potentials) {
  const Index targets = means.rows() / potentials.rows();
  mean.block(first * targets, panel * kTerms, means.rows(), kTerms) = axis.coefficients(means, kTerms).cast<float>();
  const Dense sums = potentials - axis.derivative(potentials, panel) * axis.nodes(panel).asDiagonal();
  theta.block(first, 2 * panel * kTerms, sums.rows(), 2 * kTerms) << axis.coefficients(sums, kTerms),
      axis.coefficients(potentials, kTerms);
}

void rate(const Tables& tables, const std::vector<ErrorRate>& rates, const Constants& constants,
          const std::vector<Unrated>& points) {
  std::vector<double> knots;
  for (const auto& table : tables) knots.push_back(table->r);
  std::map<std::pair<Index, double>, std::vector<Placed>> alike;
  const auto flush = [&](std::vector<Placed>& group) {
    for (const ErrorRate& rate : rates) rate_together(tables, rate, constants, group);
    group.clear();
  };
  for (const Unrated& unrated : points) {
    const Placed placed{&unrated, {knots, unrated.state.r}, RidgeAxis::position(unrated.state.mu)};
    std::vector<Placed>& group = alike[{placed.stencil.first, std::floor(placed.position)}];
    if (length(group) == kMostPoints) flush(group);
    group.push_back(placed);
  }
  for (auto& [key, group] : alike) flush(group);
}

}  // namespace rffcast
