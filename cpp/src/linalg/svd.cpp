#include "linalg/svd.hpp"

#include <functional>
#include <stdexcept>

#include "base/parallel.hpp"
#include "linalg/blas.hpp"

namespace rffcast {
namespace {

void run_on(const Dense& A, const std::function<void()>& work) {
  std::min(A.rows(), A.cols()) >= 500 ? on_blas_threads(work) : work();
}

}  // namespace

Svd::Svd(Dense A) {
  const int m = blas::narrow(A.rows()), n = blas::narrow(A.cols()), rank = std::min(m, n);
  U.resize(m, rank);
  Vt.resize(rank, n);
  sigma.resize(rank);
  if (rank == 0) return;
  Eigen::VectorXi integers(8 * Index{rank});
  const int failed = blas::with_workspace([&](double* work, const int* size, int* info) {
    run_on(A, [&] {
      lapack().gesdd("S", &m, &n, A.data(), &m, sigma.data(), U.data(), &m, Vt.data(), &rank, work, size,
                     integers.data(), info);
    });
  });
  if (failed != 0) throw std::runtime_error("LAPACK's singular value decomposition did not converge");
}

Dense triangular_factor(Dense A) {
  const int m = blas::narrow(A.rows()), n = blas::narrow(A.cols());
  Column tau(n);
  blas::with_workspace([&](double* work, const int* size, int* info) {
    run_on(A, [&] { lapack().geqrf(&m, &n, A.data(), &m, tau.data(), work, size, info); });
  });
  return A.topRows(n).triangularView<Eigen::Upper>();
}

}  // namespace rffcast
