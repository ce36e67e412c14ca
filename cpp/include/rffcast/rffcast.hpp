// Everything that rffcast offers to C++ programs.
#pragma once

#include "rffcast/model.hpp"
#include "rffcast/options.hpp"
#include "rffcast/problem.hpp"
#include "rffcast/results.hpp"
#include "rffcast/rows.hpp"
#include "rffcast/storage.hpp"
#include "rffcast/types.hpp"
#include "rffcast/version.hpp"
