// The errors of trained models: one value for each penalty of a path, NaN where rounding decides the model.
#pragma once

#include "models/ridge.hpp"

namespace rffcast {

struct TrainingErrors {
  Column train, loo;  ///< loo is zero unless asked for
};

TrainingErrors training_errors(const Samples& samples, const Design& design, const RidgePath& path, bool loo);

Column test_errors(const Samples& samples, const Design& test, const RidgePath& path);

}  // namespace rffcast
