#include "engines/ridge_axis.hpp"

#include <cmath>

#include "linalg/blas.hpp"

namespace rffcast {
namespace {

constexpr Index kNodes = RidgeAxis::kNodes;

/// The Chebyshev points of the first kind, and the matrices from values there to coefficients and to slopes.
struct Chebyshev {
  Column x{kNodes};
  Dense to_coefficients{kNodes, kNodes}, to_slopes;

  Chebyshev() {
    Dense slopes(kNodes, kNodes);
    for (Index i = 0; i < kNodes; ++i) {
      const double angle = kPi * (real(i) + 0.5) / kNodes;
      x(i) = std::cos(angle);
      for (Index k = 0; k < kNodes; ++k) {
        to_coefficients(k, i) = (k == 0 ? 1.0 : 2.0) / kNodes * std::cos(real(k) * angle);
        slopes(i, k) = real(k) * std::sin(real(k) * angle) / std::sin(angle);
      }
    }
    to_slopes = blas::product(slopes, Op::N, to_coefficients, Op::N);
  }
};

const Chebyshev& chebyshev() {
  static const Chebyshev instance;
  return instance;
}

}  // namespace

int RidgeAxis::level(double mu) { return static_cast<int>(std::floor(std::log(mu) / std::log(kRatio))); }

Column RidgeAxis::nodes() const {
  const Eigen::ArrayXd along = (chebyshev().x.array() + 1) / 2;
  Column mu(panels() * kNodes);
  if (from_zero_) mu.head(kNodes) = std::pow(kRatio, low_) * along;
  for (int k = low_; k < high_; ++k) {
    mu.segment(mu.size() - (high_ - k) * kNodes, kNodes) = std::pow(kRatio, k) * (std::log(kRatio) * along).exp();
  }
  return mu;
}

Column RidgeAxis::derivative(const Column& values) const {
  Column per_x = std::log(kRatio) / 2 * nodes();  // dμ/dx
  if (from_zero_) per_x.head(kNodes).setConstant(std::pow(kRatio, low_) / 2);
  Dense panels_of = values.reshaped(kNodes, panels());
  panels_of.rowwise() -= panels_of.row(0).eval();  // so that a constant has no slope at all
  return blas::product(chebyshev().to_slopes, Op::N, panels_of, Op::N).reshaped().cwiseQuotient(per_x);
}

Dense RidgeAxis::coefficients(const ConstView& values) const {
  Dense result(values.rows(), values.cols());
  for (const Span panel : split(values.cols(), kNodes)) {
    const Column level = values.col(panel.start);
    blas::gemm(1, values.middleCols(panel.start, kNodes).colwise() - level, Op::N, chebyshev().to_coefficients, Op::T,
               0, result.middleCols(panel.start, kNodes));
    result.col(panel.start) += level;
  }
  return result;
}

std::optional<RidgeAxis::Place> RidgeAxis::place(double mu, double position) const {
  if (!(position < high_)) return std::nullopt;
  if (position < low_) return from_zero_ ? std::optional(Place{0, 2 * std::ldexp(mu, -4 * low_) - 1}) : std::nullopt;
  const double k = std::floor(position);
  return Place{panels() - (high_ - static_cast<Index>(k)), 2 * (position - k) - 1};
}

RidgeAxis::Basis RidgeAxis::basis(double x) {
  Basis T;
  T(0) = 1;
  T(1) = x;
  for (Index k = 2; k < kNodes; ++k) T(k) = 2 * T(k / 2) * T(k - k / 2) - T(k % 2);
  return T;
}

}  // namespace rffcast
