// Passes over the rows of X. None makes sparse rows dense, but for centred_columns.
#pragma once

#include "base/dense.hpp"
#include "rffcast/rows.hpp"

namespace rffcast {

/// `count` rows like those of X, in spans that suit a thread.
inline std::vector<Span> row_spans(const Rows& X, Index count) {
  return cache_spans(count, X.stored() / std::max<Index>(X.rows(), 1));
}

/// Not empty, and finite also after it is multiplied by `scale`. Returns a bound on the size of the values.
double require_values(const Rows& values, const char* name, double scale = 1);
void require_same_rows(const Rows& a, const char* a_name, const Rows& b, const char* b_name);
void require_columns(const Rows& values, const char* name, Index columns, const char* source);

/// A copy of these rows, of the same kind.
Rows copy_rows(const Rows& X, const Indices& which);

/// row − center for these rows, as columns: p × count.
template <class S = double>
DenseOf<S> centred_columns(const Rows& X, const Indices& which, const ConstView& center);

/// The weighted mean of these rows. If they are dense, it is exact in any column where they all agree.
Column mean_row(const Rows& X, const Indices& which, const Column& weights);

/// The weighted mean of (row − center)² over these rows.
Column column_variances(const Rows& X, const Indices& which, const Column& weights, const Column& center);

/// ‖scale ∘ (row − center)‖² for these rows.
Column distances2(const Rows& X, const Indices& which, const Column& center, const Column& scale);

}  // namespace rffcast
