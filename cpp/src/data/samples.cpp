#include "data/samples.hpp"

#include "base/parallel.hpp"
#include "base/require.hpp"
#include "data/classes.hpp"
#include "data/equal_rows.hpp"
#include "linalg/blocked.hpp"
#include "rffcast/problem.hpp"

namespace rffcast {
namespace {

Samples::Rows view(const MatrixView& X) {
  return {X.data(), X.rows(), X.cols(), Eigen::OuterStride<>(X.outerStride())};
}

Column checked_weights(const std::optional<Vector>& sample_weight, Index n) {
  if (!sample_weight) return Column::Ones(n);
  const Vector& s = *sample_weight;
  require(s.size() == n, "sample_weight has ", s.size(), " entries, but must have one for each of the ", n,
          " rows of X");
  for (Index j = 0; j < n; ++j) {
    require(s(j) >= 0 && s(j) <= kLargestValue, "sample_weight is ", s(j), " in row ", j,
            ", but must be finite and not negative");
  }
  require(s.sum() > 0, "sample_weight is zero in every row, but at least one weight must be positive");
  return s;
}

/// The weighted mean of some rows, exact in any column where they all agree.
template <class Rows>
Column mean_row(const Rows& rows, const Indices& which, const Column& weights) {
  const Eigen::RowVectorXd origin = rows.row(which[0]);
  const Dense sum = sum_over(cache_spans(length(which), rows.cols()), [&](Span span) -> Dense {
    Eigen::RowVectorXd part = Eigen::RowVectorXd::Zero(rows.cols());
    for (Index i = span.start; i < span.end(); ++i) part += weights(i) * (rows.row(which[i]) - origin);
    return part;
  });
  return (origin + sum / weights.sum()).transpose();
}

}  // namespace

Samples::Samples(const MatrixView& given_X, const MatrixView& given_y, const MatrixView& given_X_test,
                 const MatrixView& given_y_test, const std::optional<Vector>& sample_weight, bool fit_intercept,
                 Task task)
    : X(view(given_X)),
      X_test(view(given_X_test)),
      intercept(fit_intercept),
      n(given_X.rows()),
      targets(given_y.cols()) {
  x_bound_ = require_values(given_X, "X");
  require_values(given_y, "y");
  require_same_rows(given_y, "y", given_X, "X");
  if (tested()) {
    require_columns(given_X_test, "X_test", X.cols(), "X");
    x_bound_ = std::max(x_bound_, require_values(given_X_test, "X_test"));
    require_values(given_y_test, "y_test");
    require_same_rows(given_y_test, "y_test", given_X_test, "X_test");
    require_columns(given_y_test, "y_test", targets, "y");
  }
  s = checked_weights(sample_weight, n);
  const EqualRows equal(X, s);
  merge(equal.first);
  for (Index j = 0; j < X_test.rows(); ++j) {
    const Index twin = equal.find(X_test.row(j).data());
    test_twin.push_back(twin < 0 ? -1 : merged.set_of[twin]);
  }
  mean = mean_row(X, first, S);
  if (task == Task::classification) {
    code_classes(given_y, given_y_test);
  } else {
    y = given_y;
    y_test = given_y_test;
  }
  y_offset.setZero(targets);
  average();
}

Samples::Samples(const Samples& all, const Indices& rows, const MatrixView& other_X_test, const ConstView& other_y_test,
                 Indices other_test_class)
    : X(all.X),
      X_test(view(other_X_test)),
      intercept(all.intercept),
      n(all.n),
      targets(all.targets),
      weight_unit(all.weight_unit),
      s(Column::Zero(n)),
      mean(all.mean),
      y_offset(all.y_offset),
      y(all.y),
      y_test(other_y_test),
      classes(all.classes),
      y_class(all.y_class),
      test_class(std::move(other_test_class)),
      x_bound_(all.x_bound_) {
  Indices identity(n, -1);
  for (const Index j : rows) {
    s(j) = all.s(j);
    identity[j] = all.merged.set_of[j];
  }
  merge(identity);
  average();
}

void Samples::require_scalable(double scale) const {
  if (x_bound_ * scale <= kLargestValue) return;
  require_values(X, "X", scale);
  if (tested()) require_values(X_test, "X_test", scale);
}

void Samples::merge(const Indices& identity) {
  merged = Partition(identity);
  const double unit = s.sum() / real(length(merged.members));
  weight_unit *= unit;
  s /= unit;
  total = s.sum();
  distinct = merged.sets();
  first.resize(distinct);
  S.setZero(distinct);
  for (Index i = 0; i < distinct; ++i) first[i] = merged.items(i)[0];
  for (const Index j : merged.members) S(merged.set_of[j]) += s(j);
  root_S = S.cwiseSqrt();
  m = distinct - (intercept ? 1 : 0);
  basis = Basis(root_S, intercept);
}

void Samples::code_classes(const MatrixView& labels, const MatrixView& test_labels) {
  const std::vector<double> known = class_labels(labels);
  classes = length(known);
  y_class = classes_of(labels, known);
  test_class = classes_of(test_labels, known);
  y = class_targets(y_class, classes);
  y_test = class_targets(test_class, classes);
  targets = y.cols();
}

void Samples::average() {
  if (intercept) {
    const Column shift = mean_row(y, merged.members, s(merged.members));
    y_offset += shift;
    y.rowwise() -= shift.transpose();
    if (tested()) y_test.rowwise() -= shift.transpose();
  }
  y_merged = y(first, Eigen::seqN(0, targets));
  for (const Index j : merged.members) {
    const Index i = merged.set_of[j];
    if (j != first[i]) y_merged.row(i) += s(j) / S(i) * (y.row(j) - y.row(first[i]));
  }
  for (const Index j : merged.members) {
    spread += s(j) * (y.row(j) - y_merged.row(merged.set_of[j])).squaredNorm();
    y_power += s(j) * y.row(j).squaredNorm();
  }
  spread /= total * real(targets);
  y_power /= total * real(targets);
}

Dense centred_columns(const Samples::Rows& rows, const Indices& which, const ConstView& center) {
  Dense result = allocate(rows.cols(), length(which));
  parallel_for(cache_spans(length(which), rows.cols()), [&](Span span) {
    for (Index i = span.start; i < span.end(); ++i) result.col(i) = rows.row(which[i]).transpose() - center.col(0);
  });
  return result;
}

double scale_gamma(const MatrixView& X, const std::optional<Vector>& sample_weight) {
  require_values(X, "X");
  const Column s = checked_weights(sample_weight, X.rows());
  Index heaviest = 0;
  s.maxCoeff(&heaviest);
  const auto shifted = X.array() - X(heaviest, 0);  // so that equal entries have no variance at all
  const double mean = s.dot(shifted.rowwise().mean().matrix()) / s.sum();
  const double variance = s.dot((shifted - mean).square().rowwise().mean().matrix()) / s.sum();
  return variance > 0 ? 1 / (real(X.cols()) * variance) : 1;
}

}  // namespace rffcast
