#include "check/probe_draw.hpp"

#include <array>
#include <utility>

#include "linalg/blocked.hpp"
#include "linalg/svd.hpp"

namespace rffcast {
namespace {

constexpr Index kDirections = 16;  // of the data that probes are stretched in; past them each holds little variance

/// Rare large frequencies do the damage, so probe j comes from N(0, I + c S/tr S) with c = kStretch[j % 4],
/// where S is the covariance of the data in its leading directions.
constexpr std::array<double, 4> kStretch{0, 0, 4, 16};

/// Where a Gaussian bias is wider than the data, only its rare small values put a feature's bend among the points.
/// So this share of the probes takes a bias as narrow as the data.
constexpr double kNarrowShare = 0.25;

struct Frequencies {
  Dense omega;  // p × probes
  Column importance;
};

Frequencies draw_frequencies(const Points& points, const Stream& random) {
  const Index p = points.x.rows(), count = std::min({p, points.x.cols(), kDirections});
  // One step of subspace iteration, then the principal axes within the subspace.
  const Dense start = parallel_product(points.x, Op::T, random.child(0).normal(p, count), Op::N);
  const Dense subspace = Svd(parallel_product(points.x, Op::N, start, Op::N)).U;
  const Svd within(parallel_product(points.x, Op::T, subspace, Op::N));
  const Dense axes = blas::product(subspace, Op::N, within.Vt, Op::T);
  const Eigen::ArrayXd share = within.sigma.array().square() / std::max(points.norm2.sum(), 1e-300);

  Frequencies drawn{random.child(1).normal(p, kProbes), Column(kProbes)};
  Dense along = blas::product(axes, Op::T, drawn.omega, Op::N);
  for (Index j = 0; j < kProbes; ++j) {
    const Eigen::ArrayXd stretched = along.col(j).array() * (1 + kStretch[j % 4] * share).sqrt();
    double density = 0;
    for (const double c : kStretch) {
      density +=
          std::exp((stretched.square() * c * share / (1 + c * share)).sum() / 2) / std::sqrt((1 + c * share).prod());
    }
    drawn.importance(j) = real(length(kStretch)) / density;
    along.col(j) = stretched.matrix() - along.col(j);
  }
  blas::gemm(1, axes, Op::N, along, Op::N, 1, drawn.omega);
  return drawn;
}

/// Narrows some of the standard normal biases, and returns the importance of each.
Column narrow_biases(const Points& points, const Stream& random, Column& biases) {
  const double width = std::clamp(std::sqrt(points.norm2.mean()) / points.bias, kEps, 1.0);
  Column importance(kProbes);
  for (Index j = 0; j < kProbes; ++j) {
    if (random.uniform(j) < kNarrowShare) biases(j) *= width;
    const double ratio = std::exp((square(biases(j)) - square(biases(j) / width)) / 2) / width;
    importance(j) = 1 / (1 + kNarrowShare * (ratio - 1));
  }
  return importance;
}

}  // namespace

ProbeDraw::ProbeDraw(const Family& family, const Points& points) : family_(family), phases_(Column::Zero(kProbes)) {
  const Stream random(0);
  Frequencies drawn = draw_frequencies(points, random);
  omega_ = std::move(drawn.omega);
  importance = drawn.importance / kProbes;
  if (family.two_kernels()) return;
  phases_ = family.draw_phases(random.child(2), kProbes);
  // A phase that hides every shift is uniform. The others are Gaussian.
  if (!family.ignores_shifts()) drawn.importance.array() *= narrow_biases(points, random.child(4), phases_).array();
  phases_ *= points.bias;
  for (Index j = 0; j < kProbes; ++j) {
    importance(partner(j)) = drawn.importance(partner(j)) / kProbes * drawn.importance(j);
  }
}

Index ProbeDraw::partner(Index j) const {
  // The pairing meets every combination of stretches equally often.
  return family_.two_kernels() ? j : (j / 16 * 16 + 16 + j % 4 * 4 + j / 4 % 4) % kProbes;
}

Dense ProbeDraw::features(const Points& points) const {
  const Dense angles = parallel_product(points.x, Op::T, omega_, Op::N);
  Dense values = allocate(angles.rows(), 2 * kProbes);
  parallel_for(split(kProbes, 1 + 50000 / angles.rows()), [&](Span span) {
    for (Index j = span.start; j < span.end(); ++j) {
      family_.activate(angles.col(j).data(), angles.rows(), phases_(j), values.col(j).data(),
                       values.col(kProbes + partner(j)).data());
    }
  });
  return values;
}

}  // namespace rffcast
