#include "engines/spectral/ridge_axis.hpp"

#include <cmath>

#include "linalg/blas.hpp"

namespace rffcast {
namespace {

/// The Chebyshev points of the first kind, and the matrices from values there to coefficients and to slopes.
struct Chebyshev {
  Column x;
  Dense to_coefficients, to_slopes;

  explicit Chebyshev(Index order) : x(order), to_coefficients(order, order) {
    Dense slopes(order, order);
    for (Index i = 0; i < order; ++i) {
      const double angle = kPi * (real(i) + 0.5) / real(order);
      x(i) = std::cos(angle);
      for (Index k = 0; k < order; ++k) {
        to_coefficients(k, i) = (k == 0 ? 1.0 : 2.0) / real(order) * std::cos(real(k) * angle);
        slopes(i, k) = real(k) * std::sin(real(k) * angle) / std::sin(angle);
      }
    }
    to_slopes = blas::product(slopes, Op::N, to_coefficients, Op::N);
  }
};

const Chebyshev& chebyshev(Index order) {
  static const std::vector<Chebyshev> all = [] {
    std::vector<Chebyshev> made;
    for (Index count = 0; count <= RidgeAxis::kMostNodes; ++count) made.emplace_back(count);
    return made;
  }();
  return all[order];
}

}  // namespace

Index RidgeAxis::order_for(double error) {
  return std::clamp<Index>(std::lround(1 - std::log(error) / std::log(4.7)), 10, kMostNodes);
}

double RidgeAxis::position(double mu) { return std::log(mu) / std::log(kRatio); }

int RidgeAxis::level(double mu) { return static_cast<int>(std::floor(position(mu))); }

Column RidgeAxis::nodes(Index panel) const {
  const Eigen::ArrayXd along = (chebyshev(order_).x.array() + 1) / 2;
  if (from_zero_ && panel == 0) return std::pow(kRatio, low_) * along;
  return std::pow(kRatio, high_ - panels() + panel) * (std::log(kRatio) * along).exp();
}

Column RidgeAxis::nodes() const {
  Column mu(panels() * order_);
  for (Index panel = 0; panel < panels(); ++panel) mu.segment(panel * order_, order_) = nodes(panel);
  return mu;
}

// Each panel's first value is taken off, so that a constant leaves no rounding in the slope or the higher terms.
Dense RidgeAxis::derivative(const ConstView& values, Index first) const {
  Dense result(values.rows(), values.cols());
  for (const Span span : split(values.cols(), order_)) {
    const Index panel = first + span.start / order_;
    Column per_x = std::log(kRatio) / 2 * nodes(panel);  // dμ/dx
    if (from_zero_ && panel == 0) per_x.setConstant(std::pow(kRatio, low_) / 2);
    auto slopes = result.middleCols(span.start, order_);
    blas::gemm(1, values.middleCols(span.start, order_).colwise() - values.col(span.start), Op::N,
               chebyshev(order_).to_slopes, Op::T, 0, slopes);
    slopes.array().rowwise() /= per_x.transpose().array();
  }
  return result;
}

Dense RidgeAxis::coefficients(const ConstView& values, Index terms) const {
  terms = std::min(terms, order_);
  Dense result(values.rows(), values.cols() / order_ * terms);
  for (Index panel = 0; panel < values.cols() / order_; ++panel) {
    const auto level = values.col(panel * order_);
    blas::gemm(1, values.middleCols(panel * order_, order_).colwise() - level, Op::N,
               chebyshev(order_).to_coefficients.topRows(terms), Op::T, 0, result.middleCols(panel * terms, terms));
    result.col(panel * terms) += level;
  }
  return result;
}

std::optional<RidgeAxis::Place> RidgeAxis::place(double mu, double position) const {
  if (!(position < high_)) return std::nullopt;
  if (position < low_) return from_zero_ ? std::optional(Place{0, 2 * std::ldexp(mu, -4 * low_) - 1}) : std::nullopt;
  const double k = std::floor(position);
  return Place{panels() - (high_ - static_cast<Index>(k)), 2 * (position - k) - 1};
}

RidgeAxis::Basis RidgeAxis::basis(double x) const {
  Basis T(order_);
  T(0) = 1;
  T(1) = x;
  for (Index k = 2; k < order_; ++k) T(k) = 2 * T(k / 2) * T(k - k / 2) - T(k % 2);
  return T;
}

}  // namespace rffcast
