#include "features/fourier.hpp"

#include <cmath>

#include "base/simd.hpp"

namespace rffcast {
namespace {

/// The exponent |g| − (‖x‖² + ‖x′‖²)/2 is off by eps times the norms. Past this it comes from x ∓ x′ instead.
constexpr double kLargeNorm2 = 32;
constexpr double kExponentSlack = 1e-12;     // over the norms: more than rounding can have moved the exponent
constexpr double kNegligibleExponent = -40;  // the entry is below eps, whatever its digits

/// With g = xᵀx′, b = exp(exponent) and e = expm1(−2|g|): K_cos = b (1 + e/2) and K_sin = −sign(g) b e/2.
/// This neither overflows nor cancels.
RFFCAST_INLINE inline void pair_entry(double g, double exponent, double& cos, double& sin) {
  const double b = simd::Exponential(exponent < 0 ? exponent : 0).exp();
  const double half = b * simd::Exponential(-2 * std::abs(g)).expm1() / 2;
  cos = b + half;
  sin = std::copysign(half, g);
}

template <class S>
void sincos_each(const S* angles, Index count, S phase, S* cos, S* sin) {
  simd::run([=]() RFFCAST_INLINE {
    if (sin == nullptr) {  // NOLINT(bugprone-branch-clone): it does not look inside the pragmas
#pragma omp simd
      for (Index i = 0; i < count; ++i) cos[i] = simd::cos(angles[i] + phase);
    } else {
#pragma omp simd
      for (Index i = 0; i < count; ++i) simd::sincos(angles[i] + phase, sin[i], cos[i]);
    }
  });
}

class Fourier final : public Family {
 public:
  explicit Fourier(bool pairs) : pairs_(pairs) {}

  [[nodiscard]] Index features_per_frequency() const override { return pairs_ ? 2 : 1; }
  [[nodiscard]] bool ignores_shifts() const override { return !pairs_; }
  [[nodiscard]] bool smooth() const override { return true; }

  /// A phase turns a pair, which ridge regression ignores, and makes the lone last feature of an odd count unbiased.
  [[nodiscard]] Column draw_phases(const Stream& random, Index count) const override { return random.angles(count); }

  void activate(const double* angles, Index count, double phase, double* cos, double* sin) const override {
    Index large = 0;
    simd::run([=, &large]() RFFCAST_INLINE {
      Index sum = 0;
      for (Index i = 0; i < count; ++i) sum += std::abs(angles[i]) > simd::kLargestAngle ? 1 : 0;
      large = sum;
    });
    if (large == 0) return sincos_each(angles, count, phase, cos, sin);
    for (Index i = 0; i < count; ++i) {
      const double angle = angles[i] + phase;
      cos[i] = std::cos(angle);
      if (sin != nullptr) sin[i] = std::sin(angle);
    }
  }

  void activate(const float* angles, Index count, float phase, float* cos, float* sin) const override {
    sincos_each(angles, count, phase, cos, sin);
  }

  void finish_column(KernelPair<Dense>& K, const Points& A, const Points& B, Index from, Index j) const override {
    const bool pairs = pairs_;
    const Index count = A.norm2.size() - from;
    const double* norm2 = A.norm2.data() + from;
    const double own_norm2 = B.norm2(j);
    double* cos = &K.cos(from, j);
    double* exponent = pairs ? &K.sin(from, j) : cos;

    const bool large = A.largest_norm2 + own_norm2 > 2 * kLargeNorm2;
    if (large) {
      for (Index i = 0; i < count; ++i) {
        const double g = cos[i], mean = (norm2[i] + own_norm2) / 2;
        exponent[i] = (pairs ? std::abs(g) : g) - mean;
        const double at_most = exponent[i] + kExponentSlack * mean;
        if (mean > kLargeNorm2 && at_most > kNegligibleExponent && at_most > -std::log(mean / kLargeNorm2)) {
          exponent[i] = -(A.x.col(from + i) - (pairs && g < 0 ? -1.0 : 1.0) * B.x.col(j)).squaredNorm() / 2;
        }
      }
    }
    simd::run([=]() RFFCAST_INLINE {
      if (!large) {
        for (Index i = 0; i < count; ++i)
          exponent[i] = (pairs ? std::abs(cos[i]) : cos[i]) - (norm2[i] + own_norm2) / 2;
      }
      if (pairs) {
        for (Index i = 0; i < count; ++i) pair_entry(cos[i], exponent[i], cos[i], exponent[i]);
      } else {
        for (Index i = 0; i < count; ++i) cos[i] = simd::Exponential(cos[i] < 0 ? cos[i] : 0).exp();
      }
    });
  }

  [[nodiscard]] KernelPair<Column> diagonals(const Points& points) const override {
    const Index n = points.norm2.size();
    KernelPair<Column> K{Column::Ones(n), Column(pairs_ ? n : 0)};
    for (Index i = 0; i < K.sin.size(); ++i) pair_entry(points.norm2(i), 0, K.cos(i), K.sin(i));
    return K;
  }

  /// Past kLargeNorm2 only the rounding of x itself still grows, with ‖x‖.
  [[nodiscard]] double rounding(double norm2) const override {
    return kEps * (1 + std::min(norm2, kLargeNorm2 + std::sqrt(norm2)));
  }

 private:
  bool pairs_;
};

}  // namespace

const Family& cos_sin_family() {
  static const Fourier family(true);
  return family;
}

const Family& random_phase_family() {
  static const Fourier family(false);
  return family;
}

}  // namespace rffcast
