#include "data/samples.hpp"

#include "base/parallel.hpp"
#include "base/require.hpp"
#include "data/classes.hpp"
#include "data/equal_rows.hpp"
#include "linalg/blocked.hpp"
#include "rffcast/problem.hpp"

namespace rffcast {
namespace {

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

}  // namespace

Samples::Samples(const Rows& given_X, const MatrixView& given_y, const Rows& given_X_test,
                 const MatrixView& given_y_test, const std::optional<Vector>& sample_weight, bool fit_intercept,
                 Task task)
    : X(given_X), X_test(given_X_test), intercept(fit_intercept), n(given_X.rows()), targets(given_y.cols()) {
  x_bound = require_values(given_X, "X");
  require_values(given_y, "y");
  require_same_rows(given_y, "y", given_X, "X");
  if (tested()) {
    require_columns(given_X_test, "X_test", X.cols(), "X");
    x_bound = std::max(x_bound, require_values(given_X_test, "X_test"));
    require_values(given_y_test, "y_test");
    require_same_rows(given_y_test, "y_test", given_X_test, "X_test");
    require_columns(given_y_test, "y_test", targets, "y");
  }
  s = checked_weights(sample_weight, n);
  const EqualRows equal(X, s);
  merge(equal.first);
  test_twin.resize(X_test.rows());
  parallel_for(row_spans(X_test, X_test.rows()), [&](Span span) {
    for (Index j = span.start; j < span.end(); ++j) {
      const Index twin = equal.find(X_test, j);
      test_twin[j] = twin < 0 ? -1 : merged.set_of[twin];
    }
  });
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

Samples::Samples(const Samples& all, const Indices& rows, Rows other_X_test, const ConstView& other_y_test,
                 Indices other_test_class)
    : X(all.X),
      X_test(std::move(other_X_test)),
      x_bound(all.x_bound),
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
      test_class(std::move(other_test_class)) {
  Indices identity(n, -1);
  for (const Index j : rows) {
    s(j) = all.s(j);
    identity[j] = all.merged.set_of[j];
  }
  merge(identity);
  average();
}

void Samples::require_scalable(double scale) const {
  if (x_bound * scale <= kLargestValue) return;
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

std::pair<Column, Column> column_moments(const Rows& X, const std::optional<Vector>& sample_weight) {
  require_values(X, "X");
  const Column s = checked_weights(sample_weight, X.rows());
  Indices rows;
  for (Index j = 0; j < X.rows(); ++j) {
    if (s(j) > 0) rows.push_back(j);
  }
  const Column weights = s(rows), mean = mean_row(X, rows, weights);
  return {mean, column_variances(X, rows, weights, mean)};
}

double scale_gamma(const Rows& X, const std::optional<Vector>& sample_weight) {
  const Call call;
  const auto [means, variances] = column_moments(X, sample_weight);
  const Eigen::ArrayXd apart = means.array() - means(0);  // so that equal entries have no variance at all
  const double sum = variances.sum() + (apart - apart.mean()).square().sum();
  return sum > 0 ? 1 / sum : 1;
}

}  // namespace rffcast
