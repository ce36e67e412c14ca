// The data as the solvers see them: checked, with repeated rows merged, weights of mean one and centred targets.
#pragma once

#include <optional>

#include "base/dense.hpp"
#include "data/basis.hpp"
#include "data/partition.hpp"
#include "data/rows.hpp"
#include "rffcast/options.hpp"

namespace rffcast {

/// "Given" rows are the caller's; "distinct" rows are the merged ones of positive weight. It views X, which must
/// outlive it. Nothing here depends on the kernel.
struct Samples {
  /// X_test and y_test are empty when there is no test set.
  Samples(const Rows& X, const MatrixView& y, const Rows& X_test, const MatrixView& y_test,
          const std::optional<Vector>& sample_weight, bool fit_intercept, Task task = Task::regression);

  /// For real models: `all` with no weight outside these given rows, and with another test set.
  Samples(const Samples& all, const Indices& rows, Rows X_test, const ConstView& y_test, Indices test_class);

  /// Throws unless X and X_test stay finite when they are multiplied by `scale`.
  void require_scalable(double scale) const;

  [[nodiscard]] bool tested() const { return X_test.rows() > 0; }

  /// √S y in the basis: targets × m.
  [[nodiscard]] Dense projected_y() const { return basis.project(y_merged.transpose() * root_S.asDiagonal()); }

  Rows X, X_test;
  double x_bound = 0;  ///< on the size of their values
  bool intercept;
  Index n, targets, distinct = 0;
  Index m = 0;  ///< the order of the problem: distinct rows, less one with an intercept

  Partition merged;   ///< the given rows by distinct row; those of no weight are in none
  Indices first;      ///< for each distinct row, a given row
  Indices test_twin;  ///< for each test row, the distinct row that equals it, or −1

  double weight_unit = 1;  ///< the caller's weights are s times this
  double total = 0;        ///< Σs
  Column s, S, root_S;     ///< weights of the given and of the distinct rows

  Column mean;  ///< of X, weighted
  Column y_offset;
  Dense y, y_merged, y_test;  ///< less y_offset: given, distinct and test rows × targets
  double spread = 0;          ///< the mean squared error that repeated rows leave to any model
  double y_power = 0;         ///< the weighted mean of y²
  Basis basis;

  Index classes = 0;            ///< 0 for a regression
  Indices y_class, test_class;  ///< of the given and the test rows; −1 for a label that y lacks, which is always wrong

 private:
  /// From s, and for each given row of positive weight a number that it shares with its equals.
  void merge(const Indices& identity);

  /// From one column of labels.
  void code_classes(const MatrixView& labels, const MatrixView& test_labels);

  /// From y and y_test that are less y_offset so far.
  void average();
};

/// The weighted mean and variance of each column.
std::pair<Column, Column> column_moments(const Rows& X, const std::optional<Vector>& sample_weight);

}  // namespace rffcast
