#include "data/scales.hpp"

#include "base/parallel.hpp"
#include "base/random.hpp"

namespace rffcast {
namespace {

constexpr Index kSampledRows = 2048;  // they give a scale within a few percent
constexpr double kTail = 0.05;        // the share of the rows at each end that may be wild
constexpr double kFence = 1;          // how far beyond the rest, in its own width, a value still counts in full
constexpr double kRounding = 1e-14;   // a spread below this share of the values

double pulled_in_deviation(Eigen::ArrayXd values) {
  const auto tail = static_cast<Index>(std::ceil(kTail * real(values.size() - 1) - 0.25));
  const auto ranked = [&](Index rank) {
    std::nth_element(values.begin(), values.begin() + rank, values.end());
    return values(rank);
  };
  const double low = ranked(tail), high = ranked(values.size() - 1 - tail), width = high - low;
  values = width > 0 ? (values.max(low - kFence * width).min(high + kFence * width) - low).eval()
                     : (values - low).abs().eval();
  // A column that is nearly always the same marks rare rows. Its own deviation would set them far from all others.
  const Index marked = (values != 0).count();
  const double deviation = width > 0 || marked == 0 ? std::sqrt((values - values.mean()).square().mean())
                                                    : ranked(values.size() - 1 - marked / 2) / 2;
  return deviation > kRounding * std::abs(low) ? deviation : 0;
}

/// Once the stored values all lie in a tail, more zeros do not change their deviation.
Eigen::ArrayXd with_zeros(const Eigen::SparseMatrix<double>& X, Index j) {
  const Index start = X.outerIndexPtr()[j], stored = X.outerIndexPtr()[j + 1] - start;
  Eigen::ArrayXd values = Eigen::ArrayXd::Zero(std::min(X.rows(), 1 + static_cast<Index>(real(2 * stored) / kTail)));
  values.head(stored) = X.coeffs().segment(start, stored);
  return values;
}

}  // namespace

Column column_scales(const Samples& samples) {
  const Indices rows = pick(samples.first, Stream(0).sample(samples.distinct, kSampledRows));
  const Rows& X = samples.X;
  Eigen::SparseMatrix<double> by_column;
  if (X.sparse()) by_column = copy_rows(X, rows).sparse_matrix();
  Column scales(X.cols());
  parallel_for(split(scales.size(), 64), [&](Span span) {
    Matrix some(X.sparse() ? 0 : length(rows), span.size);
    for (Index i = 0; i < some.rows(); ++i) {
      X.visit(rows[i], [&](const auto& row) {
        some.row(i) = row.values.segment(span.start, span.size).template cast<double>();
      });
    }
    for (Index j = span.start; j < span.end(); ++j) {
      scales(j) = pulled_in_deviation(X.sparse() ? with_zeros(by_column, j) : Eigen::ArrayXd(some.col(j - span.start)));
    }
  });
  return scales;
}

}  // namespace rffcast
