// The rows of X, as the caller holds them.
#pragma once

#include <Eigen/SparseCore>
#include <memory>
#include <type_traits>
#include <utility>

#include "rffcast/types.hpp"

namespace rffcast {

/// Binds to any Eigen matrix, dense or sparse. A row-major one of doubles, or a dense one of floats, is not copied, and
/// must then outlive it. Floats stay floats, and sparse rows stay sparse.
class Rows {
 public:
  using Sparse = Eigen::SparseMatrix<double, Eigen::RowMajor>;

  /// The stored entries of one row. All others are zero.
  template <class Scalar>
  struct Row {
    Eigen::Map<const Eigen::Array<Scalar, Eigen::Dynamic, 1>> values;
    const int* columns;  ///< rising; null if the row is dense

    [[nodiscard]] Index column(Index k) const { return columns != nullptr ? columns[k] : k; }
  };

  Rows() = default;

  template <class Derived>
  Rows(const Eigen::DenseBase<Derived>& X) : rows_(X.rows()), cols_(X.cols()) {
    using Scalar = std::conditional_t<std::is_same_v<typename Derived::Scalar, float>, float, double>;
    const auto view = std::make_shared<const Eigen::Ref<const Table<Scalar>>>(X.derived().template cast<Scalar>());
    values_ = view->data();
    stride_ = view->outerStride();
    floats_ = std::is_same_v<Scalar, float>;
    owner_ = view;
  }

  template <class Derived>
  Rows(const Eigen::SparseMatrixBase<Derived>& X) : rows_(X.rows()), cols_(X.cols()) {
    const auto view = std::make_shared<const Eigen::Ref<const Sparse, Eigen::StandardCompressedFormat>>(
        X.derived().template cast<double>());
    values_ = view->valuePtr();
    starts_ = view->outerIndexPtr();
    columns_ = view->innerIndexPtr();
    owner_ = view;
  }

  /// Rows that own the contents of this matrix, which is left empty.
  template <class Plain>
  static Rows taking(Plain& X) {
    const auto kept = std::make_shared<Plain>();
    kept->swap(X);
    Rows rows(*kept);
    rows.owner_ = kept;
    return rows;
  }

  [[nodiscard]] Index rows() const { return rows_; }
  [[nodiscard]] Index cols() const { return cols_; }
  [[nodiscard]] Index size() const { return rows_ * cols_; }
  [[nodiscard]] bool sparse() const { return starts_ != nullptr; }
  [[nodiscard]] bool floats() const { return floats_; }

  /// How many entries are stored.
  [[nodiscard]] Index stored() const { return sparse() ? starts_[rows_] - starts_[0] : size(); }

  /// use(row i), which is a Row of doubles or of floats.
  template <class Use>
  [[nodiscard]] auto visit(Index i, const Use& use) const {
    if (floats_) return use(Row<float>{{static_cast<const float*>(values_) + i * stride_, cols_}, nullptr});
    const auto* values = static_cast<const double*>(values_);
    if (!sparse()) return use(Row<double>{{values + i * stride_, cols_}, nullptr});
    return use(Row<double>{{values + starts_[i], starts_[i + 1] - starts_[i]}, columns_ + starts_[i]});
  }

  [[nodiscard]] double operator()(Index i, Index j) const {
    return visit(i, [j](const auto& row) -> double {
      if (row.columns == nullptr) return row.values(j);
      const Index k = std::lower_bound(row.columns, row.columns + row.values.size(), j) - row.columns;
      return k < row.values.size() && row.columns[k] == j ? row.values(k) : 0;
    });
  }

  /// The matrix itself, which must be dense and of this type.
  template <class Scalar = double>
  [[nodiscard]] Eigen::Map<const Table<Scalar>, 0, Eigen::OuterStride<>> dense_matrix() const {
    if (sparse() || floats_ != std::is_same_v<Scalar, float>) throw std::logic_error("the rows are of another type");
    return {static_cast<const Scalar*>(values_), rows_, cols_, Eigen::OuterStride<>(stride_)};
  }

  [[nodiscard]] Eigen::Map<const Sparse> sparse_matrix() const {
    if (!sparse()) throw std::logic_error("the rows are dense");
    return {rows_, cols_, stored(), starts_, columns_, static_cast<const double*>(values_)};
  }

 private:
  Index rows_ = 0, cols_ = 0, stride_ = 0;
  bool floats_ = false;
  const void* values_ = nullptr;
  const int *starts_ = nullptr, *columns_ = nullptr;
  std::shared_ptr<const void> owner_;
};

}  // namespace rffcast
