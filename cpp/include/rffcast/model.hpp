// One really trained model.
#pragma once

#include "rffcast/options.hpp"
#include "rffcast/rows.hpp"

namespace rffcast {

/// With θ_j = frequencies.row(j) · (x − center) + phases(j), the D = n_components features are √(2/D) times
/// cos θ_0, sin θ_0, cos θ_1, … for cos_sin. Otherwise feature j is √(2/D) times cos θ_j (random_phase),
/// max(θ_j, 0) (relu), sign θ_j/√2 (sign) or erf θ_j/√2 (erf).
struct RFFCAST_API FeatureMap {
  Features features = Features::cos_sin;
  Index n_components = 0;
  Matrix frequencies;
  Vector phases, center;

  /// rows of X × n_components
  [[nodiscard]] Matrix transform(const Rows& X, int threads = 0) const;
};

struct RFFCAST_API Model {
  FeatureMap map;
  Matrix coef;  ///< targets × n_components
  Vector intercept;

  /// rows of X × targets
  [[nodiscard]] Matrix predict(const Rows& X, const Progress& progress = {}, int threads = 0) const;
};

/// Minimises Σ s_i ‖y_i − prediction_i‖² + alpha ‖coef‖²; at alpha = 0, with the least ‖coef‖.
RFFCAST_API Model fit(const Rows& X, const MatrixView& y, const ModelOptions& model = {},
                      const FitOptions& options = {});

}  // namespace rffcast
