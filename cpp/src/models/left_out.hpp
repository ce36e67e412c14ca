// What a fitted model would have predicted for some of its training rows, had it not seen them.
#pragma once

#include "models/design.hpp"
#include "models/ridge_path.hpp"

namespace rffcast {

/// All the rows that the model was fitted to, of which the Samples may be only some.
struct Population {
  double total;        ///< their weight, in the units of the Samples
  double weight_unit;  ///< the Samples' unit of weight in that of the solver
  Column y_offset;
};

/// For these given rows, of positive weight, and a path of one penalty: rows × targets. Equal rows of X go together if
/// they agree in y, as copies; else they are repeated measurements, and go one by one.
Dense left_out_predictions(const Samples& samples, const Population& all, const Design& design, const RidgePath& path,
                           const Indices& rows);

}  // namespace rffcast
