#include "features/evaluator.hpp"

#include <array>
#include <type_traits>

#include "base/require.hpp"
#include "features/kernel.hpp"
#include "linalg/blocked.hpp"

namespace rffcast {

MapView::MapView(Features features, Index n_components, const MatrixView& frequencies, const ConstView& phases,
                 const ConstView& center)
    : features(features),
      family(family_of(features)),
      n_components(n_components),
      W(frequencies.transpose()),
      phases(phases),
      center(center) {
  require(n_components > 0 && W.cols() == family.frequencies(n_components) && phases.size() == W.cols() &&
              center.size() == W.rows(),
          "n_components is ", n_components, ", but must agree with the shapes of frequencies, phases and center");
}

template <class S>
Evaluator<S>::Evaluator(const MapView& map, const Rows& X) : map(map), X_(X), phases_(map.phases) {
  if (X.sparse() && !map.center.isZero(0)) phases_ -= parallel_product(map.W, Op::T, map.center, Op::N);
  if (!X.sparse() && std::is_same_v<S, float>) single_W_ = map.W.transpose().template cast<S>();
  rounded_phases_ = phases_.cast<S>();
}

template <class S>
Index Evaluator<S>::batch_rows() const {
  constexpr Index kNarrow = 64;  // columns; up to here the product is quick, and it matters more to stay in cache
  constexpr Index kWide = 2048;  // past it, a full batch is too large for malloc to reuse
  return X_.sparse() ? 2048 : X_.cols() > kWide ? 128 : X_.cols() > kNarrow ? 512 : 64;
}

template <class S>
void Evaluator<S>::angles(const Batch<S>& batch, Span frequencies, ViewOf<S> out) const {
  const auto [start, count] = frequencies;
  if (X_.sparse()) return batch.project_sparse(map.W.middleCols(start, count), phases_.segment(start, count), out);
  if constexpr (std::is_same_v<S, float>) {
    batch.project(single_W_.middleRows(start, count), Op::N, out);
  } else {
    batch.project(map.W.middleCols(start, count), Op::T, out);
  }
  simd::run([&, phases = &rounded_phases_(start)]() RFFCAST_INLINE {
    for (Index i = 0; i < out.cols(); ++i) {
      S* theta = &out(0, i);
#pragma omp simd
      for (Index f = 0; f < frequencies.size; ++f) theta[f] += phases[f];
    }
  });
}

template <class S>
void Evaluator<S>::activate(const ConstViewOf<S>& angles, ViewOf<S> out) const {
  constexpr Index kPiece = 512;  // its two halves stay in the first cache until they are zipped
  alignas(64) std::array<S, kPiece> first, second;
  const bool pairs = map.family.two_kernels();
  for (Index i = 0; i < angles.cols(); ++i) {
    if (!pairs) map.family.activate(angles.col(i).data(), angles.rows(), S{0}, &out(0, i), nullptr);
    for (Index start = 0; pairs && start < angles.rows(); start += kPiece) {
      const Index count = std::min(kPiece, angles.rows() - start);
      map.family.activate(angles.col(i).data() + start, count, S{0}, first.data(), second.data());
      simd::run([&, zipped = &out(2 * start, i)]() RFFCAST_INLINE {
#pragma omp simd
        for (Index f = 0; f < count; ++f) {
          zipped[2 * f] = first[f];
          zipped[2 * f + 1] = second[f];
        }
      });
    }
  }
}

template <class S>
void Evaluator<S>::for_each_tile(const Batch<S>& batch, Span features, const Use& use) const {
  constexpr Index kFrequencies = 512, kRows = 32;
  constexpr Index kPadding = 8;  // without it, all entries of a row of the tile compete for one place in the cache
  const Index step = map.family.features_per_frequency(), first = features.start / step;
  const Index count = map.family.frequencies(features.end()) - first, most = std::min(count, kFrequencies);
  DenseOf<S> theta(most, batch.rows()), tile(step * most + kPadding, std::min(batch.rows(), kRows));
  for (const Span block : split(count, kFrequencies)) {
    angles(batch, {first + block.start, block.size}, theta.topRows(block.size));
    const Index start = step * (first + block.start), from = std::max(start, features.start);
    const Span own{from, std::min(start + step * block.size, features.end()) - from};
    for (const Span rows : split(batch.rows(), kRows)) {
      activate(theta.block(0, rows.start, block.size, rows.size), tile);
      use(rows, own, tile.block(from - start, 0, own.size, rows.size));
    }
  }
}

template class Evaluator<float>;
template class Evaluator<double>;

}  // namespace rffcast
