// A few band reductions for a whole grid. It keeps their tables for later calls.
#pragma once

#include <memory>

#include "engines/dense_kernels.hpp"
#include "engines/engine.hpp"

namespace rffcast {

std::unique_ptr<Engine> make_spectral_engine(KernelCache& cache);

}  // namespace rffcast
