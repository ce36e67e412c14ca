// Some rows of X, made ready for products with many directions.
#pragma once

#include <vector>

#include "data/rows.hpp"
#include "linalg/blas.hpp"

namespace rffcast {

/// Dense rows are centred. Sparse ones are not, so that they stay sparse.
template <class S>
class Batch {
 public:
  Batch(const Rows& X, const Indices& which, const ConstView& center);

  [[nodiscard]] Index rows() const { return rows_; }

  /// Of dense rows: out = op(W) x for each row x, as a column.
  void project(const ConstViewOf<S>& W, Op op, ViewOf<S> out) const { blas::gemm<S>(1, W, op, points_, Op::N, 0, out); }

  /// Of sparse rows: out = Wᵀ x + offsets, summed in double precision.
  void project_sparse(const ConstView& W, const ConstView& offsets, ViewOf<S> out) const;

 private:
  struct Entry {
    int column, row;
    double value;
  };

  Index rows_;
  DenseOf<S> points_;
  std::vector<Entry> entries_;  // column by column, so that each direction is read once, from front to back
};

}  // namespace rffcast
