// A copy of the data, with all that does not depend on the kernel. Problems that differ in their kernel share it.
#pragma once

#include "base/shared.hpp"
#include "data/folds.hpp"

namespace rffcast {

class Dataset {
 public:
  /// X_test and y_test are empty when there is no test set.
  Dataset(const Rows& X, const MatrixView& y, const Rows& X_test, const MatrixView& y_test, const ModelOptions& model);

  /// The caller's groups, or else single rows; null unless the leave-one-out error is to be given.
  [[nodiscard]] std::shared_ptr<const Folds> folds(std::optional<bool> loo) const;

  /// What to leave out together for an error on fresh rows: the caller's groups, or else copies and near-copies.
  [[nodiscard]] std::shared_ptr<const Partition> fresh_groups() const;
  [[nodiscard]] std::shared_ptr<const Folds> fresh_folds() const;

  const Rows X, X_test;
  const Matrix y, y_test;
  const Samples samples;

 private:
  const std::shared_ptr<const Partition> named_;
  mutable Shared<Partition> copies_;
  mutable Shared<Folds> folds_, folds_of_copies_;
};

}  // namespace rffcast
