// Gram matrices at the speed of single precision.
#pragma once

#include "linalg/blocked.hpp"

namespace rffcast {

template <class To, class From>
DenseOf<To> parallel_cast(const From& A) {
  DenseOf<To> copy = allocate<To>(A.rows(), A.cols());
  parallel_for(cache_spans(A.cols(), A.rows()), [&](Span span) {
    copy.middleCols(span.start, span.size) = A.middleCols(span.start, span.size).template cast<To>();
  });
  return copy;
}

/// The trace of the Gram matrix.
template <class Array>
double squared_norm(const Array& A) {
  return sum_over(cache_spans(A.cols(), A.rows()), [&](Span span) {
    return Dense::Constant(1, 1, A.middleCols(span.start, span.size).squaredNorm());
  })(0, 0);
}

/// As gram(). Sums of some thousands of terms are added up in double precision, so the error does not grow with more.
inline void single_gram(const ConstViewOf<float>& A, Op op, double beta, View C) {
  constexpr Index kTerms = 4096;
  const Index n = C.rows(), terms = op == Op::N ? A.cols() : A.rows();
  parallel_for(split(n, gram_panel_width(n)), [&](Span panel) {
    const Index height = n - panel.start;
    DenseOf<float> part = allocate<float>(height, panel.size);
    parallel_for(split(terms, kTerms), [&](Span span) {  // on this thread; it heeds cancelling
      gram_panel<float>(1,
                        op == Op::N ? A.block(panel.start, span.start, height, span.size)
                                    : A.block(span.start, panel.start, span.size, height),
                        op, 0, part, {0, panel.size});
      for (Index j = 0; j < panel.size; ++j) {
        auto column = C.col(panel.start + j).tail(height - j);
        if (span.start == 0 && beta == 0) column.setZero();
        column = (span.start == 0 ? beta : 1) * column + part.col(j).tail(height - j).cast<double>();
      }
    });
  });
}

}  // namespace rffcast
