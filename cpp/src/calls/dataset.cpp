#include "calls/dataset.hpp"

#include "base/require.hpp"

namespace rffcast {

Dataset::Dataset(const Rows& X, const MatrixView& y, const Rows& X_test, const MatrixView& y_test,
                 const ModelOptions& model)
    : X(copy_rows(X, consecutive(X.rows()))),
      X_test(copy_rows(X_test, consecutive(X_test.rows()))),
      y(y),
      y_test(y_test),
      samples(this->X, y, this->X_test, y_test, model.sample_weight, model.fit_intercept, model.task),
      named_(model.groups.empty() ? nullptr : std::make_shared<const Partition>(named_groups(samples, model.groups))) {}

std::shared_ptr<const Folds> Dataset::folds(std::optional<bool> loo) const {
  const bool defined = !samples.intercept || samples.merged.members.size() > 1;
  require(defined || !loo.value_or(false), "loo is on, but with an intercept it needs at least 2 rows and X has 1");
  if (!loo.value_or(defined && !samples.tested())) return nullptr;
  return folds_.get([&] { return Folds(samples, named_ ? *named_ : named_groups(samples, {})); });
}

std::shared_ptr<const Partition> Dataset::fresh_groups() const {
  return named_ ? named_ : copies_.get([&] { return copy_groups(samples, !samples.tested()); });
}

std::shared_ptr<const Folds> Dataset::fresh_folds() const {
  if (samples.tested()) return nullptr;
  if (named_ || fresh_groups()->sets() == length(samples.merged.members)) return folds(true);
  return folds_of_copies_.get([&] { return Folds(samples, *fresh_groups()); });
}

}  // namespace rffcast
