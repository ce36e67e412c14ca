#include "linalg/svd.hpp"

#include <stdexcept>
#include <utility>

#include "base/parallel.hpp"
#include "linalg/blas.hpp"
#include "linalg/reductions.hpp"

namespace rffcast {
namespace {

constexpr Index kLeastThreaded = 400;  // of the shorter side; below it LAPACK on one thread is as fast
// From this rank the work dwarfs the time slices that the BLAS's threads lose at each product on a busy machine.
constexpr Index kLeastOnBlasThreads = 2500;

void require_converged(int info) {
  if (info != 0) throw std::runtime_error("LAPACK's singular value decomposition did not converge");
}

/// A = Aᵀ, in tiles that stay in cache.
void transpose(Dense& A) {
  constexpr Index kTile = 64;
  Dense result = allocate(A.cols(), A.rows());
  parallel_for(split(A.rows(), kTile), [&](Span rows) {
    for (const Span cols : split(A.cols(), kTile)) {
      result.block(cols.start, rows.start, cols.size, rows.size) =
          A.block(rows.start, cols.start, rows.size, cols.size).transpose();
    }
  });
  A = std::move(result);
}

}  // namespace

Svd::Svd(Dense A) {
  if (std::min(A.rows(), A.cols()) < kLeastThreaded) {
    by_lapack(std::move(A));
  } else if (A.cols() >= 2 * A.rows()) {  // then the products of a triangular form save more than they cost
    by_triangular_form(std::move(A));
  } else if (A.cols() > A.rows()) {
    transpose(A);
    by_bidiagonal_form(std::move(A));
    U.swap(Vt);
    transpose(U);
    transpose(Vt);
  } else {
    by_bidiagonal_form(std::move(A));
  }
}

void Svd::by_lapack(Dense A) {
  const int m = blas::narrow(A.rows()), n = blas::narrow(A.cols()), rank = std::min(m, n);
  U.resize(m, rank);
  Vt.resize(rank, n);
  sigma.resize(rank);
  if (rank == 0) return;
  Eigen::VectorXi integers(8 * Index{rank});
  require_converged(blas::with_workspace([&](double* work, const int* size, int* info) {
    blas::call(lapack().gesdd, "S", &m, &n, A.data(), &m, sigma.data(), U.data(), &m, Vt.data(), &rank, work, size,
               integers.data(), info);
  }));
}

void Svd::by_triangular_form(Dense A) {
  const Index columns = A.cols();
  TriangularForm form(std::move(A));
  *this = Svd(std::move(form.L));
  widen(Vt, columns);
  for (auto factor = form.factors.rbegin(); factor != form.factors.rend(); ++factor) factor->rotate_back(Vt);
}

void Svd::by_bidiagonal_form(Dense A) {
  const Index rows = A.rows(), rank = A.cols();
  BidiagonalForm form(std::move(A));
  sigma = form.diagonal;
  U = allocate(rank, rank);
  Vt = allocate(rank, rank);
  {
    Dense work = allocate(rank, 3 * rank + 4);
    Eigen::VectorXi integers(8 * rank);
    const int n = blas::narrow(rank);
    int info = 0;
    const auto decompose = [&] {
      blas::call(lapack().bdsdc, "U", "I", &n, sigma.data(), form.above.data(), U.data(), &n, Vt.data(), &n, nullptr,
                 nullptr, work.data(), integers.data(), &info);
    };
    rank >= kLeastOnBlasThreads ? on_blas_threads(decompose) : decompose();
    require_converged(info);
  }
  transpose(U);
  widen(U, rows);
  form.Q.rotate_back(U);
  transpose(U);
  form.P.rotate_back(Vt);
}

Dense triangular_factor(Dense A) {
  transpose(A);
  Dense factor = TriangularForm(std::move(A)).L;
  transpose(factor);
  return factor;
}

}  // namespace rffcast
