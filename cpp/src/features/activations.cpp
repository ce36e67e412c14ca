#include "features/activations.hpp"

#include "features/special.hpp"

namespace rffcast {
namespace {

constexpr double kRootHalf = 0.70710678118654752440;

/// Where inner products would leave an angle this many eps off, it comes from the points themselves.
constexpr double kMostLoss = 16;

// Each kernel depends on the correlation ρ of θ + ε at the two points, on its complement √(1 − ρ²), and on the product
// of the two standard deviations. ε is independent noise of variance kBlur.

struct Relu {
  static constexpr bool kSmooth = true, kHomogeneous = true;
  static constexpr bool kNeedsComplement = false;  // near ρ = ±1 its error cancels between the two terms of the kernel
  static constexpr double kBlur = 0;

  /// That of one more column. A larger one switches whole features on or off, which the theory takes to be rare: on
  /// images a variance of one triples its error, and makes no better model.
  static double bias(Index p) { return 1 / std::sqrt(real(p)); }

  template <class Scalar>
  static auto activation() {
    return [](Scalar theta) RFFCAST_INLINE { return theta > 0 ? theta : 0; };
  }

  RFFCAST_INLINE static double kernel(double rho, double complement, double deviations) {
    return deviations / kPi * (complement + rho * (kPi / 2 + simd::asin(rho, complement)));
  }

  static double rounding(double norm2) { return 2 * kEps * (1 + norm2); }
};

struct Sign {
  static constexpr bool kSmooth = false, kHomogeneous = false, kNeedsComplement = true;
  static constexpr double kBlur = 0;

  /// σ is odd, so all that is even in a model comes from the bias.
  static double bias(Index /*p*/) { return 1; }

  template <class Scalar>
  static auto activation() {
    return [](Scalar theta) RFFCAST_INLINE { return std::copysign(static_cast<Scalar>(kRootHalf), theta); };
  }

  RFFCAST_INLINE static double kernel(double rho, double complement, double /*deviations*/) {
    return 2 / kPi * simd::asin(rho, complement);
  }

  static double rounding(double /*norm2*/) { return kEps * kMostLoss; }
};

/// erf θ is the mean of sign(θ + ε).
struct Erf : Sign {
  static constexpr bool kSmooth = true;
  static constexpr double kBlur = 0.5;

  template <class Scalar>
  static auto activation() {
    static const simd::Erf<Scalar> made;
    return [erf = made](Scalar theta) RFFCAST_INLINE { return static_cast<Scalar>(kRootHalf) * erf(theta); };
  }

  /// The blur keeps the complement above 1/√(3 + 2‖x‖²).
  static double rounding(double norm2) { return kEps * std::min(kMostLoss, std::sqrt(3 + 2 * norm2)); }
};

/// How θ + ε goes together at two points, from their squared norms and their inner product. Everything is divided by
/// the variances first, so that nothing overflows.
struct Correlation {
  RFFCAST_INLINE Correlation(double norm2, double other_norm2, double inner, double bias2, double blur) {
    const double over = 1 / (norm2 + bias2 + blur), other_over = 1 / (other_norm2 + bias2 + blur);
    unit = std::sqrt(over) * std::sqrt(other_over);
    rho = (inner + bias2) * unit;
    blurred = blur * (over + other_over - blur * over * other_over);
    cancelling = norm2 * over * (other_norm2 * other_over) + bias2 * unit * ((norm2 + other_norm2) * unit);
    const double apart = cancelling - inner * unit * ((inner + 2 * bias2) * unit);
    complement = std::sqrt(blurred + (apart > 0 ? apart : 0));
  }

  /// The complement is off by eps · cancelling/complement.
  [[nodiscard]] RFFCAST_INLINE bool rough() const { return cancelling > kMostLoss * complement; }

  /// By Lagrange's identity, 1 − ρ² = blurred + unit² (‖x ∧ x′‖² + bias² ‖x − x′‖²).
  void refine(const Eigen::Ref<const Column>& x, const Eigen::Ref<const Column>& other, double bias) {
    const double norm2 = x.squaredNorm(), across = (other - x.dot(other) / norm2 * x).norm();
    complement =
        std::sqrt(blurred + square(unit * std::sqrt(norm2) * across) + square(unit * bias * (x - other).norm()));
  }

  double unit;  // one over the product of the standard deviations
  double rho, complement;
  double blurred, cancelling;  // of 1 − ρ²: what ε adds, and the size of the terms whose difference is the rest
};

template <class Sigma>
class Activation final : public Family {
 public:
  [[nodiscard]] Index features_per_frequency() const override { return 1; }
  [[nodiscard]] bool ignores_shifts() const override { return false; }
  [[nodiscard]] bool smooth() const override { return Sigma::kSmooth; }
  [[nodiscard]] bool homogeneous() const override { return Sigma::kHomogeneous; }

  [[nodiscard]] Column draw_phases(const Stream& random, Index count) const override { return random.normal(count, 1); }
  [[nodiscard]] double bias(Index p) const override { return Sigma::bias(p); }

  void activate(const double* angles, Index count, double phase, double* first, double* second) const override {
    apply(angles, count, phase, first, second);
  }

  void activate(const float* angles, Index count, float phase, float* first, float* second) const override {
    apply(angles, count, phase, first, second);
  }

  void finish_column(KernelPair<Dense>& K, const Points& A, const Points& B, Index from, Index j) const override {
    const Index count = A.norm2.size() - from;
    const double* norm2 = A.norm2.data() + from;
    const double own_norm2 = B.norm2(j), bias2 = square(A.bias);
    double* entries = &K.cos(from, j);
    simd::run([=]() RFFCAST_INLINE {
      for (Index i = 0; i < count; ++i) {
        const Correlation c(norm2[i], own_norm2, entries[i], bias2, Sigma::kBlur);
        entries[i] = Sigma::kNeedsComplement && c.rough() ? kNaN : entry(c);  // left to the loop below
      }
    });
    for (Index i = 0; i < count; ++i) {
      if (!std::isnan(entries[i])) continue;
      const auto x = A.x.col(from + i), other = B.x.col(j);
      Correlation c(norm2[i], own_norm2, x.dot(other), bias2, Sigma::kBlur);
      c.refine(x, other, A.bias);
      entries[i] = entry(c);
    }
  }

  [[nodiscard]] KernelPair<Column> diagonals(const Points& points) const override {
    const auto own = [&](double norm2) {
      Correlation c(norm2, norm2, norm2, square(points.bias), Sigma::kBlur);
      c.complement = std::sqrt(c.blurred);
      return entry(c);
    };
    return {points.norm2.unaryExpr(own), {}};
  }

  [[nodiscard]] double rounding(double norm2) const override { return Sigma::rounding(norm2); }

 private:
  RFFCAST_INLINE static double entry(const Correlation& c) { return Sigma::kernel(c.rho, c.complement, 1 / c.unit); }

  /// The second feature is that of −w.
  template <class Scalar>
  static void apply(const Scalar* angles, Index count, Scalar phase, Scalar* first, Scalar* second) {
    const auto sigma = Sigma::template activation<Scalar>();
    simd::run([=]() RFFCAST_INLINE {
      if (second == nullptr) {  // NOLINT(bugprone-branch-clone): it does not look inside the pragmas
#pragma omp simd
        for (Index i = 0; i < count; ++i) first[i] = sigma(phase + angles[i]);
      } else {
#pragma omp simd
        for (Index i = 0; i < count; ++i) {
          const Scalar angle = angles[i];
          first[i] = sigma(phase + angle);
          second[i] = sigma(phase - angle);
        }
      }
    });
  }
};

template <class Sigma>
const Family& the() {
  static const Activation<Sigma> family;
  return family;
}

}  // namespace

const Family& relu_family() { return the<Relu>(); }
const Family& sign_family() { return the<Sign>(); }
const Family& erf_family() { return the<Erf>(); }

}  // namespace rffcast
