#include "models/predict.hpp"

#include "base/require.hpp"
#include "linalg/blocked.hpp"

namespace rffcast {
namespace {

constexpr Index kLeastRows = 32;      // of a thread's batch
constexpr Index kLeastWork = 100000;  // products of a thread: fewer take less time than waking it

Evaluator<double> checked_evaluator(const MapView& map, const Rows& X) {
  require_columns(X, "X", map.center.size(), "the training data");
  require_values(X, "X");
  return {map, X};
}

}  // namespace

Matrix transform(const MapView& map, const Rows& X, int threads) {
  const Call call({}, threads);
  require_memory(real(X.rows()) * real(map.n_components), text("transforming ", X.rows(), " rows"),
                 "pass fewer at a time");
  const Evaluator<double> evaluator = checked_evaluator(map, X);
  Matrix result(X.rows(), map.n_components);
  prefer_huge_pages(result.data(), sizeof(double) * result.size());
  parallel_for(share(X.rows(), kLeastRows, evaluator.batch_rows()), [&](Span span) {
    evaluator.for_each_tile(evaluator.batch(consecutive(span.size, span.start)), {0, map.n_components},
                            [&](Span rows, Span features, const ConstView& tile) {
                              result.block(span.start + rows.start, features.start, rows.size, features.size) =
                                  std::sqrt(2 / real(map.n_components)) * tile.transpose();
                            });
  });
  return result;
}

Matrix predict(const MapView& map, const MatrixView& coef, const ConstView& intercept, const Rows& X,
               const Progress& progress, int threads) {
  const Index D = map.n_components;
  require(coef.cols() == D && coef.rows() == intercept.size(), "coef has shape (", coef.rows(), ", ", coef.cols(),
          "), but must have a row for each intercept and a column for each feature");
  const Call call(progress, threads);
  const Evaluator<double> evaluator = checked_evaluator(map, X);
  Matrix result(X.rows(), coef.rows());
  std::atomic<Index> done{0};
  parallel_for(share(X.rows(), kLeastRows, evaluator.batch_rows()), [&](Span span) {
    // A lone batch leaves the threads to share the features.
    const Batch<double> batch = evaluator.batch(consecutive(span.size, span.start));
    const Index least = 2 * (1 + kLeastWork / (1 + X.stored()));
    const Dense sum = sum_over(share(D, least, D), [&](Span own) {
      Dense part = Dense::Zero(span.size, coef.rows());
      evaluator.for_each_tile(batch, own, [&](Span rows, Span features, const ConstView& tile) {
        blas::gemm(1, tile, Op::T, coef.middleCols(features.start, features.size).transpose(), Op::N, 1,
                   part.middleRows(rows.start, rows.size));
      });
      return part;
    });
    result.middleRows(span.start, span.size) = (std::sqrt(2 / real(D)) * sum).rowwise() + intercept.col(0).transpose();
    report(real(done += span.size) / real(X.rows()));
  });
  return result;
}

Matrix FeatureMap::transform(const Rows& X, int threads) const { return rffcast::transform(*this, X, threads); }

Matrix Model::predict(const Rows& X, const Progress& progress, int threads) const {
  return rffcast::predict(map, coef, intercept, X, progress, threads);
}

}  // namespace rffcast
