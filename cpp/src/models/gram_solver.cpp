#include "models/gram_solver.hpp"

#include <utility>

#include "linalg/blocked.hpp"

namespace rffcast {
namespace {

class CholeskySolver final : public GramSolver {
 public:
  explicit CholeskySolver(std::vector<Dense> factors) : factors_(std::move(factors)) {}

  [[nodiscard]] Dense solve(Dense rhs) const override {
    Dense solutions = rhs.replicate(length(factors_), 1);
    for (Index l = 0; l < length(factors_); ++l) {
      rffcast::whiten(solutions.middleRows(l * rhs.rows(), rhs.rows()), factors_[l]);
      solve_right(solutions.middleRows(l * rhs.rows(), rhs.rows()), factors_[l], Op::N);
    }
    return solutions;
  }

  [[nodiscard]] Dense forms(Dense rows) const override {
    Dense result(rows.rows(), length(factors_));
    whiten(std::move(rows), [&](Index l, const Dense& whitened) { result.col(l) = row_dots(whitened, whitened); });
    return result;
  }

  void whiten(Dense rows, const Use& use) const override {
    for (Index l = 0; l < length(factors_); ++l) {
      Dense whitened = rows;
      rffcast::whiten(whitened, factors_[l]);
      use(l, whitened);
    }
  }

 private:
  std::vector<Dense> factors_;
};

class ReductionSolver final : public GramSolver {
 public:
  ReductionSolver(Tridiagonal T, const Column& penalties) : T_(std::move(T)), shifted_(T_.shifted(penalties)) {}

  [[nodiscard]] Dense solve(Dense rhs) const override {
    T_.rotate(rhs);
    Dense solutions = shifted_.solve(rhs, {0, shifted_.count()});
    T_.rotate_back(solutions);
    return solutions;
  }

  [[nodiscard]] Dense forms(Dense rows) const override {
    T_.rotate(rows);
    return shifted_.forms(rows);
  }

  void whiten(Dense rows, const Use& use) const override {
    T_.rotate(rows);
    for (Index l = 0; l < shifted_.count(); ++l) use(l, shifted_.whiten(rows, l));
  }

 private:
  Tridiagonal T_;
  ShiftedTridiagonal shifted_;
};

class EigenSolver final : public GramSolver {
 public:
  EigenSolver(Dense axes, Dense inverses) : axes_(std::move(axes)), inverses_(std::move(inverses)) {}

  [[nodiscard]] Dense solve(Dense rhs) const override {
    const Dense along = blas::product(rhs, Op::N, axes_, Op::N);
    Dense scaled(inverses_.cols() * rhs.rows(), along.cols());
    for (Index l = 0; l < inverses_.cols(); ++l) {
      scaled.middleRows(l * rhs.rows(), rhs.rows()) = along * inverses_.col(l).asDiagonal();
    }
    return parallel_product(scaled, Op::N, axes_, Op::T);
  }

  [[nodiscard]] Dense forms(Dense rows) const override {
    return blas::product(blas::product(rows, Op::N, axes_, Op::N).cwiseAbs2(), Op::N, inverses_, Op::N);
  }

  void whiten(Dense rows, const Use& use) const override {
    rows = blas::product(rows, Op::N, axes_, Op::N);
    for (Index l = 0; l < inverses_.cols(); ++l) use(l, rows * inverses_.col(l).cwiseSqrt().asDiagonal());
  }

 private:
  Dense axes_;
  Dense inverses_;  // eigenvalues × penalties
};

}  // namespace

std::unique_ptr<GramSolver> cholesky_solver(Dense G, const Column& penalties) {
  std::vector<Dense> factors(penalties.size());
  for (Index l = 1; l < penalties.size(); ++l) factors[l] = lower_copy(G);
  factors[0] = std::move(G);
  for (Index l = 0; l < penalties.size(); ++l) {
    factors[l].diagonal().array() += penalties(l);
    if (!cholesky(factors[l])) return nullptr;
  }
  return std::make_unique<CholeskySolver>(std::move(factors));
}

std::unique_ptr<GramSolver> reduction_solver(Tridiagonal T, const Column& penalties) {
  return std::make_unique<ReductionSolver>(std::move(T), penalties);
}

std::unique_ptr<GramSolver> eigen_solver(Dense axes, const Column& values, const Column& penalties, double least) {
  const Dense shifted = values.replicate(1, penalties.size()).rowwise() + penalties.transpose();
  return std::make_unique<EigenSolver>(std::move(axes), shifted.cwiseMax(least).cwiseInverse());
}

}  // namespace rffcast
