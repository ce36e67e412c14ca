// The matrix of random features of some rows, handed out in tiles, so that it never has to exist whole.
#pragma once

#include <memory>

#include "features/evaluator.hpp"
#include "features/feature_map.hpp"

namespace rffcast {

/// Row i is √S_i (φ(x_i) − origin), with φ unscaled. With an intercept the origin is φ at the centre of the data,
/// which keeps the digits of features that hardly vary; without one it is zero.
class Design {
 public:
  enum class Set : std::uint8_t { training, test };

  /// With `keep`, a design of up to kMostKept entries is computed once and stored.
  Design(const Samples& samples, const MapView& map, Set set, bool keep);
  static constexpr double kMostKept = 1 << 25;

  [[nodiscard]] Index rows() const { return set_ == Set::training ? samples_.distinct : samples_.X_test.rows(); }
  [[nodiscard]] const Evaluator<double>& evaluator() const { return evaluator_; }
  [[nodiscard]] ConstView origin() const { return origin_.tail(origin_.size() - offset_); }

  /// The same design from this feature on, which must start a frequency. Its features are an independent draw.
  [[nodiscard]] Design from(Index feature) const;

  /// The first D features of any rows.
  [[nodiscard]] Dense gather(const Indices& rows, Index D) const;

  /// A view of the stored design, or of `scratch`.
  [[nodiscard]] ConstView tile(Span rows, Span columns, Dense& scratch) const;

  /// β Φᵀ on these rows, for each row β of as many leading features as it has: rows × solutions. On one thread.
  [[nodiscard]] Dense apply(const ConstView& beta, Span rows) const;

  /// a Φ on the first D features, for each row a over the rows: solutions × D.
  [[nodiscard]] Dense apply_transposed(const ConstView& a, Index D) const;

  /// Spans of rows, or of columns, of which a tile as long as `other` in the other direction has a handy size.
  static std::vector<Span> strips(Span range, Index other);

 private:
  void fill(const Indices& rows, Span columns, View out) const;

  const Samples& samples_;
  Evaluator<double> evaluator_;
  Set set_;
  Index offset_ = 0;  // of the first feature
  Column origin_;
  std::shared_ptr<const Dense> stored_;
};

}  // namespace rffcast
