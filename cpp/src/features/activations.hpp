// Activations of wᵀx + b with a Gaussian b: the units of a network whose hidden layer stays as it was drawn.
#pragma once

#include "features/family.hpp"

namespace rffcast {

/// max(θ, 0), with the arc-cosine kernel of degree one (Cho and Saul, 2009).
const Family& relu_family();

/// sign θ/√2, with the arcsine of the correlation of θ and θ′.
const Family& sign_family();

/// erf θ/√2, with the arcsine kernel (Williams, 1997).
const Family& erf_family();

}  // namespace rffcast
