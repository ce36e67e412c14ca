// Ridge regression on many rows: the Gram matrix of a sketch, and then a few passes over the rows to repair the answer.
#pragma once

#include <optional>

#include "features/evaluator.hpp"
#include "models/design.hpp"
#include "models/ridge_path.hpp"

namespace rffcast {

/// Its solver is that of the sketch. Nothing where the exact solution costs less, or where rounding forbids this one.
std::optional<RidgePath> solve_by_sketch(const Samples& samples, const MapView& map, const Design& design,
                                         double penalty);

}  // namespace rffcast
