// The errors of trained models: one value for each penalty of a path, NaN where rounding decides the model.
#pragma once

#include "data/folds.hpp"
#include "models/design.hpp"
#include "models/ridge_path.hpp"

namespace rffcast {

/// On rows that the models have not seen.
struct FreshErrors {
  Column mse, rate;  ///< the error rate is empty for a regression
};

struct TrainingErrors {
  Column train;
  FreshErrors loo;  ///< zero unless there are folds
};

/// Unless it is null, `by_group` (groups × penalties) receives Σ s · the squared left-out error, averaged over targets.
TrainingErrors training_errors(const Samples& samples, const Design& design, const RidgePath& path, const Folds* folds,
                               Dense* by_group = nullptr);

/// Test rows × penalties.
struct RowLosses {
  Dense squares;  ///< averaged over the targets
  Dense misses;   ///< 1 for a wrong class; no columns for a regression
};

FreshErrors test_errors(const Samples& samples, const Design& test, const RidgePath& path, RowLosses* by_row = nullptr);

}  // namespace rffcast
