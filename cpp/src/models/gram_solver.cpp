#include "models/gram_solver.hpp"

#include <type_traits>
#include <utility>

#include "linalg/gram.hpp"
#include "models/precision.hpp"

namespace rffcast {
namespace {

/// It works on matrices and rows of order one, which keeps single precision within its range.
template <class S>
class CholeskySolver final : public GramSolver {
 public:
  /// False if one of them is not positive definite.
  bool factor(Dense G, const Column& penalties) {
    const Index n = G.rows();
    const double diagonal = G.trace() / real(std::max<Index>(n, 1));
    scales_ = std::is_same_v<S, float> ? Column(penalties.array() + diagonal) : Column::Ones(penalties.size());
    for (Index l = 0; l < penalties.size(); ++l) {
      DenseOf<S>& L = factors_.emplace_back();
      if constexpr (std::is_same_v<S, double>) {
        if (l + 1 == penalties.size()) L.swap(G);
      }
      if (L.size() == 0) L = lower_copy<S>(G, 1 / scales_(l));
      L.diagonal().array() += static_cast<S>(penalties(l) / scales_(l));
      if (!cholesky<S>(L)) return false;
    }
    return true;
  }

  [[nodiscard]] Dense solve(Dense rhs) const override {
    Column sizes = Column::Ones(rhs.rows());
    if (std::is_same_v<S, float>) sizes = rhs.rowwise().lpNorm<Eigen::Infinity>().array() + 1e-300;
    Dense solutions(length(factors_) * rhs.rows(), rhs.cols());
    for (Index l = 0; l < length(factors_); ++l) {
      DenseOf<S> x = (sizes.cwiseInverse().asDiagonal() * rhs).template cast<S>();
      rffcast::whiten<S>(x, factors_[l]);
      parallel_for(share(x.rows(), 16, 768),
                   [&](Span rows) { solve_right<S>(x.middleRows(rows.start, rows.size), factors_[l], Op::N); });
      solutions.middleRows(l * rhs.rows(), rhs.rows()) = (sizes / scales_(l)).asDiagonal() * x.template cast<double>();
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
      DenseOf<S> whitened = (rows / std::sqrt(scales_(l))).template cast<S>();
      rffcast::whiten<S>(whitened, factors_[l]);
      use(l, whitened.template cast<double>());
    }
  }

 private:
  Column scales_;
  std::vector<DenseOf<S>> factors_;  // of (G + penalty)/scale
};

template <class S>
std::unique_ptr<GramSolver> factored(Dense G, const Column& penalties) {
  auto solver = std::make_unique<CholeskySolver<S>>();
  if (!solver->factor(std::move(G), penalties)) return nullptr;
  return solver;
}

class ReductionSolver final : public GramSolver {
 public:
  ReductionSolver(Band B, const Column& penalties, Index order, Index leverages)
      : B_(std::move(B)), shifted_(B_.shifted(penalties)) {
    if (leverages < kRowsPerRotation * order || !is_large(leverages, order) || penalties.minCoeff() < kLeastPenalty)
      return;
    Dense U = Dense::Identity(order, order);
    B_.rotate(U);
    single_U_ = parallel_cast<float>(U);
  }

  [[nodiscard]] Dense solve(Dense rhs) const override {
    B_.rotate(rhs);
    Dense solutions = shifted_.solve(rhs);
    B_.rotate_back(solutions);
    return solutions;
  }

  [[nodiscard]] Dense forms(Dense rows) const override {
    if (single_U_.size() == 0) return precise_forms(std::move(rows));
    Dense result = shifted_.forms(blas::product<float>(rows.cast<float>(), Op::N, single_U_, Op::N).cast<double>());
    Indices high;
    for (Index i = 0; i < rows.rows(); ++i) {
      if (!(result.row(i).array() <= kHighLeverage).all()) high.push_back(i);
    }
    if (!high.empty())
      result(high, Eigen::seqN(0, result.cols())) = precise_forms(rows(high, Eigen::seqN(0, rows.cols())));
    return result;
  }

  void whiten(Dense rows, const Use& use) const override {
    B_.rotate(rows);
    for (Index l = 0; l < shifted_.count(); ++l) use(l, shifted_.whiten(rows, l));
  }

 private:
  // Rounding a row to single precision moves its leverage by at most 4e-7/√penalty, whatever the spectrum. That is
  // harmless unless 1 − leverage is small too, and those rows are done again.
  static constexpr double kLeastPenalty = 1e-5, kHighLeverage = 0.9;
  static constexpr Index kRowsPerRotation = 4;  // for each column of U; they pay for forming it

  [[nodiscard]] Dense precise_forms(Dense rows) const {
    B_.rotate(rows);
    return shifted_.forms(rows);
  }

  Band B_;
  ShiftedBand shifted_;
  DenseOf<float> single_U_;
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

std::unique_ptr<GramSolver> cholesky_solver(Dense G, const Column& penalties, bool single) {
  return (single ? factored<float> : factored<double>)(std::move(G), penalties);
}

std::unique_ptr<GramSolver> reduction_solver(Band B, const Column& penalties, Index order, Index leverages) {
  return std::make_unique<ReductionSolver>(std::move(B), penalties, order, leverages);
}

std::unique_ptr<GramSolver> eigen_solver(Dense axes, const Column& values, const Column& penalties, double least) {
  const Dense shifted = values.replicate(1, penalties.size()).rowwise() + penalties.transpose();
  return std::make_unique<EigenSolver>(std::move(axes), shifted.cwiseMax(least).cwiseInverse());
}

}  // namespace rffcast
