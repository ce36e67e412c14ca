// An unpenalised intercept removes the direction √S of the weighted constant from every vector over the training
// rows. Working in a basis of what is left leaves an ordinary problem of order m = rows − 1, with no intercept.
#pragma once

#include "base/dense.hpp"

namespace rffcast {

/// The basis is a Householder reflection H without its last column; with no intercept it is the identity.
class Basis {
 public:
  Basis() = default;
  Basis(const Column& root_weights, bool intercept);

  /// X H, from vectors over the rows to vectors of length m.
  [[nodiscard]] Dense project(Dense X) const;

  /// X Hᵀ
  [[nodiscard]] Dense expand(const ConstView& X) const;

  /// These rows of H.
  [[nodiscard]] Dense rows(const Indices& which) const;

  /// Puts Hᵀ K H in the top left corner of K. Reads and writes lower triangles.
  void project_both_sides(Dense& K) const;

 private:
  void reflect(Dense& X) const;

  Index count_ = 0;
  Column v_;  // H = I − v vᵀ; empty with no intercept
};

}  // namespace rffcast
