#include "check/probes.hpp"

#include <utility>

#include "check/probe_draw.hpp"
#include "linalg/blocked.hpp"

namespace rffcast {
namespace {

// The check has to be right to a digit only, so it takes a sample of the rows and a sketch of the targets.
constexpr Index kRows = 256, kTargets = 4;
constexpr Index kBatch = 256;  // probes that a thread whitens at a time

/// At most `most` of the positions in `rows`, evenly spread in the order of the rows' distance from the centre.
Indices spread_out(const Samples& samples, const Rows& X, const Indices& rows, Index most) {
  Indices order = consecutive(length(rows));
  if (length(rows) <= most) return order;
  const Column distance = distances2(X, rows, samples.mean, Column::Ones(X.cols()));
  std::sort(order.begin(), order.end(),
            [&](Index a, Index b) { return std::pair(distance(a), rows[a]) < std::pair(distance(b), rows[b]); });
  Indices chosen(most);
  for (Index i = 0; i < most; ++i) chosen[i] = order[(2 * i + 1) * length(rows) / (2 * most)];
  return chosen;
}

/// Whole groups, as ranges of at most kRows parts in all. One that is larger than that is cut short.
std::vector<Span> sample_groups(const Samples& samples, const Folds& folds) {
  std::vector<Span> all = split(folds.lone({0, samples.distinct}).size, 1), chosen;
  all.insert(all.end(), folds.bundles.begin(), folds.bundles.end());
  Indices rows;
  for (const Span group : all) rows.push_back(samples.first[folds.parts[group.start].row]);
  Index room = kRows;
  for (const Index at : spread_out(samples, samples.X, rows, 1 + (kRows - 1) * folds.groups / length(folds.parts))) {
    if (room > 0) chosen.push_back({all[at].start, std::min(all[at].size, room)});
    room -= all[at].size;
  }
  return chosen;
}

}  // namespace

double Probes::footprint(double rows, double columns) {
  return (3 * (2 * kProbes + kRows) + real(threads() * (2 * kBatch + kRows))) * rows + (kProbes + kRows) * columns;
}

Probes::Probes(const Samples& samples, const Folds* folds, const Kernel& kernel, const Points& points,
               const std::function<BlockKernels(const Block&)>& kernels_of)
    : samples_(samples), folds_(folds), two_kernels_(kernel.family.two_kernels()) {
  const ProbeDraw draw(kernel.family, points);
  importance_ = draw.importance;
  const Dense raw = draw.features(points);
  features_ = allocate(2 * kProbes, samples.distinct);
  parallel_for(split(samples.distinct, 32), [&](Span span) {
    features_.middleCols(span.start, span.size) =
        raw.middleRows(span.start, span.size).transpose() * samples.root_S.segment(span.start, span.size).asDiagonal();
  });
  features_ = samples.basis.project(std::move(features_));
  sketch_ = samples.targets <= kTargets
                ? Dense::Identity(samples.targets, samples.targets).eval()
                : Stream(0).child(3).signs(samples.targets, kTargets) / std::sqrt(real(kTargets));
  sketch_ /= std::sqrt(real(samples.targets));

  if (folds != nullptr) {
    groups_ = sample_groups(samples, *folds);
    Indices distinct;
    for (const Span group : groups_) {
      for (Index part = group.start; part < group.end(); ++part) {
        rows_.push_back(part);
        distinct.push_back(folds->parts[part].row);
      }
    }
    row_share_ = Column::NullaryExpr(length(rows_), [&](Index at) { return folds->parts[rows_[at]].weight; });
    row_share_ /= row_share_.sum();
    row_kernels_ = kernels_of({Block::Kind::left_out, distinct});
    return;
  }
  rows_ = spread_out(samples, samples.X_test, consecutive(samples.X_test.rows()), kRows);
  row_share_ = Column::Constant(length(rows_), 1 / real(length(rows_)));
  row_kernels_ = kernels_of({Block::Kind::fresh, rows_});
  row_features_ = draw.features(kernel.points(samples.X_test, rows_));
  if (samples.intercept) row_features_.rowwise() -= samples.S.transpose() * raw / samples.total;
}

Dense Probes::stack(const Weights& weights) const {
  Dense stacked = allocate(2 * kProbes + length(rows_) + sketch_.cols(), samples_.m);
  parallel_for(share(samples_.m, 128, 512), [&](Span span) {
    stacked.block(0, span.start, 2 * kProbes, span.size) = features_.middleCols(span.start, span.size);
  });
  row_kernels_.combine(weights, stacked.middleRows(2 * kProbes, length(rows_)));
  stacked.bottomRows(sketch_.cols()) = blas::product(sketch_, Op::T, samples_.projected_y(), Op::N);
  return stacked;
}

void Probes::leave_out(const ConstView& x, double mu, Response& response) const {
  const Column Q = row_dots(x, x);
  Column gain = Column::Ones(x.rows());
  Index at = 0;
  for (const Span group : groups_) {
    auto e = response.e.middleRows(at, group.size);  // it holds a so far
    if (group.size == 1) {
      const Folds::Part& part = folds_->parts[group.start];
      const LeftOut out = folds_->leave_out(group.start, mu, Q(at));
      gain(at) = out.gain;
      e = -out.own * folds_->deviation.row(group.start) * sketch_ - out.gain * e;
      if (out.gain > 0) response.kick.row(at) = part.weight / (samples_.root_S(part.row) * out.gain) * e;
    } else {  // the kick, and a part's own deviation, are small beside what the bundle does, and are left aside
      const auto rows = x.middleRows(at, group.size);
      const Dense no_targets = Dense::Zero(group.size, samples_.targets);
      const Dense mix = folds_->leave_out(group, mu, blas::product(rows, Op::N, rows, Op::T), no_targets).gain;
      for (Index i = 0; i < group.size; ++i) gain(at + i) = 1 / std::sqrt(folds_->parts[group.start + i].weight);
      e = -(gain.segment(at, group.size).asDiagonal() * (mix * e));
      response.R.middleRows(at, group.size) = blas::product(mix, Op::N, response.R.middleRows(at, group.size), Op::N);
    }
    at += group.size;
  }
  response.R.array().colwise() *= gain.array();
}

Response Probes::respond(const ConstView& stack, const std::function<Dense(const ConstView&)>& whiten,
                         const Weights& weights, double d) const {
  const Samples& samples = samples_;
  const Index count = length(rows_), targets = sketch_.cols();
  const Dense whitened = whiten(stack.bottomRows(count + targets));
  const auto x = whitened.topRows(count);

  Response response;
  response.excess.resize(kProbes, 3);
  Dense products(count + targets, 2 * kProbes);
  parallel_for(share(kProbes, kBatch / 4, kBatch), [&](Span some) {
    const Dense cos = whiten(stack.middleRows(some.start, some.size));
    const Dense sin = whiten(stack.middleRows(kProbes + some.start, some.size));
    response.excess.middleRows(some.start, some.size) << weights.w[kCos] * row_dots(cos, cos),
        weights.w[kSin] * row_dots(sin, sin), weights.w.sqrt().prod() * row_dots(cos, sin);
    blas::gemm(1, whitened, Op::N, cos, Op::T, 0, products.middleCols(some.start, some.size));
    blas::gemm(1, whitened, Op::N, sin, Op::T, 0, products.middleCols(kProbes + some.start, some.size));
  });
  // The probes themselves say how d divides between cos and sin.
  Pair shares = Pair::Ones();
  if (two_kernels_) shares = (importance_.transpose() * response.excess.leftCols(2)).transpose().array() + 1e-300;
  shares *= d / shares.sum();
  response.excess.leftCols(2).array().rowwise() -= shares.transpose();
  response.d = shares.maxCoeff();
  response.R = products.topRows(count);
  response.u = products.bottomRows(targets);
  response.e = blas::product(x, Op::N, whitened.bottomRows(targets), Op::T);
  response.kick = Dense::Zero(count, targets);

  if (folds_ != nullptr) {
    leave_out(x, weights.mu, response);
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

std::vector<Fluctuation> Probes::fluctuations(const Response& response, const std::vector<double>& loads) const {
  // With B = I + (ΦᵀQΦ − diag d)/N, a probe moves prediction i by V = R_i·B⁻¹u; the theory takes U = R_i·u.
  // The adjugate of B is linear in the load, so V = (U + load · W)/det B.
  std::vector<Fluctuation> result(loads.size());
  if (response.d <= 0) return result;
  const Eigen::ArrayX3d excess = response.excess.array() / response.d;
  const Index count = length(rows_), load_count = length(loads);
  Fluctuation shared;
  shared.dispersion =
      importance_.dot((excess.leftCols(2).square().rowwise().sum() / 2 + excess.col(2).square()).matrix());
  double U2 = 0, independent = 0;
  Column V2 = Column::Zero(load_count), inverse(load_count);
  for (Index target = 0; target < sketch_.cols(); ++target) {
    // Means over the probes, for each row: U², u_σ² and R_σ² for both σ; and for each load, V − U and V².
    Eigen::Array<double, kRows, 5> means = Eigen::Array<double, kRows, 5>::Zero();
    Eigen::ArrayXXd by_load = Eigen::ArrayXXd::Zero(kRows, 2 * load_count);
    for (Index j = 0; j < kProbes; ++j) {
      const double e_cos = excess(j, 0), e_sin = excess(j, 1), e_mixed = excess(j, 2), weight = importance_(j);
      for (Index l = 0; l < load_count; ++l) {
        inverse(l) = 1 / std::max((1 + loads[l] * e_cos) * (1 + loads[l] * e_sin) - square(loads[l] * e_mixed), 1e-12);
      }
      const double u_cos = response.u(target, j), u_sin = response.u(target, kProbes + j);
      const double *R_cos = &response.R(0, j), *R_sin = &response.R(0, kProbes + j), *kick = &response.kick(0, target);
      simd::run([=, out = means.data(), more = by_load.data(), load = loads.data(), over = inverse.data()]()
                    RFFCAST_INLINE {
                      alignas(64) std::array<double, kRows> U, W;
#pragma omp simd
                      for (Index i = 0; i < count; ++i) {
                        const double c = u_cos + kick[i] * R_cos[i], s = u_sin + kick[i] * R_sin[i];
                        U[i] = R_cos[i] * c + R_sin[i] * s;
                        W[i] = R_cos[i] * (e_sin * c - e_mixed * s) + R_sin[i] * (e_cos * s - e_mixed * c);
                        out[i] += weight * U[i] * U[i];
                        out[kRows + i] += weight * c * c;
                        out[2 * kRows + i] += weight * s * s;
                        out[3 * kRows + i] += weight * R_cos[i] * R_cos[i];
                        out[4 * kRows + i] += weight * R_sin[i] * R_sin[i];
                      }
                      for (Index l = 0; l < load_count; ++l) {
                        const double of_U = over[l], of_W = over[l] * load[l];
#pragma omp simd
                        for (Index i = 0; i < count; ++i) {
                          const double V = of_U * U[i] + of_W * W[i];
                          more[2 * l * kRows + i] += weight * (V - U[i]);
                          more[(2 * l + 1) * kRows + i] += weight * V * V;
                        }
                      }
                    });
    }
    const auto mean = [&](const auto& values) { return (row_share_.array() * values.head(count)).sum(); };
    const auto e = response.e.col(target).array();
    shared.error += mean(e.square());
    U2 += mean(means.col(0));
    independent += mean(means.col(1) * means.col(3) + means.col(2) * means.col(4));
    for (Index l = 0; l < load_count; ++l) {
      result[l].e_delta += mean(e * by_load.col(2 * l).head(count));
      result[l].delta2 += mean(by_load.col(2 * l).square());
      V2(l) += mean(by_load.col(2 * l + 1));
    }
  }
  for (Index l = 0; l < load_count; ++l) {
    result[l].dispersion = shared.dispersion;
    result[l].error = shared.error;
    if (independent > 0) result[l].kappa = importance_.sum() / independent * Pair(U2, V2(l)) - 1;
  }
  return result;
}

}  // namespace rffcast
