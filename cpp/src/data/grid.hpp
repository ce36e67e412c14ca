// The two axes of a call, checked and spelled out in both unit systems.
#pragma once

#include "rffcast/results.hpp"

namespace rffcast {

/// n is the number of rows as given. `fields` is how many numbers the caller will keep for each point.
Grid make_grid(const Sizes& sizes, const Penalties& penalties, Index n, double fields);

}  // namespace rffcast
