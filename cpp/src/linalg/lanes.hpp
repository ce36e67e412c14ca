// Vector registers by name, for the kernels that a compiler would not keep in them.
#pragma once

#include <cstring>

#include "base/simd.hpp"

/// Before a short loop of constant length, so that the arrays which it indexes can live in registers.
#define RFFCAST_UNROLL _Pragma("GCC unroll 24")

namespace rffcast::simd {

template <int Width>
struct Lanes {
  static constexpr int kWidth = Width;
  static constexpr int kRegisters = Width == 8 ? 32 : 16;
  // GCC drops the attribute from a `using`.
  typedef double Vector __attribute__((vector_size(Width * sizeof(double))));  // NOLINT(modernize-use-using)
  typedef float Floats __attribute__((vector_size(Width * sizeof(double))));   // NOLINT(modernize-use-using)
};

template <class Vector, class Scalar>
RFFCAST_INLINE inline void load(Vector& to, const Scalar* from) {
  std::memcpy(&to, from, sizeof to);
}

template <class Vector>
RFFCAST_INLINE inline void store(const Vector& from, double* to) {
  std::memcpy(to, &from, sizeof from);
}

/// Runs an RFFCAST_INLINE lambda on the widest Lanes of this processor. It runs a copy, as no store can be taken to
/// change what that has captured.
template <class Loop>
void with_lanes(const Loop& loop) {
#ifdef __x86_64__
  if (__builtin_cpu_supports("avx512dq")) return run_avx512([&]() RFFCAST_INLINE { Loop{loop}(Lanes<8>()); });
  if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma")) {
    return run_avx2([&]() RFFCAST_INLINE { Loop{loop}(Lanes<4>()); });
  }
#endif
  Loop{loop}(Lanes<2>());
}

}  // namespace rffcast::simd
