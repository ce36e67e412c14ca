// A family of random features σ(wᵀx + b), with w from N(0, I). It is the only place that knows σ.
#pragma once

#include "base/dense.hpp"
#include "base/random.hpp"
#include "rffcast/options.hpp"

namespace rffcast {

/// Points in the paper's units, as columns, with their squared norms.
struct Points {
  explicit Points(Dense columns, double bias = 1);

  Dense x;
  Column norm2;
  double largest_norm2;
  double bias;  ///< the factor on b that goes with these units
};

/// K_cos and K_sin. A family of one feature for each frequency has its whole kernel in `cos`, and `sin` empty.
template <class Array>
struct KernelPair {
  Array cos, sin;
};

/// Features have a mean square of about 1/2, so that the kernel is twice the mean product of one of them.
class Family {
 public:
  virtual ~Family() = default;

  /// One or two. With two, each has a kernel of its own.
  [[nodiscard]] virtual Index features_per_frequency() const = 0;

  /// Whether the kernels stay the same when all points move together.
  [[nodiscard]] virtual bool ignores_shifts() const = 0;

  /// Whether σ is continuous. If not, a rounding error in wᵀx can change a feature by its whole size.
  [[nodiscard]] virtual bool smooth() const = 0;

  /// Whether σ(cθ) = c σ(θ) for c > 0. Such features grow with the data, so a Kernel scales θ to a mean square of one.
  [[nodiscard]] virtual bool homogeneous() const { return false; }

  /// b for each frequency. Fewer are a prefix of more.
  [[nodiscard]] virtual Column draw_phases(const Stream& random, Index count) const = 0;

  /// The factor on b for points of p columns.
  [[nodiscard]] virtual double bias(Index /*p*/) const { return 1; }

  /// Two features at each wᵀx: the pair, or else the feature and another that is distributed like it.
  /// `second` may be null, and either output may be `angles`.
  virtual void activate(const double* angles, Index count, double phase, double* first, double* second) const = 0;
  virtual void activate(const float* angles, Index count, float phase, float* first, float* second) const = 0;

  /// Turns the inner products of A with point j of B, in column j of K.cos from row `from` down, into kernel entries.
  virtual void finish_column(KernelPair<Dense>& K, const Points& A, const Points& B, Index from, Index j) const = 0;

  /// K(x, x) for each point.
  [[nodiscard]] virtual KernelPair<Column> diagonals(const Points& points) const = 0;

  /// The absolute rounding error of the kernel entries of a point with this squared norm.
  [[nodiscard]] virtual double rounding(double norm2) const = 0;

  [[nodiscard]] bool two_kernels() const { return features_per_frequency() == 2; }
  [[nodiscard]] Index frequencies(Index features) const { return (features - 1) / features_per_frequency() + 1; }
};

}  // namespace rffcast
