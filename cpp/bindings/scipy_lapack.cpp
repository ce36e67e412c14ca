#include "scipy_lapack.hpp"

#include <pybind11/pybind11.h>

#include <string>

#include "base/lapack.hpp"

namespace py = pybind11;

namespace rffcast {
namespace {

Lapack table{};

template <class Function>
void borrow(Function*& entry, const py::dict& exported, const std::string& name) {
  const auto capsule = exported[name.c_str()].cast<py::capsule>();
  const std::string signature = capsule.name();
  if (signature.find(", int *") == std::string::npos) {
    throw py::import_error("SciPy exports " + name + " as " + signature +
                           ", but rffcast needs a SciPy built with 32-bit LAPACK integers");
  }
  entry = reinterpret_cast<Function*>(capsule.get_pointer());
}

template <class S>
void borrow_all(Routines<S>& routines, const std::string& prefix, const py::dict& blas, const py::dict& lapack) {
  borrow(routines.gemv, blas, prefix + "gemv");
  borrow(routines.gemm, blas, prefix + "gemm");
  borrow(routines.syrk, blas, prefix + "syrk");
  borrow(routines.trmm, blas, prefix + "trmm");
  borrow(routines.trsm, blas, prefix + "trsm");
  borrow(routines.potrf, lapack, prefix + "potrf");
}

}  // namespace

void borrow_scipy_lapack() {
  const py::dict blas = py::module_::import("scipy.linalg.cython_blas").attr("__pyx_capi__");
  const py::dict lapack = py::module_::import("scipy.linalg.cython_lapack").attr("__pyx_capi__");
  borrow_all<float>(table, "s", blas, lapack);
  borrow_all<double>(table, "d", blas, lapack);
  borrow(table.larfg, lapack, "dlarfg");
  borrow(table.geqrf, lapack, "dgeqrf");
  borrow(table.gesdd, lapack, "dgesdd");
  borrow(table.bdsdc, lapack, "dbdsdc");
}

const Lapack& lapack() { return table; }

}  // namespace rffcast
