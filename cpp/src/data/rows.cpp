#include "data/rows.hpp"

#include <cmath>

#include "base/require.hpp"
#include "base/simd.hpp"
#include "linalg/blocked.hpp"

namespace rffcast {
namespace {

/// use(j, value − origin(j)) for a dense row, in vector registers.
template <class Row, class Use>
void for_each_centred(const Row& row, const double* origin, const Use& use) {
  simd::run([=, values = row.values.data(), size = row.values.size()]() RFFCAST_INLINE {
#pragma omp simd
    for (Index j = 0; j < size; ++j) use(j, values[j] - origin[j]);
  });
}

/// Names the first entry that is past the limit.
void require_within(const Rows& values, const char* name, double limit, const char* condition) {
  for (Index i = 0; i < values.rows(); ++i) {
    values.visit(i, [&](const auto& row) {
      for (Index k = 0; k < row.values.size(); ++k) {
        const double value = row.values(k);
        require(!std::isnan(value), name, " has NaN in row ", i, ", column ", row.column(k),
                ", but every value must be finite");
        require(std::abs(value) <= limit, name, " has ", value, " in row ", i, ", column ", row.column(k),
                ", but every value must be finite and at most ", limit, " in size", condition);
      }
    });
  }
}

void require_rising_columns(const Rows& values, const char* name, Index i) {
  values.visit(i, [&](const auto& row) {
    for (Index k = 0, least = 0; k < row.values.size(); least = row.column(k++) + 1) {
      require(row.column(k) >= least && row.column(k) < values.cols(), name, " stores column ", row.column(k),
              " in row ", i, ", but the columns of a sparse row must rise, from 0 to ", values.cols() - 1);
    }
  });
}

template <class Scalar>
Rows copy_dense(const Rows& X, const Indices& which) {
  Table<Scalar> copy(length(which), X.cols());
  prefer_huge_pages(copy.data(), sizeof(Scalar) * copy.size());
  const auto source = X.dense_matrix<Scalar>();
  parallel_for(row_spans(X, length(which)), [&](Span span) {
    for (Index i = span.start; i < span.end(); ++i) copy.row(i) = source.row(which[i]);
  });
  return Rows::taking(copy);
}

Rows copy_sparse(const Rows& X, const Indices& which) {
  const auto source = X.sparse_matrix();
  Rows::Sparse copy(length(which), X.cols());
  copy.reserve(X.stored() / X.rows() * length(which) + length(which));
  for (Index i = 0; i < length(which); ++i) {
    copy.startVec(i);
    for (Eigen::Map<const Rows::Sparse>::InnerIterator entry(source, which[i]); entry; ++entry) {
      copy.insertBack(i, entry.col()) = entry.value();
    }
  }
  copy.finalize();
  return Rows::taking(copy);
}

/// The weighted mean of f(row − origin).
template <class Function>
Column column_means(const Rows& X, const Indices& which, const Column& weights, const Column& origin,
                    const Function& f) {
  // Each span has a sum of p entries, so wide rows get only a span for each thread.
  const Index count = length(which);
  const auto spans = X.sparse() || X.cols() > 1024 ? share(count, 1, count) : row_spans(X, count);
  const Dense sum = sum_over(spans, [&](Span span) -> Dense {
    Eigen::ArrayXd part = Eigen::ArrayXd::Zero(X.cols());
    if (X.sparse()) part = weights.segment(span.start, span.size).sum() * f(-origin.array());
    for (Index i = span.start; i < span.end(); ++i) {
      X.visit(which[i], [&](const auto& row) {
        if (!X.sparse()) {
          return for_each_centred(row, origin.data(),
                                  [&f, sums = part.data(), weight = weights(i)](Index j, double x)
                                      RFFCAST_INLINE { sums[j] += weight * f(x); });
        }
        for (Index k = 0; k < row.values.size(); ++k) {
          const Index j = row.column(k);
          part(j) += weights(i) * (f(row.values(k) - origin(j)) - f(-origin(j)));
        }
      });
    }
    return part;
  });
  return sum / weights.sum();
}

}  // namespace

double require_values(const Rows& values, const char* name, double scale) {
  require(values.size() > 0, name, " has shape (", values.rows(), ", ", values.cols(), "), but must not be empty");
  const std::vector<Span> spans = row_spans(values, values.rows());
  Column bounds = Column::Zero(length(spans));
  parallel_for(length(spans), [&](Index s) {
    double bound = 0;
    for (Index i = spans[s].start; i < spans[s].end(); ++i) {
      if (values.sparse()) require_rising_columns(values, name, i);
      const double sum = values.visit(i, [](const auto& row) -> double { return row.values.abs().sum(); });
      bound = std::max(bound, std::isnan(sum) ? kInf : sum);
    }
    bounds(s) = bound;
  });
  const double limit = kLargestValue / std::max(scale, 1.0), bound = bounds.maxCoeff();
  if (bound > limit) require_within(values, name, limit, scale > 1 ? " at this gamma" : "");
  return bound;
}

void require_same_rows(const Rows& a, const char* a_name, const Rows& b, const char* b_name) {
  require(a.rows() == b.rows(), a_name, " has ", a.rows(), " rows, but must have the ", b.rows(), " of ", b_name);
}

void require_columns(const Rows& values, const char* name, Index columns, const char* source) {
  require(values.cols() == columns, name, " has ", values.cols(), " columns, but must have the ", columns, " of ",
          source);
}

Rows copy_rows(const Rows& X, const Indices& which) {
  if (X.rows() == 0) {
    Matrix none(0, X.cols());
    return Rows::taking(none);
  }
  const double doubles_per_entry = X.sparse() ? 1.5 : X.floats() ? 0.5 : 1;
  require_memory(doubles_per_entry * real(X.stored()) / real(X.rows()) * real(length(which)),
                 text("a copy of ", which.size(), " rows of ", X.cols(), " columns"),
                 "a Problem keeps one, so pass fewer rows or columns");
  return X.sparse() ? copy_sparse(X, which) : X.floats() ? copy_dense<float>(X, which) : copy_dense<double>(X, which);
}

template <class S>
DenseOf<S> centred_columns(const Rows& X, const Indices& which, const ConstView& center) {
  DenseOf<S> result = allocate<S>(X.cols(), length(which));
  const auto origin = center.col(0).array();
  parallel_for(cache_spans(length(which), X.cols()), [&](Span span) {
    for (Index i = span.start; i < span.end(); ++i) {
      X.visit(which[i], [&](const auto& row) {
        if (!X.sparse()) {
          return for_each_centred(row, center.data(), [out = &result(0, i)](Index j, double x) RFFCAST_INLINE {
            out[j] = static_cast<S>(x);
          });
        }
        result.col(i) = (0 - origin).template cast<S>();
        for (Index k = 0; k < row.values.size(); ++k) {
          result(row.column(k), i) = static_cast<S>(row.values(k) - origin(row.column(k)));
        }
      });
    }
  });
  return result;
}
template DenseOf<float> centred_columns<float>(const Rows&, const Indices&, const ConstView&);
template Dense centred_columns<double>(const Rows&, const Indices&, const ConstView&);

Column mean_row(const Rows& X, const Indices& which, const Column& weights) {
  Column origin = Column::Zero(X.cols());
  if (!X.sparse()) origin = centred_columns(X, {which[0]}, origin);
  return origin + column_means(X, which, weights, origin, [](const auto& x) { return x; });
}

Column column_variances(const Rows& X, const Indices& which, const Column& weights, const Column& center) {
  return column_means(X, which, weights, center, [](const auto& x) { return x * x; }).cwiseMax(0.0);
}

Column distances2(const Rows& X, const Indices& which, const Column& center, const Column& scale) {
  const double of_zeros = center.cwiseProduct(scale).squaredNorm();
  Column result(length(which));
  parallel_for(row_spans(X, length(which)), [&](Span span) {
    for (Index i = span.start; i < span.end(); ++i) {
      result(i) = X.visit(which[i], [&](const auto& row) -> double {
        if (!X.sparse()) return ((row.values.template cast<double>() - center.array()) * scale.array()).square().sum();
        double sum = of_zeros;
        for (Index k = 0; k < row.values.size(); ++k) {
          const Index j = row.column(k);
          sum += square(scale(j)) * row.values(k) * (row.values(k) - 2 * center(j));
        }
        return std::max(sum, 0.0);
      });
    }
  });
  return result;
}

}  // namespace rffcast
