// A = U B Uᵀ with B a narrow band. After it, each shift A + μI costs O(m) for each vector. Vectors are rows here.
#pragma once

#include <utility>

#include "linalg/band_form.hpp"

namespace rffcast {

/// B + μI = L D Lᵀ for several μ, with L a unit lower band.
class ShiftedBand {
 public:
  ShiftedBand() = default;
  ShiftedBand(const Dense& band, const Column& shifts);

  [[nodiscard]] Index count() const { return factors_.cols(); }

  /// x (B + μ)⁻¹ xᵀ for each row x and each shift: rows × shifts.
  [[nodiscard]] Dense forms(const ConstView& X) const;

  /// X (B + μ)⁻¹ for each shift, stacked.
  [[nodiscard]] Dense solve(const ConstView& X) const;

  /// X L⁻ᵀ D^(−1/2) for one shift.
  [[nodiscard]] Dense whiten(const ConstView& X, Index shift) const;

 private:
  friend class Band;
  void solve(Strip& from, Strip& to, Index rows, Index m, Index shift) const;

  /// 1/D(j), L(j + 1, j) … L(j + kBand, j) for j from 0 on. Zeros stand for kBand values of j before, and pad the end.
  [[nodiscard]] const double* factor(Index shift) const { return factors_.col(shift).data() + kBand * (kBand + 1); }

  Dense factors_;
};

class Band {
 public:
  /// Below this order, a reduction gains little from more threads.
  static constexpr Index kLeastThreaded = 900;

  Band() = default;

  /// Reads the lower triangle of A.
  explicit Band(Dense A) : form_(std::move(A)) {}

  /// X = X U
  void rotate(const View& X) const { rotate(X, false); }

  /// X = X Uᵀ
  void rotate_back(const View& X) const { rotate(X, true); }

  /// X B
  [[nodiscard]] Dense multiply(const ConstView& X) const;

  /// With Q = (B + μ)⁻¹, a column for each μ: log det((B + μ)/(κ + μ)), tr Q B, tr Q and tr Q B Q.
  [[nodiscard]] Eigen::Matrix4Xd traces(const Column& shifts, double kappa) const;

  /// With a = X Q, a column for each μ: ⟨a, Z⟩, ⟨a, a B⟩ and ⟨a, a⟩.
  [[nodiscard]] Eigen::Matrix3Xd sums(const ConstView& X, const ConstView& Z, const Column& shifts) const;

  /// tr Q B for each μ.
  [[nodiscard]] Column degrees_of_freedom(const Column& shifts) const { return traces(shifts, 1).row(1); }

  /// Whether B + shift I is positive definite.
  [[nodiscard]] bool definite(double shift) const;

  /// No eigenvalue is greater, by Gershgorin's discs.
  [[nodiscard]] double bound() const;

  /// Large eigenvalues come out in the first columns, so the rest are of this size, by which a shift's rounding goes.
  [[nodiscard]] double typical_entry() const;

  /// The memory of A, for another matrix. It ends this one's use.
  [[nodiscard]] Dense release() { return form_.release(); }

  [[nodiscard]] ShiftedBand shifted(const Column& shifts) const { return {form_.band, shifts}; }

 private:
  void rotate(View X, bool back) const;

  BandForm form_;
};

}  // namespace rffcast
