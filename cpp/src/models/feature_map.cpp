#include "models/feature_map.hpp"

#include "base/parallel.hpp"
#include "base/random.hpp"
#include "base/require.hpp"
#include "data/waves.hpp"
#include "linalg/blas.hpp"

namespace rffcast {
namespace {

Index per_frequency(Features features) { return features == Features::cos_sin ? 2 : 1; }

/// consume(rows, columns, features) for tiles that cover the scaled features of X. One thread has each span of rows.
void for_each_tile(const FeatureMap& map, const MatrixView& X,
                   const std::function<void(Span, Span, const Dense&)>& consume) {
  const Index frequencies = (map.n_components - 1) / per_frequency(map.features) + 1;
  require(map.frequencies.rows() == frequencies && map.phases.size() == frequencies &&
              map.center.size() == map.frequencies.cols(),
          "n_components is ", map.n_components, ", but must agree with the shapes of frequencies, phases and center");
  require_columns(X, "X", map.center.size(), "the training data");
  require_values(X, "X");
  expect_work(real(X.rows()) * real(map.n_components) * real(X.cols() + 100));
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

}  // namespace

FeatureMap draw_features(const Samples& samples, Index n_components, std::uint64_t seed, Index trial) {
  const Index count = (n_components - 1) / per_frequency(samples.features) + 1;
  const Stream random = Stream(seed).child(trial);
  FeatureMap map{samples.features, n_components, Matrix(count, samples.X.cols()), random.child(1).angles(count),
                 samples.center};
  prefer_huge_pages(map.frequencies.data(), sizeof(double) * map.frequencies.size());
  random.child(0).normal(map.frequencies.data(), map.frequencies.size(), samples.x_scale);
  return map;
}

void evaluate(const FeatureMap& map, const ConstView& points, Span columns, View out) {
  const Index step = per_frequency(map.features), first = columns.start / step;
  const Index count = (columns.end() - 1) / step + 1 - first;
  // The angles go in the last columns of `out`, which are overwritten only after they are used.
  auto angles = out.rightCols(count);
  blas::gemm(1, points, Op::T, map.frequencies.middleRows(first, count).transpose(), Op::N, 0, angles);
  Column unused(out.rows());
  for (Index j = 0; j < count; ++j) {
    const Index cos = (first + j) * step - columns.start, sin = cos + 1;
    waves(angles.col(j).data(), out.rows(), map.phases(first + j), cos >= 0 ? out.col(cos).data() : unused.data(),
          step == 2 && sin < columns.size ? out.col(sin).data() : nullptr);
  }
}

Matrix FeatureMap::transform(const MatrixView& X) const {
  require_memory(real(X.rows()) * real(n_components), text("transforming ", X.rows(), " rows"), "pass fewer at a time");
  const Call call;
  Matrix result(X.rows(), n_components);
  for_each_tile(*this, X, [&](Span rows, Span columns, const Dense& tile) {
    result.block(rows.start, columns.start, rows.size, columns.size) = tile;
  });
  return result;
}

Matrix Model::predict(const MatrixView& X, const Progress& progress) const {
  require(coef.cols() == map.n_components && coef.rows() == intercept.size(), "coef has shape (", coef.rows(), ", ",
          coef.cols(), "), but must have a row for each intercept and a column for each feature");
  const Call call(progress);
  Matrix result = intercept.transpose().replicate(X.rows(), 1);
  for_each_tile(map, X, [&](Span rows, Span columns, const Dense& tile) {
    result.middleRows(rows.start, rows.size) +=
        blas::product(tile, Op::N, coef.middleCols(columns.start, columns.size).transpose(), Op::N);
  });
  return result;
}

}  // namespace rffcast
