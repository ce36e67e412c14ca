// Many fresh test rows as their Gram matrices. They enter the mean squared error only through XᵀX, Xᵀŷ and ‖ŷ‖², with
// X = w_cos K_cos + w_sin K_sin, so at any r there are m rows that stand for them all.
#pragma once

#include <optional>
#include <vector>

#include "engines/dense_kernels.hpp"

namespace rffcast {

/// All but `rounding` are sums over the test rows.
struct CompressedRows {
  Dense rows;       ///< m × m, with the Gram matrix XᵀX + jitter I
  Dense yX;         ///< targets × m
  double y2;        ///< ‖ŷ‖²
  double prior;     ///< w·K(x̂, x̂)
  double jitter;    ///< it lets a singular XᵀX be factored
  double rounding;  ///< the typical error of an entry of XᵀX
};

class TestGram {
 public:
  TestGram(const DenseKernels& kernels, const std::vector<Block>& fresh);

  /// Whether that many fresh rows are quicker compressed than rotated for each slice.
  static bool pays(double rows, double m) { return m > 0 && rows > 2 * m; }

  [[nodiscard]] std::optional<CompressedRows> compress(const Weights& weights) const;

 private:
  std::vector<Dense> grams_;  // lower triangles: of K_cos, and with two kernels of K_sin and of their sum
  std::vector<Dense> yK_;     // for each kernel
  Pair prior_ = Pair::Zero();
  double y2_ = 0;
};

}  // namespace rffcast
