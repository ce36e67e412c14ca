#include "features/bandwidth.hpp"

#include "base/require.hpp"
#include "linalg/blocked.hpp"
#include "linalg/svd.hpp"

namespace rffcast {
namespace {

constexpr double kMatrixTolerance = 1e-6;  // on a matrix of unit diagonal; it lets one pass that was kept in float32

/// The symmetric root of Γ scaled to a unit diagonal, so that columns of very different units keep their digits.
Dense unit_root(const Matrix& gamma) {
  const Column inverse = gamma.diagonal().unaryExpr([](double g) { return g > 0 ? 1 / std::sqrt(g) : 1; });
  const Dense C = inverse.asDiagonal() * gamma * inverse.asDiagonal();
  Index i = 0, j = 0;
  const double asymmetry = (C - C.transpose()).cwiseAbs().maxCoeff(&i, &j);
  require(asymmetry <= kMatrixTolerance, "gamma has ", gamma(i, j), " in row ", i, ", column ", j, " and ", gamma(j, i),
          " opposite, but a matrix must be symmetric");
  const Svd svd(C);
  Dense root = parallel_product(svd.sigma.cwiseSqrt().asDiagonal() * svd.Vt, Op::T, svd.Vt, Op::N);
  // The root's square is C with each eigenvalue made positive.
  require(svd.sigma.sum() - C.trace() <= kMatrixTolerance * C.trace(),
          "gamma has a negative eigenvalue, but a matrix must be positive semi-definite");
  return root;
}

}  // namespace

Gamma::operator double() const {
  require(is_number, "gamma has shape (", values.rows(), ", ", values.cols(), "), but must be a number here");
  return values(0, 0);
}

Bandwidth::Bandwidth(const Gamma& gamma, Index p) {
  const Matrix& values = gamma.values;
  if (gamma.is_number) {
    require(values(0, 0) > 0 && values(0, 0) <= kLargestValue, "gamma is ", values(0, 0),
            ", but must be positive and at most ", kLargestValue);
    scale_.setConstant(p, std::sqrt(2 * values(0, 0)));
    return;
  }
  const bool is_vector = values.size() == p && std::min(values.rows(), values.cols()) == 1;
  require(is_vector || (values.rows() == p && values.cols() == p), "gamma has shape (", values.rows(), ", ",
          values.cols(), "), but must be a number, a vector of ", p, " or a matrix of ", p, " by ", p,
          ", for the columns of X");
  require_values(values, "gamma");
  const Column diagonal = is_vector ? Column(values.reshaped()) : Column(values.diagonal());
  Index j = 0;
  const double least = diagonal.minCoeff(&j);
  require(least >= 0, "gamma is ", least, " for column ", j, ", but must not be negative");
  require(diagonal.sum() > 0, "gamma is zero for every column, but must be positive for at least one");
  scale_ = (2 * diagonal).cwiseSqrt();
  if (!is_vector) mix_ = unit_root(values);
}

Dense Bandwidth::map(Dense columns) const {
  columns.array().colwise() *= scale_.array();
  if (mix_.size() == 0) return columns;
  return parallel_product(mix_, Op::N, columns, Op::N);
}

Column Bandwidth::norms2(const Rows& X, const Indices& which, const Column& center) const {
  if (mix_.size() == 0) return distances2(X, which, center, scale_);
  Column result(length(which));
  parallel_for(cache_spans(length(which), X.cols()), [&](Span span) {
    result.segment(span.start, span.size) = map(centred_columns(X, slice(which, span), center)).colwise().squaredNorm();
  });
  return result;
}

void Bandwidth::map_frequencies(View columns) const {
  if (mix_.size() > 0) columns = parallel_product(mix_, Op::N, columns, Op::N);
  parallel_for(cache_spans(columns.cols(), columns.rows()),
               [&](Span span) { columns.middleCols(span.start, span.size).array().colwise() *= scale_.array(); });
}

}  // namespace rffcast
