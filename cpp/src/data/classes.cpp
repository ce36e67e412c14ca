#include "data/classes.hpp"

#include <set>

#include "base/require.hpp"

namespace rffcast {

std::vector<double> class_labels(const MatrixView& y) {
  require(y.cols() == 1, "y has ", y.cols(), " columns, but a classification needs one column of labels");
  const std::set<double> labels(y.col(0).begin(), y.col(0).end());
  require(labels.size() > 1, "y has only one class, but a classification needs at least 2");
  return {labels.begin(), labels.end()};
}

Indices classes_of(const MatrixView& y, const std::vector<double>& labels) {
  Indices classes(y.rows());
  for (Index j = 0; j < y.rows(); ++j) {
    const auto found = std::lower_bound(labels.begin(), labels.end(), y(j, 0));
    classes[j] = found != labels.end() && *found == y(j, 0) ? found - labels.begin() : -1;
  }
  return classes;
}

Dense class_targets(const Indices& of_rows, Index classes) {
  const Index rows = length(of_rows);
  require_memory(3 * real(rows) * real(classes), text("a column for each of ", classes, " classes on ", rows, " rows"),
                 "merge the rare classes, or regress if y is a quantity");
  Dense targets = Dense::Constant(rows, classes, -1);
  for (Index j = 0; j < rows; ++j) {
    if (of_rows[j] >= 0) targets(j, of_rows[j]) = 1;
  }
  if (classes == 2) return (targets.col(1) - targets.col(0)) / 2;
  return targets;
}

}  // namespace rffcast
