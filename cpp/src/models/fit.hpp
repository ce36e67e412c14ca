// One model, from rows that are all at hand.
#pragma once

#include "base/dense.hpp"
#include "rffcast/model.hpp"

namespace rffcast {

struct Fitted {
  Model model;
  Dense left_out;  ///< for each row asked for, what the model would predict without it
};

void require_fit_options(const FitOptions& options);

/// As fit(). The rows must have positive weight.
Fitted fit_and_leave_out(const Rows& X, const MatrixView& y, const ModelOptions& model, const FitOptions& options,
                         const Indices& rows);

/// The features that fit() would draw for these rows.
FeatureMap draw_for(const Rows& X, const ModelOptions& model, Index n_components, std::uint64_t seed);

}  // namespace rffcast
