// Really trained models on a grid.
#pragma once

#include "data/samples.hpp"
#include "rffcast/results.hpp"

namespace rffcast {

Simulation simulate(const Samples& samples, const Sizes& sizes, const Penalties& penalties,
                    const SimulateOptions& options);

}  // namespace rffcast
