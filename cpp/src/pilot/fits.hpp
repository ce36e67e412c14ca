// Real fits on a pilot's rows: one of all its features, and ever more of ever smaller blocks of them. The blocks are
// independent draws, and their Gram matrices lie on the diagonal of the first.
#pragma once

#include <vector>

#include "features/kernel.hpp"
#include "pilot/rows.hpp"
#include "theory/scaling_law.hpp"

namespace rffcast {

/// The fits of one size.
struct Level {
  Index D, draws;
  Measured mse = {}, rate = {};  ///< the error rate is empty for a regression
  Column spread = {};            ///< the standard deviation of log mse between the draws; NaN for one
};

/// Its alphas are in the units of the trace, where a row with its copies has weight one.
struct Pilot {
  double count;   ///< of such rows
  double judges;  ///< the rows that gave the errors
  RidgeTrace trace;
  Column alphas;              ///< rising
  std::vector<Level> levels;  ///< each half the size of the one before
};

/// The levels go from D down to `smallest`, and are at least three where D allows.
Pilot fit_pilot(const PilotRows& rows, const Kernel& kernel, Index D, Index smallest, std::uint64_t seed);

}  // namespace rffcast
