// Rows to and from NumPy's arrays of floats or doubles, and SciPy's CSR matrices. Neither way copies.
#pragma once

#include <pybind11/eigen.h>

#include "rffcast/rows.hpp"

template <>
struct pybind11::detail::type_caster<rffcast::Rows> {
  PYBIND11_TYPE_CASTER(rffcast::Rows, const_name("typing.Any"));

  bool load(handle source, bool /*convert*/) {
    if (hasattr(source, "indptr")) return load_sparse(source);
    return array_t<float>::check_(source) ? load_dense<float>(source) : load_dense<double>(source);
  }

  /// Read-only, and keeps `owner` alive.
  static handle cast(const rffcast::Rows& rows, return_value_policy /*policy*/, handle owner) {
    if (rows.floats()) return view(rows.dense_matrix<float>(), owner).release();
    if (!rows.sparse()) return view(rows.dense_matrix(), owner).release();
    const auto X = rows.sparse_matrix();
    using Ints = Eigen::Map<const Eigen::VectorXi>;
    const tuple parts = make_tuple(view(Eigen::Map<const Eigen::VectorXd>(X.valuePtr(), X.nonZeros()), owner),
                                   view(Ints(X.innerIndexPtr(), X.nonZeros()), owner),
                                   view(Ints(X.outerIndexPtr(), X.rows() + 1), owner));
    return module_::import("scipy.sparse").attr("csr_array")(parts, make_tuple(X.rows(), X.cols())).release();
  }

 private:
  template <class Scalar>
  using Held = array_t<Scalar, array::c_style | array::forcecast>;

  template <class Map>
  static object view(const Map& map, handle owner) {
    return pybind11::cast(map, return_value_policy::reference_internal, owner);
  }

  template <class Scalar>
  Held<Scalar> hold(handle source) {
    Held<Scalar> held(reinterpret_borrow<object>(source));
    held_.push_back(held);
    return held;
  }

  template <class Scalar>
  bool load_dense(handle source) {
    const auto X = hold<Scalar>(source);
    if (X.ndim() != 2) return false;
    value = Eigen::Map<const rffcast::Table<Scalar>>(X.data(), X.shape(0), X.shape(1));
    return true;
  }

  bool load_sparse(handle source) {
    const auto [rows, cols] = source.attr("shape").cast<std::pair<Eigen::Index, Eigen::Index>>();
    const int* starts = hold<int>(source.attr("indptr")).data();
    value = Eigen::Map<const rffcast::Rows::Sparse>(rows, cols, starts[rows], starts,
                                                    hold<int>(source.attr("indices")).data(),
                                                    hold<double>(source.attr("data")).data());
    return true;
  }

  std::vector<object> held_;
};
