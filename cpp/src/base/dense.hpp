// Column-major work arrays, and ranges of their rows or columns.
#pragma once

#include <algorithm>
#include <limits>
#include <numeric>
#include <vector>

#include "base/memory.hpp"
#include "rffcast/types.hpp"

namespace rffcast {

template <class Scalar>
struct Arrays {
  using Dense = Eigen::Matrix<Scalar, Eigen::Dynamic, Eigen::Dynamic>;
  using View = Eigen::Ref<Dense>;
  using ConstView = Eigen::Ref<const Dense>;
};
template <class Scalar>
using DenseOf = typename Arrays<Scalar>::Dense;
template <class Scalar>
using ViewOf = typename Arrays<Scalar>::View;
template <class Scalar>
using ConstViewOf = typename Arrays<Scalar>::ConstView;

using Dense = DenseOf<double>;
using View = ViewOf<double>;
using ConstView = ConstViewOf<double>;
using Column = Eigen::VectorXd;
using Indices = std::vector<Index>;

inline constexpr double kEps = std::numeric_limits<double>::epsilon();
inline constexpr double kInf = std::numeric_limits<double>::infinity();
inline constexpr double kNaN = std::numeric_limits<double>::quiet_NaN();
inline constexpr double kPi = 3.14159265358979323846;

inline double square(double x) { return x * x; }
inline double real(Index count) { return static_cast<double>(count); }

template <class Container>
Index length(const Container& container) {
  return static_cast<Index>(container.size());
}

/// `count` indices in a row, from `start`.
inline Indices consecutive(Index count, Index start = 0) {
  Indices indices(count);
  std::iota(indices.begin(), indices.end(), start);
  return indices;
}

/// An uninitialised matrix that is cheap to touch for the first time.
template <class Scalar = double>
DenseOf<Scalar> allocate(Index rows, Index cols) {
  DenseOf<Scalar> matrix(rows, cols);
  prefer_huge_pages(matrix.data(), sizeof(Scalar) * matrix.size());
  return matrix;
}

struct Span {
  Index start = 0, size = 0;
  [[nodiscard]] Index end() const { return start + size; }
};

/// [0, total) in consecutive spans of `size`; the last may be shorter.
inline std::vector<Span> split(Index total, Index size) {
  std::vector<Span> spans;
  for (Index start = 0; start < total; start += size) spans.push_back({start, std::min(size, total - start)});
  return spans;
}

inline Indices slice(const Indices& indices, Span span) {
  return {indices.begin() + span.start, indices.begin() + span.end()};
}

/// indices[i] for each i of `at`.
inline Indices pick(const Indices& indices, Indices at) {
  for (Index& i : at) i = indices[i];
  return at;
}

/// Rows of this many columns, in spans that are worth a thread's while and still fit in its cache.
inline std::vector<Span> cache_spans(Index rows, Index cols) {
  return split(rows, 1 + 100000 / std::max<Index>(cols, 1));
}

/// Where the least value stands; a NaN never wins.
inline Index least_at(const Column& values) {
  Index at = 0;
  values.array().isNaN().select(kInf, values).minCoeff(&at);
  return at;
}

/// diag(A Bᵀ)
inline Column row_dots(const ConstView& A, const ConstView& B) {
  Column dots = Column::Zero(A.rows());
  for (Index j = 0; j < A.cols(); ++j) dots += A.col(j).cwiseProduct(B.col(j));
  return dots;
}

}  // namespace rffcast
