#include "theory/probes.hpp"

#include <array>
#include <numeric>
#include <utility>

#include "base/random.hpp"
#include "data/waves.hpp"
#include "linalg/blocked.hpp"
#include "linalg/svd.hpp"

namespace rffcast {
namespace {

constexpr Index kProbes = 512, kRows = 256, kTargets = 4, kDirections = 16;

/// Rare large frequencies do the damage, so probe j comes from N(0, I + c S/tr S) with c = kStretch[j % 4],
/// where S is the covariance of the data in its leading directions.
constexpr std::array<double, 4> kStretch{0, 0, 4, 16};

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

/// With a random phase a probe is two independent features: probe j takes its second from this frequency.
/// The pairing meets every combination of stretches equally often.
Index partner(Index j) { return (j / 16 * 16 + 16 + j % 4 * 4 + j / 4 % 4) % kProbes; }

/// points × columns
Dense probe_features(const Dense& x, const Dense& omega, const Column& phases, bool paired) {
  const Dense angles = parallel_product(x, Op::T, omega, Op::N);
  Dense features = allocate(x.cols(), 2 * kProbes);
  parallel_for(split(kProbes, 1 + 50000 / x.cols()), [&](Span span) {
    for (Index j = span.start; j < span.end(); ++j) {
      double* second = features.col(kProbes + (paired ? partner(j) : j)).data();
      waves(angles.col(j).data(), angles.rows(), phases(j), features.col(j).data(), second);
    }
  });
  return features;
}

/// At most kRows of the rows, evenly spread in the order of their distance from the centre.
Indices sample_rows(const Samples& samples, const Samples::Rows& X, Indices rows) {
  if (length(rows) <= kRows) return rows;
  const Column distance = (X.rowwise() - samples.center.transpose()).rowwise().squaredNorm();
  std::sort(rows.begin(), rows.end(),
            [&](Index a, Index b) { return std::pair(distance(a), a) < std::pair(distance(b), b); });
  Indices chosen(kRows);
  for (Index i = 0; i < kRows; ++i) chosen[i] = rows[(2 * i + 1) * length(rows) / (2 * kRows)];
  return chosen;
}

}  // namespace

double Probes::footprint(double rows, double columns) {
  return 4 * (2 * kProbes + kRows) * rows + (kProbes + kRows) * columns;
}

Probes::Probes(const System& system) : system_(system), left_out_(system.samples.X_test.rows() == 0) {
  const Samples& samples = system.samples;
  const Stream random(0);
  const Frequencies drawn = draw_frequencies(system.points, random);
  const bool paired = !system.split;
  const Column phases = paired ? random.child(2).angles(kProbes) : Column::Zero(kProbes).eval();
  importance_ = drawn.importance / kProbes;
  for (Index j = 0; paired && j < kProbes; ++j) importance_(partner(j)) *= drawn.importance(j);

  const Dense raw = probe_features(system.points.x, drawn.omega, phases, paired);
  features_ = allocate(2 * kProbes, samples.distinct);
  parallel_for(split(samples.distinct, 32), [&](Span span) {
    features_.middleCols(span.start, span.size) =
        raw.middleRows(span.start, span.size).transpose() * samples.root_S.segment(span.start, span.size).asDiagonal();
  });
  features_ = samples.basis.project(std::move(features_));
  sketch_ = samples.targets <= kTargets ? Dense::Identity(samples.targets, samples.targets).eval()
                                        : random.child(3).signs(samples.targets, kTargets) / std::sqrt(real(kTargets));
  sketch_ /= std::sqrt(real(samples.targets));

  if (left_out_) {
    rows_ = sample_rows(samples, samples.X, samples.members);
    row_share_ = samples.s(rows_) / samples.s(rows_).sum();
    Indices distinct = rows_;
    for (Index& row : distinct) row = samples.merged_into[row];
    row_kernels_ = system.kernels({Block::Kind::left_out, distinct});
    return;
  }
  Indices all(samples.X_test.rows());
  std::iota(all.begin(), all.end(), 0);
  rows_ = sample_rows(samples, samples.X_test, std::move(all));
  row_share_ = Column::Constant(length(rows_), 1 / real(length(rows_)));
  row_kernels_ = system.kernels({Block::Kind::fresh, rows_});
  row_features_ = probe_features(samples.points(samples.X_test, rows_.data(), length(rows_), samples.x_scale),
                                 drawn.omega, phases, paired);
  if (samples.intercept) row_features_.rowwise() -= samples.S.transpose() * raw / samples.total;
}

Dense Probes::stack(const Weights& weights) const {
  Dense stacked = allocate(2 * kProbes + length(rows_) + sketch_.cols(), system_.m);
  parallel_for(share(system_.m, 128, 512), [&](Span span) {
    stacked.block(0, span.start, 2 * kProbes, span.size) = features_.middleCols(span.start, span.size);
  });
  row_kernels_.combine(weights, stacked.middleRows(2 * kProbes, length(rows_)));
  stacked.bottomRows(sketch_.cols()) = blas::product(sketch_, Op::T, system_.y, Op::N);
  return stacked;
}

Response Probes::respond(const ConstView& whitened, const Weights& weights, double d) const {
  const Samples& samples = system_.samples;
  const Index count = length(rows_), targets = sketch_.cols();
  const auto cos = whitened.topRows(kProbes), sin = whitened.middleRows(kProbes, kProbes);
  const auto x = whitened.middleRows(2 * kProbes, count);

  Response response;
  response.excess.resize(kProbes, 3);
  response.excess << weights.w[kCos] * row_dots(cos, cos), weights.w[kSin] * row_dots(sin, sin),
      weights.w.sqrt().prod() * row_dots(cos, sin);
  // The probes themselves say how d divides between cos and sin.
  Pair shares = Pair::Ones();
  if (system_.split) shares = (importance_.transpose() * response.excess.leftCols(2)).transpose().array() + 1e-300;
  shares *= d / shares.sum();
  response.excess.leftCols(2).array().rowwise() -= shares.transpose();
  response.d = shares.maxCoeff();
  const Dense products =
      parallel_product(whitened.bottomRows(count + targets), Op::N, whitened.topRows(2 * kProbes), Op::T);
  response.R = products.topRows(count);
  response.u = products.bottomRows(targets);
  response.e = blas::product(x, Op::N, whitened.bottomRows(targets), Op::T);
  response.kick = Dense::Zero(count, targets);

  if (left_out_) {
    const Column Q = row_dots(x, x);
    Column gain(count);
    for (Index at = 0; at < count; ++at) {
      const Index j = rows_[at], i = samples.merged_into[j];
      const LeftOut out = samples.leave_out(j, weights.mu, Q(at));
      gain(at) = out.gain;
      response.e.row(at) =
          -out.own * (samples.y.row(j) - samples.y_merged.row(i)) * sketch_ - out.gain * response.e.row(at);
      if (out.gain > 0) response.kick.row(at) = samples.s(j) / (samples.root_S(i) * out.gain) * response.e.row(at);
    }
    response.R.array().colwise() *= gain.array();
  } else {
    response.R = row_features_ - response.R;
    response.e -= blas::product(samples.y_test(rows_, Eigen::seqN(0, samples.targets)), Op::N, sketch_, Op::N);
  }
  for (const Index sigma : {kCos, kSin}) {
    response.R.middleCols(sigma * kProbes, kProbes) *= std::sqrt(weights.w[sigma]);
    response.u.middleCols(sigma * kProbes, kProbes) *= std::sqrt(weights.w[sigma]);
  }
  return response;
}

Strain Probes::strain(const Response& response, double load) const {
  // With B = I + (ΦᵀQΦ − diag d)/N, a probe moves prediction i by V = R_i·B⁻¹u; the theory takes U = R_i·u.
  if (response.d <= 0) return {};
  const Eigen::ArrayX3d excess = response.excess.array() / response.d;
  Strain strain;
  strain.dispersion =
      importance_.dot((excess.leftCols(2).square().rowwise().sum() / 2 + excess.col(2).square()).matrix());

  const Index count = length(rows_);
  double first_order = 0, U2 = 0, V2 = 0, independent = 0;
  for (Index target = 0; target < sketch_.cols(); ++target) {
    // Means over the probes, for each row: V − U, U², V², and u_σ² and R_σ² for both σ.
    Eigen::Array<double, kRows, 7> means = Eigen::Array<double, kRows, 7>::Zero();
    for (Index j = 0; j < kProbes; ++j) {
      const double B_cos = 1 + load * excess(j, 0), B_sin = 1 + load * excess(j, 1), B_mixed = load * excess(j, 2);
      const double inverse = 1 / std::max(B_cos * B_sin - B_mixed * B_mixed, 1e-12), weight = importance_(j);
      const double u_cos = response.u(target, j), u_sin = response.u(target, kProbes + j);
      const double *R_cos = &response.R(0, j), *R_sin = &response.R(0, kProbes + j), *kick = &response.kick(0, target);
      simd::run([=, out = means.data()]() RFFCAST_INLINE {
#pragma omp simd
        for (Index i = 0; i < count; ++i) {
          const double c = u_cos + kick[i] * R_cos[i], s = u_sin + kick[i] * R_sin[i];
          const double U = R_cos[i] * c + R_sin[i] * s;
          const double V = inverse * (R_cos[i] * (B_sin * c - B_mixed * s) + R_sin[i] * (B_cos * s - B_mixed * c));
          out[i] += weight * (V - U);
          out[kRows + i] += weight * U * U;
          out[2 * kRows + i] += weight * V * V;
          out[3 * kRows + i] += weight * c * c;
          out[4 * kRows + i] += weight * s * s;
          out[5 * kRows + i] += weight * R_cos[i] * R_cos[i];
          out[6 * kRows + i] += weight * R_sin[i] * R_sin[i];
        }
      });
    }
    const auto mean = [&](const auto& values) { return (row_share_.array() * values.head(count)).sum(); };
    first_order += row_share_.dot(response.e.col(target).cwiseProduct(means.col(0).head(count).matrix()));
    strain.bias += mean(means.col(0).square());
    U2 += mean(means.col(1));
    V2 += mean(means.col(2));
    independent += mean(means.col(3) * means.col(5) + means.col(4) * means.col(6));
  }
  strain.bias += 2 * std::abs(first_order);
  if (independent > 0) {
    const double scale = importance_.sum() / independent;
    strain.variance = std::max(std::abs(scale * U2 - 1), std::abs(scale * V2 - 1));
  }
  return strain;
}

}  // namespace rffcast
