#include "theory/system.hpp"

#include <numeric>
#include <utility>

#include "linalg/blocked.hpp"

namespace rffcast {
namespace {

double mean_fresh_rounding(const Samples& samples) {
  double sum = 0;
  for (Index j = 0; j < samples.X_test.rows(); ++j) {
    if (samples.test_twin[j] >= 0) continue;
    sum +=
        kernel_rounding(square(samples.x_scale) * (samples.X_test.row(j).transpose() - samples.center).squaredNorm());
  }
  return sum / real(std::max<Index>(samples.X_test.rows(), 1));
}

}  // namespace

void BlockKernels::combine(const Weights& weights, View out) const {
  if (diagonal.cos.size() == 0) {
    if (out.data() != K.cos.data()) out = K.cos;
  } else if (diagonal.sin.size() == 0) {
    out = weights.w[kCos] * K.cos;
  } else {
    out = weights.w[kCos] * K.cos + weights.w[kSin] * K.sin;
  }
}

System::System(const Samples& data)
    : samples(data),
      m(data.m),
      split(data.features == Features::cos_sin),
      points(data.points(data.X, data.first.data(), data.distinct, data.x_scale)),
      y(data.basis.project(data.y_merged.transpose() * data.root_S.asDiagonal())),
      K_(symmetric_kernels(points, split)) {
  weigh_and_project(K_.cos, mean_.cos);
  if (split) weigh_and_project(K_.sin, mean_.sin);
  constants = {real(data.n),
               real(m),
               data.total,
               data.weight_unit,
               data.spread,
               data.y_power,
               std::max(0.0, K_cos().trace() + (split ? K_sin().trace() : 0)),
               data.S.cwiseProduct(points.norm2.unaryExpr(&kernel_rounding)).maxCoeff(),
               mean_fresh_rounding(data)};
}

void System::weigh_and_project(Dense& K, Column& mean) const {
  const Column& root = samples.root_S;
  const Index n = root.size();
  if ((root.array() != 1).any()) {
    for_each_column(n, [&](Index j) { K.col(j).tail(n - j).array() *= root(j) * root.tail(n - j).array(); });
  }
  if (!samples.intercept) return;
  mean = K.selfadjointView<Eigen::Lower>() * (root / samples.total);
  samples.basis.project_both_sides(K);
}

template <class S>
void System::assemble(const Weights& weights, ViewOf<S> M) const {
  for_each_column(m, [&](Index j) {
    const auto part = [&](const Dense& K, Index sigma) { return weights.w[sigma] * K.col(j).segment(j, m - j); };
    if (split) {
      M.col(j).tail(m - j) = (part(K_.cos, kCos) + part(K_.sin, kSin)).template cast<S>();
    } else {
      M.col(j).tail(m - j) = part(K_.cos, kCos).template cast<S>();
    }
    M(j, j) += static_cast<S>(weights.mu);
  });
}
template void System::assemble<float>(const Weights&, ViewOf<float>) const;
template void System::assemble<double>(const Weights&, ViewOf<double>) const;

std::vector<Block> System::blocks(bool test, bool loo) const {
  Indices fresh, seen, all(loo ? samples.distinct : 0);
  std::iota(all.begin(), all.end(), 0);
  for (Index j = 0; test && j < samples.X_test.rows(); ++j) (samples.test_twin[j] < 0 ? fresh : seen).push_back(j);

  std::vector<Block> result;
  const auto add = [&](Block::Kind kind, const Indices& rows) {
    for (const Span span : share(length(rows), 64, std::clamp<Index>(m / 4, 128, 512))) {
      result.push_back({kind, Indices(rows.begin() + span.start, rows.begin() + span.end())});
    }
  };
  add(Block::Kind::fresh, fresh);
  add(Block::Kind::left_out, all);
  add(Block::Kind::seen, seen);
  return result;
}

void System::center_and_project(Dense& K, Column& diagonal, const Column& mean) const {
  const Column& root = samples.root_S;
  if ((root.array() != 1).any()) K.array().rowwise() *= root.transpose().array();
  if (!samples.intercept) return;
  diagonal.array() += (mean.dot(root) - 2 * (K * root).array()) / samples.total;
  K.rowwise() -= mean.transpose();
  K = samples.basis.project(std::move(K));
}

BlockKernels System::kernels(const Block& block) const {
  if (block.kind != Block::Kind::fresh) {
    Indices rows = block.rows;
    if (block.kind == Block::Kind::seen) {
      for (Index& row : rows) row = samples.test_twin[row];
    }
    return {{samples.basis.rows(rows), {}}, {}};
  }
  const Points test(samples.points(samples.X_test, block.rows.data(), length(block.rows), samples.x_scale));
  BlockKernels result{cross_kernels(test, points, split), kernel_diagonals(test, split)};
  center_and_project(result.K.cos, result.diagonal.cos, mean_.cos);
  if (split) center_and_project(result.K.sin, result.diagonal.sin, mean_.sin);
  return result;
}

Dense System::predictions(const Block& block, double mu, const ConstView& xa) const {
  Dense mean = xa;
  for (Index at = 0; block.kind == Block::Kind::seen && at < mean.rows(); ++at) {
    const Index i = samples.test_twin[block.rows[at]];
    mean.row(at) = samples.y_merged.row(i) - mu / samples.root_S(i) * xa.row(at);
  }
  return mean;
}

Score System::score_left_out(const Block& block, double mu, const ConstView& form, const ConstView& xa) const {
  Score score{0, 0, Column::Zero(xa.rows())};
  const Column a2 = row_dots(xa, xa);
  for (Index at = 0; at < xa.rows(); ++at) {
    const Index row = block.rows[at];
    const double Q = form(at, 0);
    const Span group = samples.group(row);
    if (group.size == 1) {  // the usual case of what follows
      score.gain2(at) = square(1 / Q);
      score.bias2 += a2(at) * score.gain2(at);
      score.potential += 1 / Q;
      continue;
    }
    score.bias2 += samples.left_out_squares(row, mu, Q, xa, at);
    for (Index member = group.start; member < group.end(); ++member) {
      const Index j = samples.members[member];
      const double gain = samples.leave_out(j, mu, Q).gain, s = samples.s(j), others = samples.others(j);
      score.gain2(at) += s * square(gain);
      // Two antiderivatives of −s gain² in Q_ii; each is used where it does not cancel.
      score.potential += gain * (others < 0.5 ? samples.root_S(row) : -s * mu * Q / (others * samples.root_S(row)));
    }
  }
  return score;
}

Score System::score_test(const Block& block, double mu, const ConstView& form, const ConstView& xa) const {
  Score score{0, 0, Column::Ones(xa.rows())};
  const auto squared_error = [&](const ConstView& mean) {
    return (mean - samples.y_test(block.rows, Eigen::seqN(0, samples.targets))).squaredNorm();
  };
  if (block.kind == Block::Kind::fresh) {
    score.bias2 = squared_error(xa);
  } else {
    score.bias2 = squared_error(predictions(block, mu, xa));
    for (Index at = 0; at < xa.rows(); ++at)
      score.gain2(at) = square(mu) / samples.S(samples.test_twin[block.rows[at]]);
  }
  score.potential = -score.gain2.dot(form.col(0));
  return score;
}

Score System::score(const Block& block, double mu, const ConstView& form, const ConstView& xa) const {
  const bool left_out = block.kind == Block::Kind::left_out;
  Score score = left_out ? score_left_out(block, mu, form, xa) : score_test(block, mu, form, xa);
  const double rows = left_out ? samples.total : real(samples.X_test.rows());
  score.bias2 /= rows * real(samples.targets);
  score.potential /= rows;
  score.gain2 /= rows;
  return score;
}

}  // namespace rffcast
