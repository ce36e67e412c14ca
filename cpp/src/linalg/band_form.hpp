// A = U B Uᵀ, where B has kBand diagonals on each side of the main one.
//
// A tridiagonal B would take a pass over the matrix for each column, and memory would set the pace. A band takes one
// pass for kBand columns, so arithmetic does, on any number of cores.
#pragma once

#include <vector>

#include "linalg/strip.hpp"

namespace rffcast {

class BandForm {
 public:
  BandForm() = default;

  /// Reads the lower triangle of A.
  explicit BandForm(Dense A);

  /// X = X U, or X Uᵀ if `back`.
  void rotate(Strip& X, bool back) const;

  Dense band;  ///< (kBand + 1) × m: band(k, j) is B(j + k, j), and zero outside B

 private:
  using Square = Eigen::Matrix<double, kBand, kBand>;

  /// kBand reflectors, whose product I − V C Vᵀ acts on the last Vt.cols() entries of a vector.
  struct Panel {
    /// Makes these kBand columns upper triangular.
    explicit Panel(View columns);

    Dense Vt;
    Square C;
  };

  std::vector<Panel> panels_;
};

}  // namespace rffcast
