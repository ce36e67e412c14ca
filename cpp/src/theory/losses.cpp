#include "theory/losses.hpp"

#include "linalg/blas.hpp"
#include "theory/outcome.hpp"

namespace rffcast {
namespace {

/// Case `at` is this part, with this residual and the potential of weight · residual².
template <class Residual>
void record(const Samples& samples, const Folds& folds, Index part, const Residual& residual, double potential,
            Index at, Cases& cases) {
  const Folds::Part& own = folds.parts[part];
  cases.mean.col(at) = (samples.y_merged.row(own.row) + folds.deviation.row(part) - residual).transpose();
  cases.potential(at) = potential / own.weight;
}

Score score_left_out(const Samples& samples, const Block& block, double mu, const ConstView& form, const ConstView& xa,
                     Cases& cases) {
  const Folds& folds = *block.folds;
  Score score{0, 0, Column::Zero(xa.rows())};
  const Column a2 = row_dots(xa, xa);
  const Index first = folds.lone({block.rows.front(), 1}).start;
  for (Index at = 0; at < xa.rows(); ++at) {
    const double Q = form(at, 0), root = samples.root_S(block.rows[at]);
    const Span lone = folds.lone({block.rows[at], 1});
    if (const Folds::Part& part = folds.parts[lone.start]; part.others == 0 && cases.row.empty()) {
      score.gain2(at) = square(1 / Q);  // the usual case of what follows
      score.bias2 += a2(at) * score.gain2(at) + part.spread;
      score.potential += 1 / Q;
      continue;
    }
    for (Index index = lone.start; index < lone.end(); ++index) {
      const Folds::Part& part = folds.parts[index];
      const auto [own, gain] = folds.leave_out(index, mu, Q);
      const auto residual = own * folds.deviation.row(index) + gain * xa.row(at);
      // Two antiderivatives of −weight gain² in Q_ii; each is used where it does not cancel.
      const double potential = gain * (part.others < 0.5 ? root : -part.weight * mu * Q / (part.others * root));
      score.bias2 += folds.loss(index, residual);
      score.gain2(at) += part.weight * square(gain);
      score.potential += potential;
      if (cases.row.empty()) continue;
      record(samples, folds, index, residual, potential, index - first, cases);
      cases.gain2(index - first) = square(gain);
      cases.row[index - first] = at;
    }
  }
  return score;
}

Score score_test(const Samples& samples, const Block& block, double mu, const ConstView& form, const ConstView& xa,
                 Cases& cases) {
  Score score{0, 0, Column::Ones(xa.rows())};
  const bool seen = block.kind == Block::Kind::seen;
  Dense twins(seen ? xa.rows() : 0, xa.cols());
  for (Index at = 0; at < twins.rows(); ++at) {
    const Index i = samples.test_twin[block.rows[at]];
    twins.row(at) = samples.y_merged.row(i) - mu / samples.root_S(i) * xa.row(at);
    score.gain2(at) = square(mu) / samples.S(i);
  }
  const ConstView& mean = seen ? ConstView(twins) : xa;
  if (block.rows.back() - block.rows.front() + 1 == mean.rows()) {  // then no row has to be looked up
    score.bias2 = (mean - samples.y_test.middleRows(block.rows.front(), mean.rows())).squaredNorm();
  } else {
    score.bias2 = (mean - samples.y_test(block.rows, Eigen::seqN(0, samples.targets))).squaredNorm();
  }
  score.potential = -score.gain2.dot(form.col(0));
  if (cases.row.empty()) return score;
  cases.mean = mean.transpose();
  cases.potential = -score.gain2.cwiseProduct(form.col(0));
  cases.gain2 = score.gain2;
  std::iota(cases.row.begin(), cases.row.end(), 0);
  return score;
}

/// From sums to shares of the means over all rows of the block's kind.
Score averaged(Score sums, const Samples& samples, const Block& block) {
  const double rows = block.folds != nullptr ? samples.total : real(samples.X_test.rows());
  sums.bias2 /= rows * real(samples.targets);
  sums.potential /= rows;
  sums.gain2 /= rows;
  return sums;
}

}  // namespace

Score score(const Samples& samples, const Block& block, double mu, const ConstView& form, const ConstView& xa,
            Cases& cases) {
  const auto sums = block.folds != nullptr ? score_left_out : score_test;
  return averaged(sums(samples, block, mu, form, xa, cases), samples, block);
}

Score score_bundles(const Samples& samples, const Block& block, double mu, const ConstView& xa, Dense& whitened,
                    bool mix, Cases& cases) {
  const Folds& folds = *block.folds;
  Score score{0, 0, Column::Ones(xa.rows())};
  for (const Span bundle : block.bundles) {
    const Index at = bundle.start - block.bundles.front().start;
    auto rows = whitened.middleRows(at, bundle.size);
    const BundleLeftOut out =
        folds.leave_out(bundle, mu, blas::product(rows, Op::N, rows, Op::T), xa.middleRows(at, bundle.size));
    for (Index i = 0; i < bundle.size; ++i) {
      const Folds::Part& part = folds.parts[bundle.start + i];
      score.bias2 += folds.loss(bundle.start + i, out.residuals.row(i));
      const double potential = out.gain(i, i) * std::sqrt(samples.S(part.row) / part.weight);
      score.potential += potential;
      if (cases.row.empty()) continue;
      record(samples, folds, bundle.start + i, out.residuals.row(i), potential, at + i, cases);
      cases.gain2(at + i) = 1 / part.weight;
      cases.row[at + i] = at + i;
    }
    if (mix) rows = blas::product(out.gain, Op::N, rows, Op::N);
  }
  return averaged(score, samples, block);
}

void add_block(const Block& block, const RowMoments& rows, Moments& moments) {
  Holdout& sum = block.folds != nullptr ? moments.loo : moments.test;
  sum.bias2 += rows.score.bias2;
  sum.theta += (rows.theta.transpose() * rows.score.gain2).array();
  sum.Z2 += rows.score.gain2.dot(rows.Z2);
}

void predict_block(const Samples& samples, const Block& block, const RowMoments& rows, const ConstView& c,
                   Pointwise& out) {
  for (Index at = 0; at < length(block.rows); ++at) {
    out.mean.row(block.rows[at]) = (rows.cases.mean.col(at) + samples.y_offset).transpose();
    for (Index t = 0; t < c.rows(); ++t)
      out.variance(block.rows[at], t) = variance(c.row(t).transpose(), rows.theta_of(at));
  }
}

}  // namespace rffcast
