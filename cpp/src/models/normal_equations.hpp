// The Gram matrix of the first D features, in the smaller of its two dimensions, shared between sizes.
#pragma once

#include <functional>
#include <optional>

#include "models/design.hpp"

namespace rffcast {

/// With Φ the design centred on its weighted mean: G = ΦᵀΦ and rhs = yᵀΦ if D < m (primal), or else G = ΦΦᵀ and
/// rhs = yᵀ in the basis of order m (dual).
struct NormalEquations {
  Index D = 0;
  bool dual = false;
  Dense G;              ///< the lower triangle
  Dense rhs;            ///< targets × order
  Column mean;          ///< of the design's rows; zero with no intercept
  bool single = false;  ///< G has the rounding of single precision, and so may its factors
};

/// Lets a large Gram matrix be taken in single precision, where its rounding is far below its eigenvalues.
struct Leeway {
  double least_alpha;  ///< that it will be solved with, in the units where the mean weight is one
  bool by_spectrum;    ///< if not, the penalty alone has to outweigh the rounding
};

/// Told the share of the rows that a primal Gram matrix has taken in.
using Advance = std::function<void(double)>;

/// Whatever the number of rows.
NormalEquations primal_equations(const Samples& samples, const Design& design, Index D, const Advance& advance,
                                 const std::optional<Leeway>& leeway = {});

/// Hands out the equations of rising sizes. Primal ones are corners of the largest; dual ones grow by updates.
class GramBuilder {
 public:
  /// `sizes` rise, and are asked for in that order.
  GramBuilder(const Samples& samples, const Design& design, Indices sizes, const Advance& advance,
              const std::optional<Leeway>& leeway = {});

  NormalEquations next();

 private:
  void grow_dual(Index D);

  const Samples& samples_;
  const Design& design_;
  Indices sizes_;
  std::optional<Leeway> leeway_;
  bool single_ = false;  // all of G_
  Index handed_ = 0;
  Index summed_ = 0;  // features in the dual G_
  Dense G_, rhs_;
  Column mean_;
};

}  // namespace rffcast
