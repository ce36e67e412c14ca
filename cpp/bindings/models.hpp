// Fitting, predicting, and the sums of partial_fit and of Dask.
#pragma once

#include <pybind11/pybind11.h>

namespace rffcast {

void bind_models(pybind11::module_& module);

}  // namespace rffcast
