// The features of rows of X, without their factor √(2/D), in single or double precision. Here rows are columns.
#pragma once

#include <functional>

#include "data/batch.hpp"
#include "features/family.hpp"
#include "rffcast/model.hpp"

namespace rffcast {

/// A FeatureMap whose arrays stay where they are.
struct MapView {
  MapView(Features features, Index n_components, const MatrixView& frequencies, const ConstView& phases,
          const ConstView& center);
  MapView(const FeatureMap& map) : MapView(map.features, map.n_components, map.frequencies, map.phases, map.center) {}

  Features features;
  const Family& family;
  Index n_components;
  ConstView W;  ///< p × frequencies
  ConstView phases, center;
};

/// Its methods run on one thread.
template <class S>
class Evaluator {
 public:
  Evaluator(const MapView& map, const Rows& X);

  /// How many rows make a batch that pays for reading the frequencies.
  [[nodiscard]] Index batch_rows() const;

  [[nodiscard]] Batch<S> batch(const Indices& rows) const { return {X_, rows, map.center}; }

  /// θ at these frequencies: frequencies × rows.
  void angles(const Batch<S>& batch, Span frequencies, ViewOf<S> out) const;

  /// All the features of these angles, pair by pair, in the first rows of `out`.
  void activate(const ConstViewOf<S>& angles, ViewOf<S> out) const;

  /// use(rows of the batch, features, features × rows) for small tiles that cover these features.
  using Use = std::function<void(Span, Span, const ConstViewOf<S>&)>;
  void for_each_tile(const Batch<S>& batch, Span features, const Use& use) const;

  const MapView map;

 private:
  const Rows X_;
  DenseOf<S> single_W_;  // frequencies × p; for dense rows in single precision only
  Column phases_;        // for sparse rows, less Wᵀ center
  DenseOf<S> rounded_phases_;
};

}  // namespace rffcast
