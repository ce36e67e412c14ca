#include "features/feature_map.hpp"

#include <utility>

#include "base/parallel.hpp"
#include "base/random.hpp"
#include "base/require.hpp"
#include "linalg/blas.hpp"

namespace rffcast {
namespace {

/// consume(rows, columns, features) for tiles that cover the scaled features of X. One thread has each span of rows.
void for_each_tile(const FeatureMap& map, const MatrixView& X,
                   const std::function<void(Span, Span, const Dense&)>& consume) {
  const Index frequencies = family_of(map.features).frequencies(map.n_components);
  require(map.frequencies.rows() == frequencies && map.phases.size() == frequencies &&
              map.center.size() == map.frequencies.cols(),
          "n_components is ", map.n_components, ", but must agree with the shapes of frequencies, phases and center");
  require_columns(X, "X", map.center.size(), "the training data");
  require_values(X, "X");
  std::atomic<Index> done{0};
  parallel_for(share(X.rows(), 32, 512), [&](Span rows) {
    const Dense points = X.middleRows(rows.start, rows.size).transpose().colwise() - map.center;
    Dense tile;
    for (const Span columns : split(map.n_components, 512)) {
      tile.resize(rows.size, columns.size);
      evaluate(map, points, columns, tile);
      tile *= std::sqrt(2 / real(map.n_components));
      consume(rows, columns, tile);
    }
    report(real(done += rows.size) / real(X.rows()));
  });
}

/// With frequencies from N(0, I).
FeatureMap draw_standard(const Kernel& kernel, Index n_components, const Stream& random) {
  const Index count = kernel.family.frequencies(n_components);
  FeatureMap map{kernel.features, n_components, Matrix(count, kernel.center.size()),
                 kernel.family.draw_phases(random.child(1), count), kernel.center};
  prefer_huge_pages(map.frequencies.data(), sizeof(double) * map.frequencies.size());
  random.child(0).normal(map.frequencies.data(), map.frequencies.size());
  return map;
}

FeatureMap in_given_units(FeatureMap map, const Kernel& kernel) {
  kernel.bandwidth.map_frequencies(map.frequencies.transpose());
  if (kernel.gain != 1) map.frequencies *= kernel.gain;
  map.phases *= kernel.bias;
  return map;
}

}  // namespace

FeatureMap draw_features(const Kernel& kernel, Index n_components, std::uint64_t seed, Index trial) {
  return in_given_units(draw_standard(kernel, n_components, Stream(seed).child(trial)), kernel);
}

FeatureMap draw_typical_features(const Kernel& kernel, Index n_components, std::uint64_t seed) {
  FeatureMap map = draw_standard(kernel, n_components, Stream(seed).child(0));
  Matrix& W = map.frequencies;
  W.array().rowwise() /= W.array().square().colwise().mean().sqrt().eval();
  return in_given_units(std::move(map), kernel);
}

void evaluate(const FeatureMap& map, const ConstView& points, Span columns, View out) {
  const Family& family = family_of(map.features);
  const Index step = family.features_per_frequency(), first = columns.start / step;
  const Index count = family.frequencies(columns.end()) - first;
  // The angles go in the last columns of `out`, which are overwritten only after they are used.
  auto angles = out.rightCols(count);
  blas::gemm(1, points, Op::T, map.frequencies.middleRows(first, count).transpose(), Op::N, 0, angles);
  Column unused(out.rows());
  for (Index j = 0; j < count; ++j) {
    const Index at = (first + j) * step - columns.start;
    family.activate(angles.col(j).data(), out.rows(), map.phases(first + j),
                    at >= 0 ? out.col(at).data() : unused.data(),
                    step == 2 && at + 1 < columns.size ? out.col(at + 1).data() : nullptr);
  }
}

Matrix FeatureMap::transform(const MatrixView& X, int threads) const {
  const Call call({}, threads);
  require_memory(real(X.rows()) * real(n_components), text("transforming ", X.rows(), " rows"), "pass fewer at a time");
  Matrix result(X.rows(), n_components);
  for_each_tile(*this, X, [&](Span rows, Span columns, const Dense& tile) {
    result.block(rows.start, columns.start, rows.size, columns.size) = tile;
  });
  return result;
}

Matrix Model::predict(const MatrixView& X, const Progress& progress, int threads) const {
  require(coef.cols() == map.n_components && coef.rows() == intercept.size(), "coef has shape (", coef.rows(), ", ",
          coef.cols(), "), but must have a row for each intercept and a column for each feature");
  const Call call(progress, threads);
  Matrix result = intercept.transpose().replicate(X.rows(), 1);
  for_each_tile(map, X, [&](Span rows, Span columns, const Dense& tile) {
    result.middleRows(rows.start, rows.size) +=
        blas::product(tile, Op::N, coef.middleCols(columns.start, columns.size).transpose(), Op::N);
  });
  return result;
}

}  // namespace rffcast
