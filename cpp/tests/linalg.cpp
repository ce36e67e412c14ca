// The reductions, against plain products and solves.
#include <doctest/doctest.h>

#include <Eigen/Cholesky>
#include <algorithm>
#include <climits>
#include <functional>

#include "base/parallel.hpp"
#include "engines/spectral/skeleton.hpp"
#include "linalg/band.hpp"
#include "linalg/blas.hpp"
#include "linalg/svd.hpp"

namespace {

using namespace rffcast;

bool close(const Dense& found, const Dense& expected) { return (found - expected).norm() <= 1e-13 * expected.norm(); }

Dense gram(const Dense& A, Op op) { return blas::product(A, op, A, op == Op::N ? Op::T : Op::N); }

}  // namespace

TEST_CASE("a band multiplies, solves and has traces as its matrix does") {
  const Call call;
  for (const Index n : {1, 2, 9, 10, 17, 73, 499}) {
    Dense A = gram(Dense::Random(n, n), Op::N);
    A.col(0).tail(n - 1).setZero();  // its reflector is the identity
    A.row(0).tail(n - 1).setZero();
    Dense lower = A;
    lower.triangularView<Eigen::StrictlyUpper>().setConstant(kNaN);
    const Band B(lower);
    const auto rotated = [&](Dense X, bool back) {
      back ? B.rotate_back(X) : B.rotate(X);
      return X;
    };
    const Dense X = Dense::Random(29, n), XU = rotated(X, false);
    CHECK(close(rotated(B.multiply(XU), true), blas::product(X, Op::N, A, Op::N)));

    const Column shifts = Column::LinSpaced(11, real(n), 2 * real(n));
    const ShiftedBand shifted = B.shifted(shifts);
    const Eigen::LLT<Dense> last(A + shifts(10) * Dense::Identity(n, n));
    const Dense Q = last.solve(Dense::Identity(n, n)), XQ = X * Q, whitened = shifted.whiten(XU, 10);
    CHECK(close(rotated(shifted.solve(XU).bottomRows(X.rows()), true), XQ));
    CHECK(close(shifted.forms(XU).col(10), row_dots(XQ, X)));
    CHECK(close(gram(whitened, Op::N), XQ * X.transpose()));
    CHECK(close(B.sums(XU, XU, shifts).col(10),
                Eigen::Vector3d(row_dots(XQ, X).sum(), row_dots(XQ * A, XQ).sum(), XQ.squaredNorm())));
    const double log_det = (last.matrixLLT().diagonal().array().square() / (1 + shifts(10))).log().sum();
    const Dense QA = Q * A;
    CHECK(close(B.traces(shifts, 1).col(10), Eigen::Vector4d(log_det, QA.trace(), Q.trace(), row_dots(QA, Q).sum())));
    CHECK(B.definite(1e-9));
    CHECK(!B.definite(-1.001 * A.diagonal().minCoeff()));
    CHECK(B.bound() >= 0.999 * A.diagonal().maxCoeff());
  }
}

TEST_CASE("a skeleton gives every node's resolvent from few shifts") {
  const Column nodes = Eigen::pow(10.0, Eigen::ArrayXd::LinSpaced(150, -6, 4));
  for (const double tolerance : {1e-6, 1e-11}) {
    const Skeleton skeleton(nodes, {1e-3, 1e3, 0}, Eigen::ArrayXd::Constant(150, tolerance));
    CHECK(skeleton.shifts.size() < 60);
    for (const double lambda : Eigen::pow(10.0, Eigen::ArrayXd::LinSpaced(61, -3, 3)).eval()) {
      const Column found = skeleton.weights.transpose() * (skeleton.shifts.array() + lambda).inverse().matrix();
      CHECK((found.array() * (nodes.array() + lambda) - 1).abs().maxCoeff() < 2 * tolerance);
    }
  }
}

TEST_CASE("singular vectors are orthonormal and give back the matrix") {
  const Call call;
  for (const auto& [rows, cols] : {std::pair(30, 7), {401, 401}, {450, 416}, {403, 500}, {400, 833}}) {
    Dense A = Dense::Random(rows, cols);
    A.col(0).setZero();
    A.row(2) = A.row(1);
    const Svd svd(A);
    const Dense identity = Dense::Identity(svd.sigma.size(), svd.sigma.size());
    CHECK(std::is_sorted(svd.sigma.begin(), svd.sigma.end(), std::greater()));
    CHECK(close(gram(svd.U, Op::T), identity));
    CHECK(close(gram(svd.Vt, Op::N), identity));
    CHECK(close(blas::product(svd.U * svd.sigma.asDiagonal(), Op::N, svd.Vt, Op::N), A));
  }
}

TEST_CASE("a triangular factor has the Gram matrix of its source") {
  const Call call;
  const Dense A = Dense::Random(300, 203), R = triangular_factor(A);
  CHECK(R.isUpperTriangular(0));
  CHECK(close(gram(R, Op::T), gram(A, Op::T)));
}

TEST_CASE("a workspace past 32 bits is refused") {
  const auto workspace = [](double n) { return 3 * n * n + 4 * n; };
  CHECK(workspace(Svd::kLargestOrder) <= INT_MAX);
  for (const double answer : {workspace(Svd::kLargestOrder + 1), -2e9}) {
    CHECK_THROWS_AS(blas::with_workspace([&](double* work, const int*, int*) { *work = answer; }), TooLarge);
  }
}
