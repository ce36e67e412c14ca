// A fitted model on new rows, with its arrays where they are.
#pragma once

#include "features/evaluator.hpp"

namespace rffcast {

/// As FeatureMap::transform.
Matrix transform(const MapView& map, const Rows& X, int threads = 0);

/// As Model::predict.
Matrix predict(const MapView& map, const MatrixView& coef, const ConstView& intercept, const Rows& X,
               const Progress& progress, int threads = 0);

}  // namespace rffcast
