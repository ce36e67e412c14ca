// Loops compiled for several instruction sets, and elementary functions without branches for them to inline.
#pragma once

#include <cmath>
#include <cstdint>
#include <cstring>

#define RFFCAST_INLINE __attribute__((always_inline))

namespace rffcast::simd {

#ifdef __x86_64__
template <class Loop>
__attribute__((target("avx512f,avx512dq,fma"))) void run_avx512(const Loop& loop) {
  loop();
}
template <class Loop>
__attribute__((target("avx2,fma"))) void run_avx2(const Loop& loop) {
  loop();
}
#endif

/// Runs an RFFCAST_INLINE lambda with the widest vectors of this processor.
template <class Loop>
void run(const Loop& loop) {
#ifdef __x86_64__
  if (__builtin_cpu_supports("avx512dq")) return run_avx512(loop);
  if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma")) return run_avx2(loop);
#endif
  loop();
}

template <class To, class From>
RFFCAST_INLINE inline To bit_cast(From from) {
  To to;
  std::memcpy(&to, &from, sizeof to);
  return to;
}

/// Adding it rounds a double to an integer, which then stands in the low bits.
inline constexpr double kRound = 0x1.8p52;
inline constexpr double kLog2High = 0x1.62e42fee00000p-1, kLog2Low = 0x1.a39ef35793c76p-33;

constexpr double factorial(int k) { return k <= 1 ? 1 : k * factorial(k - 1); }

/// Σ_j x^j / (First + j Step)!, up to Last!
template <int First, int Step, int Last, class S>
RFFCAST_INLINE inline S taylor(S x) {
  constexpr auto kCoefficient = static_cast<S>(1 / factorial(First));
  if constexpr (First >= Last) {
    return kCoefficient;
  } else {
    return kCoefficient + x * taylor<First + Step, Step, Last>(x);
  }
}

/// e^x = power · (1 + rest) for x ≤ 0; zero below e^−700.
struct Exponential {
  double power, rest;

  RFFCAST_INLINE explicit Exponential(double x) {
    const double clamped = x < -700 ? -700 : x;
    const double rounded = clamped * (1 / (kLog2High + kLog2Low)) + kRound;
    const double k = rounded - kRound;
    const double r = (clamped - k * kLog2High) - k * kLog2Low;
    const auto two_to_k = bit_cast<double>((bit_cast<std::uint64_t>(rounded) + 1023U) << 52U);
    power = x < -700 ? 0 : two_to_k;
    rest = r + r * r * taylor<2, 1, 13>(r);
  }
  [[nodiscard]] RFFCAST_INLINE double exp() const { return power * rest + power; }
  [[nodiscard]] RFFCAST_INLINE double expm1() const { return power * rest + (power - 1); }
};

/// In double precision, sincos and cos are accurate up to here.
inline constexpr double kLargestAngle = 1e6;

RFFCAST_INLINE inline void sincos(double x, double& sin, double& cos) {
  // x = k π/2 + r, with π/2 in three parts whose products with k are exact.
  const double rounded = x * 0x1.45f306dc9c883p-1 + kRound;
  const double k = rounded - kRound;
  const double r = ((x - k * 0x1.921fb54400000p0) - k * 0x1.0b4611a600000p-34) - k * 0x1.3198a2e037073p-69;
  const auto s = bit_cast<std::uint64_t>(r - r * r * r * taylor<3, 2, 17>(-r * r));
  const auto c = bit_cast<std::uint64_t>(taylor<0, 2, 16>(-r * r));
  const auto quadrant = bit_cast<std::uint64_t>(rounded);
  const std::uint64_t swap = (s ^ c) & (0 - (quadrant & 1U));
  sin = bit_cast<double>(s ^ swap ^ ((quadrant & 2U) << 62U));
  cos = bit_cast<double>(c ^ swap ^ (((quadrant + 1) & 2U) << 62U));
}

/// For any x, with an error of 2e-7 and that of the last bit of x.
RFFCAST_INLINE inline void sincos(float x, float& sin, float& cos) {
  // x = k π + r
  const float turns = x * 0.318309886F, k = std::rint(turns), r = (turns - k) * 3.14159265F;
  const std::uint32_t sign = bit_cast<std::uint32_t>(k + 0x1.8p23F) << 31U;
  sin = bit_cast<float>(bit_cast<std::uint32_t>(r * taylor<1, 2, 11>(-r * r)) ^ sign);
  cos = bit_cast<float>(bit_cast<std::uint32_t>(taylor<0, 2, 12>(-r * r)) ^ sign);
}

template <class S>
RFFCAST_INLINE inline S cos(S x) {
  S sine = 0, cosine = 0;
  sincos(x, sine, cosine);
  return cosine;
}

/// log x for a normal x > 0, to 1e-12: x = 2^k z with z near 1, and log z = 2 atanh((z − 1)/(z + 1)).
RFFCAST_INLINE inline double log(double x) {
  constexpr std::uint64_t kOne = 0x3ff0000000000000U, kRootHalf = 0x3fe6a09e667f3bcdU;
  const std::uint64_t exponent = (bit_cast<std::uint64_t>(x) + (kOne - kRootHalf)) >> 52U;
  const auto z = bit_cast<double>(bit_cast<std::uint64_t>(x) + kOne - (exponent << 52U));
  const double k = bit_cast<double>(bit_cast<std::uint64_t>(kRound) + exponent) - (kRound + 1023);
  const double t = (z - 1) / (z + 1), u = t * t;
  const double series = 1 + u * (1. / 3 + u * (1. / 5 + u * (1. / 7 + u * (1. / 9 + u * (1. / 11 + u * (1. / 13))))));
  return k * (kLog2High + kLog2Low) + 2 * t * series;
}

}  // namespace rffcast::simd
