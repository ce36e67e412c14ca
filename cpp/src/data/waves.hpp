// Cosines and sines of many angles.
#pragma once

#include "rffcast/types.hpp"

namespace rffcast {

/// cos and sin of angles[i] + phase. `sin` may be null, and either output may be `angles`.
void waves(const double* angles, Index count, double phase, double* cos, double* sin);

}  // namespace rffcast
