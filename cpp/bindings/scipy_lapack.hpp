// The extension ships no BLAS: it borrows the one that SciPy exports for Cython.
#pragma once

namespace rffcast {

/// Fills the table behind lapack(), once. Needs the GIL.
void borrow_scipy_lapack();

}  // namespace rffcast
