// The arcsine and the error function without branches, for loops that vectorise. Their errors are absolute: a few eps.
#pragma once

#include <array>
#include <type_traits>

#include "base/dense.hpp"
#include "base/simd.hpp"

namespace rffcast::simd {

/// Σ_j x^j / (First + 2j), up to 1/Last
template <int First, int Last>
RFFCAST_INLINE inline double odd_series(double x) {
  if constexpr (First >= Last) {
    return 1.0 / First;
  } else {
    return 1.0 / First + x * odd_series<First + 2, Last>(x);
  }
}

/// asin ρ, given √(1 − ρ²), which keeps the digits that ρ loses near ±1.
RFFCAST_INLINE inline double asin(double rho, double complement) {
  // Half the angle has the tangent y/x ≤ 1. Past tan(π/8) it is measured from π/4.
  const double y = std::abs(rho), x = 1 + complement;
  const bool steep = y > 0.4142135623730950 * x;
  const double t = (steep ? y - x : y) / (steep ? y + x : x);
  return std::copysign((steep ? kPi / 2 : 0) + 2 * t * odd_series<1, 39>(-t * t), rho);
}

/// erf x / x as a Chebyshev series in x², interpolated from std::erf when it is made.
template <class Scalar>
class Erf {
 public:
  Erf() {
    const long double pi = std::acos(-1.0L);
    for (int k = 0; k < kTerms; ++k) {
      long double sum = 0;
      for (int node = 0; node < kTerms; ++node) {
        const long double angle = pi * (node + 0.5L) / kTerms, x = kReach * std::cos(angle / 2);
        sum += std::erf(x) / x * std::cos(k * angle);
      }
      series_[k] = static_cast<Scalar>(2 * sum / kTerms);
    }
  }

  RFFCAST_INLINE Scalar operator()(Scalar x) const {
    const Scalar size = std::abs(x) < kReach ? std::abs(x) : kReach;
    const Scalar twice_u = 4 / (kReach * kReach) * size * size - 2;
    Scalar b1 = 0, b2 = 0;  // of Clenshaw's recurrence
#pragma GCC unroll 64
    for (int k = kTerms - 1; k > 0; --k) {
      const Scalar b0 = twice_u * b1 + (series_[k] - b2);
      b2 = b1;
      b1 = b0;
    }
    return std::copysign(size * ((twice_u * b1 + series_[0]) / 2 - b2), x);
  }

 private:
  static constexpr bool kSingle = std::is_same_v<Scalar, float>;
  static constexpr Scalar kReach = kSingle ? 3.8 : 5.9;  // past it erf is 1 within eps
  static constexpr int kTerms = kSingle ? 16 : 36;       // later ones are below eps

  std::array<Scalar, kTerms> series_{};
};

}  // namespace rffcast::simd
