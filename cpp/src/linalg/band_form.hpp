// A = U B Uᵀ, where B has kBand diagonals on each side of the main one.
//
// A tridiagonal B would take a pass over the matrix for each column, and memory would set the pace. A band takes one
// pass for kBand columns, so arithmetic does, on any number of cores.
#pragma once

#include <utility>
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

  /// The memory of A, for another matrix. It ends this form's use.
  [[nodiscard]] Dense release() { return std::move(A_); }

  Dense band;  ///< (kBand + 1) × m: band(k, j) is B(j + k, j), and zero outside B

 private:
  using Square = Eigen::Matrix<double, kBand, kBand>;

  /// Makes the columns of the next panel upper triangular under the band, and leaves its Vt in their place.
  void add_panel();

  /// The product I − V C Vᵀ of a panel's kBand reflectors acts on the last Vt.cols() entries of a vector.
  [[nodiscard]] Eigen::Map<const Dense> Vt(Index panel) const {
    return {&A_(0, panel * kBand), kBand, A_.rows() - (panel + 1) * kBand};
  }

  Dense A_;
  std::vector<Square> C_;
};

}  // namespace rffcast
