// The route of an estimate through real models: as many as each size needs, within a budget.
#pragma once

#include <map>
#include <set>

#include "calls/dataset.hpp"
#include "features/kernel.hpp"
#include "pilot/bounded.hpp"

namespace rffcast {

/// The test rows, or else those that can be left out.
inline Index judging_rows(const Samples& samples) {
  return samples.tested() ? samples.y_test.rows() : length(samples.merged.members);
}

/// For each size, the penalties whose errors have to be precise.
using Wanted = std::map<double, std::set<Index>>;

/// The errors at each penalty, for as many of the smallest sizes as `budget` flops afford. `left_out` is as in
/// trial_flops().
std::map<double, std::vector<BoundedError>> errors_of_real_models(const Dataset& dataset, const Kernel& kernel,
                                                                  double left_out, const Wanted& wanted,
                                                                  const Penalties& penalties,
                                                                  const EstimateOptions& options, double budget);

}  // namespace rffcast
