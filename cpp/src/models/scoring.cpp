#include "models/scoring.hpp"

#include "data/classes.hpp"
#include "linalg/blocked.hpp"

namespace rffcast {
namespace {

constexpr Index kBatch = 256;              // rows that one thread scores at a time
constexpr double kLeastRest = 1e4 * kEps;  // a smaller 1 − leverage is lost in the rounding of the leverage

/// The columns of a table of sums over rows, which has a row for each penalty.
enum Sum : std::uint8_t { kFresh, kMisses, kTrain, kSums };

std::vector<Span> batches(Index rows) { return split(rows, rows > 8 * kBatch ? 2 * kBatch : kBatch); }

/// scale · y − (Φ − scale · mean) β from Φβ on the same rows: rows × solutions.
Dense residuals(const Dense& fitted, const RidgePath& path, const Column& scale, const ConstView& y) {
  return scale.asDiagonal() * y.replicate(1, path.penalties.size()) + scale * (path.beta * path.mean).transpose() -
         fitted;
}

Column masked(Column errors, const RidgePath& path) {
  for (Index l = 0; l < errors.size(); ++l) errors(l) = path.determined[l] ? errors(l) : kNaN;
  return errors;
}

FreshErrors fresh_errors(const Samples& samples, const RidgePath& path, const Dense& means) {
  const Column rate = means.col(kMisses) + 0 * means.col(kFresh);  // NaN where the scores are
  return {masked(means.col(kFresh), path), samples.classes > 0 ? masked(rate, path) : Column()};
}

/// The residual of the training rows is μ a. The primal has it directly, and so works with μ = 1 and Q = I − H.
class TrainingRows {
 public:
  TrainingRows(const Samples& samples, const Design& design, const RidgePath& path, const Folds* folds, Dense* by_group)
      : samples_(samples), design_(design), path_(path), folds_(folds), by_group_(by_group), dual_(path.a.size() > 0) {}

  /// The Sums of these rows, and of their lone parts when left out.
  [[nodiscard]] Dense score(Span span) const {
    const Indices rows = consecutive(span.size, span.start);
    const Span lone = folds_ != nullptr ? folds_->lone(span) : Span{};
    Dense x = lone.size > 0 ? vectors(rows) : Dense(), Q;
    const Dense a = dual_ || lone.size > 0 ? solutions(rows, x)
                                           : residuals(design_.apply(path_.beta, span), path_, samples_.root_S(rows),
                                                       samples_.y_merged.middleRows(span.start, span.size));
    if (lone.size > 0) Q = path_.solver->forms(std::move(x));
    if (lone.size > 0 && !dual_) Q = (1 - Q.array()).colwise() - constant(rows).array().square();

    Dense sums = Dense::Zero(path_.penalties.size(), kSums);
    for (Index l = 0; l < sums.rows(); ++l) {
      const auto own_a = a.middleCols(l * samples_.targets, samples_.targets);
      sums(l, kTrain) = (mu(l) * own_a).squaredNorm() / real(samples_.targets);
      for (Index part = lone.start; part < lone.end(); ++part) {
        const Index i = folds_->parts[part].row - span.start;
        const auto [own, gain] = folds_->leave_out(part, mu(l), Q(i, l));
        const bool lost = !dual_ && Q(i, l) < kLeastRest && folds_->parts[part].others == 0;
        record(part, l, own * folds_->deviation.row(part) + gain * own_a.row(i), lost, sums);
      }
    }
    return sums;
  }

  /// The Sums of these bundles when left out.
  [[nodiscard]] Dense score(const std::vector<Span>& batch) const {
    const Indices rows = folds_->rows(batch);
    Dense x = vectors(rows);
    const Dense a = solutions(rows, x);
    const Column ones = constant(rows);
    Dense sums = Dense::Zero(path_.penalties.size(), kSums);
    path_.solver->whiten(std::move(x), [&](Index l, const Dense& whitened) {
      for (const Span bundle : batch) {
        const Index at = bundle.start - batch.front().start, k = bundle.size;
        Dense Q = Dense::Zero(k, k);
        if (!dual_) Q = Dense::Identity(k, k) - ones.segment(at, k) * ones.segment(at, k).transpose();
        blas::syrk(dual_ ? 1 : -1, whitened.middleRows(at, k), Op::N, 1, Q);
        const BundleLeftOut out =
            folds_->leave_out(bundle, mu(l), std::move(Q), a.block(at, l * samples_.targets, k, samples_.targets));
        const bool lost = !dual_ && out.gain.diagonal().maxCoeff() * kLeastRest > 1;
        for (Index i = 0; i < k; ++i) record(bundle.start + i, l, out.residuals.row(i), lost, sums);
      }
    });
    return sums;
  }

 private:
  [[nodiscard]] double mu(Index l) const { return dual_ ? path_.penalties(l) : 1; }

  /// The rows as the solver sees them: unit vectors in the dual, and centred features in the primal.
  [[nodiscard]] Dense vectors(const Indices& rows) const {
    if (dual_) return samples_.basis.rows(rows);
    Dense features = design_.gather(rows, path_.mean.size());
    const Column root = samples_.root_S(rows);
    features.noalias() -= root * path_.mean.transpose();
    return features;
  }

  /// a on these rows, whose vectors are x: rows × solutions.
  [[nodiscard]] Dense solutions(const Indices& rows, const Dense& x) const {
    if (dual_) return path_.a(Eigen::seqN(0, path_.a.rows()), rows).transpose();
    const Dense y = samples_.root_S(rows).asDiagonal() * samples_.y_merged(rows, Eigen::seqN(0, samples_.targets));
    return y.replicate(1, path_.penalties.size()) - blas::product(x, Op::N, path_.beta, Op::T);
  }

  /// The intercept's part of H is the outer product of this.
  [[nodiscard]] Column constant(const Indices& rows) const {
    return samples_.root_S(rows) * (samples_.intercept ? 1 / std::sqrt(samples_.total) : 0);
  }

  template <class Residual>
  void record(Index part, Index l, const Residual& residual, bool lost, Dense& sums) const {
    const double loss = lost ? kNaN : folds_->loss(part, residual) / real(samples_.targets);
    if (by_group_ != nullptr) (*by_group_)(folds_->parts[part].group, l) += loss;
    sums(l, kFresh) += loss;
    if (samples_.classes > 0)
      sums(l, kMisses) += folds_->misses(part, predicted_class(folds_->target(part) - residual));
  }

  const Samples& samples_;
  const Design& design_;
  const RidgePath& path_;
  const Folds* folds_;
  Dense* by_group_;
  bool dual_;
};

}  // namespace

TrainingErrors training_errors(const Samples& samples, const Design& design, const RidgePath& path, const Folds* folds,
                               Dense* by_group) {
  if (by_group != nullptr) by_group->setZero(folds->groups, path.penalties.size());
  const TrainingRows rows(samples, design, path, folds, by_group);
  Dense sums = sum_over(batches(design.rows()), [&](Span span) { return rows.score(span); });
  if (folds != nullptr && !folds->bundles.empty()) {
    const std::vector<std::vector<Span>> runs = folds->batches(kBatch / 2);
    sums += sum_over(split(length(runs), 1), [&](Span run) -> Dense { return rows.score(runs[run.start]); });
  }
  const Dense means = sums / samples.total;
  return {masked(means.col(kTrain).array() + samples.spread, path), fresh_errors(samples, path, means)};
}

FreshErrors test_errors(const Samples& samples, const Design& test, const RidgePath& path, RowLosses* by_row) {
  const Index targets = samples.targets, count = path.penalties.size(), rates = samples.classes > 0 ? count : 0;
  if (by_row != nullptr) *by_row = {Dense(test.rows(), count), Dense(test.rows(), rates)};
  const Dense sums = sum_over(batches(test.rows()), [&](Span rows) {
    const auto y = samples.y_test.middleRows(rows.start, rows.size);
    const Dense errors = residuals(test.apply(path.beta, rows), path, Column::Ones(rows.size), y);
    Dense squares = Dense::Zero(rows.size, count), misses(rows.size, rates);
    for (Index j = 0; j < errors.cols(); ++j) squares.col(j / targets) += errors.col(j).cwiseAbs2() / real(targets);
    for (Index l = 0; l < rates; ++l) {
      const Dense scores = (y - errors.middleCols(l * targets, targets)).rowwise() + samples.y_offset.transpose();
      for (Index i = 0; i < rows.size; ++i) {
        misses(i, l) = predicted_class(scores.row(i)) == samples.test_class[rows.start + i] ? 0 : 1;
      }
    }
    if (by_row != nullptr) {
      by_row->squares.middleRows(rows.start, rows.size) = squares;
      by_row->misses.middleRows(rows.start, rows.size) = misses;
    }
    Dense own = Dense::Zero(count, kSums);
    own.col(kFresh) = squares.colwise().sum();
    own.col(kMisses).head(rates) = misses.colwise().sum();
    return own;
  });
  return fresh_errors(samples, path, sums / real(test.rows()));
}

}  // namespace rffcast
